"""Reads the θ that someone's own gradient descent logged: a table, a printed log, or arrays."""

from logreg_gui.files.traces.reader import as_trace, read_trace

__all__ = ["as_trace", "read_trace"]
