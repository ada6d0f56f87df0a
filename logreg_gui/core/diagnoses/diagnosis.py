"""One finding of the debugger, and the words that all findings share."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor, log10
from typing import Any, Literal

from logreg_gui.core.solvers import SOLVERS
from logreg_gui.text.numbers import number

Fix = dict[str, Any]
Tone = Literal["problem", "advice", "note"]

_LONGEST_NAME = 16


@dataclass(frozen=True)
class Diagnosis:
    """All text is plain. `fix` holds the options to change; where it is empty, so is `fix_label`."""

    code: str
    title: str
    message: str
    fix: Fix
    fix_label: str
    why: str
    tone: Tone


def label_for(fix: Fix) -> str:
    """Button text that names the heart of a fix."""
    if "solver" in fix:
        return f"Use {SOLVERS[fix['solver']].title}"
    if "model" in fix:
        return f"Use {fix['model']}"
    if "degree" in fix:
        return f"Use degree {fix['degree']}"
    for penalty in ("l2", "l1"):
        if penalty in fix:
            return f"Use {penalty.upper()}, λ = {number(fix[penalty])}"
    if "standardize" in fix:
        return "Standardize"
    if "lr" in fix:
        extra = ", shrinking" if fix.get("schedule") == "cosine" else ", more steps" if "steps" in fix else ""
        return f"Use α = {number(fix['lr'])}{extra}"
    if "schedule" in fix:
        return "Let α shrink" if fix["schedule"] == "cosine" else "Keep α constant"
    if "batch_size" in fix:
        return f"Use batches of {fix['batch_size']:,}"
    if "momentum" in fix:
        return f"Use β = {number(fix['momentum'])}"
    return "Allow more steps" if fix else ""


def round_down(value: float) -> float:
    """The nearest of 1, 2, 3, 5, 10, 20, … that is not larger."""
    exponent = floor(log10(value) + 1e-9)
    leading = value / 10.0**exponent + 1e-6
    return float(f"{max(digit for digit in (1, 2, 3, 5) if digit <= leading)}e{exponent}")


def name_classes(names: Sequence[str]) -> str:
    """Short enough for the card, however many and long the names are."""
    lines = [" ".join(name.split()) for name in names[:2]]
    shown = [f"“{name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + '…'}”" for name in lines]
    return " and ".join(shown) if len(names) <= 2 else f"{shown[0]} and {len(names) - 1} other classes"
