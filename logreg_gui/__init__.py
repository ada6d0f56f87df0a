"""A desktop playground for logistic regression. `fit` runs the engine; `show` opens the window."""

from logreg_gui.api import Result, fit, show
from logreg_gui.checking import Check, check
from logreg_gui.errors import InputError
from logreg_gui.explanation import explain
from logreg_gui.version import __version__

__all__ = ["Check", "InputError", "Result", "__version__", "check", "explain", "fit", "show"]
