"""Sliders that set θ by hand, in the data's units."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.errors import InputError
from logreg_gui.state import changes
from logreg_gui.state.document import Document
from logreg_gui.text.numbers import subscript


@dataclass(frozen=True)
class Knob:
    title: str
    tip: str
    low: float
    high: float
    read: Callable[[Floats], float]
    turn: Callable[[Floats, float], Floats]


def _coefficient(index: int) -> Knob:
    def turn(theta: Floats, value: float) -> Floats:
        turned = theta.copy()
        turned[0, index] = value
        return turned

    name = f"θ{subscript(index)}"
    return Knob(name, f"Set {name} by hand", -5, 5, lambda theta: float(theta[0, index]), turn)


def _length(theta: Floats) -> float:
    return float(np.hypot.reduce(theta[:, 1:].ravel()))


def _stretched(theta: Floats, length: float) -> Floats:
    return theta * (length / _length(theta)) if _length(theta) > 1e-100 else theta


def _shifted(theta: Floats, last: float) -> Floats:
    shifted = theta.copy()
    shifted[:, 1] += last - theta[-1, 1]
    return shifted


KNOBS = {
    **{f"theta{index}": _coefficient(index) for index in range(3)},
    "length": Knob("Length of θ", "Multiply all of θ by one number", 0.2, 10, _length, _stretched),
    "shift": Knob(
        "Shift",
        "Add the same amount to every class's coefficient of x₁. The number is the last class's.",
        -5,
        5,
        lambda theta: float(theta[-1, 1]),
        _shifted,
    ),
}


def with_theta(document: Document, theta: Floats) -> Document:
    """The document with its boundary put at this θ."""
    problem = document.problem
    if problem is None:
        return document
    if theta.size != problem.shape[0] * problem.shape[1]:
        raise InputError(f"θ needs {problem.shape[0]} × {problem.shape[1]} numbers here, not {theta.size}.")
    return changes.placed(document, Classifier(problem.model, Basis(problem.terms), theta.reshape(problem.shape)))


def turned(document: Document, name: str, value: float) -> Document:
    result = document.result
    return document if result is None else with_theta(document, KNOBS[name].turn(result.theta, value))
