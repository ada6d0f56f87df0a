"""Keeps a lesson's words apart from its logic, so that a translation repeats no scene, condition or answer."""

from collections.abc import Callable
from typing import Any

_WORDS = ("title", "text", "live", "ask", "why", "hint", "do", "done")
_HOLDERS = ("page", "question", "choices", "slips", "task")


def reworded(node: Any, change: Callable[[str], str]) -> Any:
    """A lesson's TOML document, with `change` applied to each text that the learner reads and to nothing else."""
    if isinstance(node, list):
        return [reworded(entry, change) for entry in node]
    if isinstance(node, dict):
        return {key: reworded(value, change) if key in _WORDS + _HOLDERS else value for key, value in node.items()}
    return change(node) if isinstance(node, str) and node else node
