"""Sliders that set θ by hand, in the data's units."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import subscript
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.errors import InputError
from logreg_gui.i18n import N_, _
from logreg_gui.state import changes
from logreg_gui.state.document import Document


@dataclass(frozen=True)
class Knob:
    title: str
    tip: str
    low: float
    high: float
    read: Callable[[Floats], float]
    turn: Callable[[Floats, float], Floats]
    terms: int = 2  # that θ needs


def _coefficient(index: int) -> Knob:
    def turn(theta: Floats, value: float) -> Floats:
        turned = theta.copy()
        turned[0, index] = value
        return turned

    title, tip = f"θ{subscript(index)}", N_("Set this entry of θ by hand")
    return Knob(title, tip, -5, 5, lambda theta: float(theta[0, index]), turn, terms=index + 1)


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
    "length": Knob(N_("Length of θ"), N_("Multiply all of θ by one number"), 0.2, 10, _length, _stretched),
    "shift": Knob(
        N_("Shift"),
        N_("Add the same amount to every class's coefficient of x₁. The number is the last class's."),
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
        message = _("θ needs {rows} × {terms} numbers here, not {count}.")
        raise InputError(message.format(rows=problem.shape[0], terms=problem.shape[1], count=theta.size))
    return changes.placed(document, Classifier(problem.model, Basis(problem.terms), theta.reshape(problem.shape)))


def turned(theta: Floats, name: str, value: float) -> Floats:
    if theta.shape[1] < KNOBS[name].terms:
        raise InputError(_("θ has too few terms for the slider {name}.").format(name=name))
    return KNOBS[name].turn(theta, value)
