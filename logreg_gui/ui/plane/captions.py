"""The words in and under the plane."""

from logreg_gui.i18n import _
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import clipped, number, polynomial, steady

_TERMS_SHOWN = 6


def equation(snapshot: Snapshot) -> str:
    """The boundary in the data's units. With many classes it is the score of the chosen class."""
    result, display = snapshot.result, snapshot.display
    if result is None:
        return "θᵀx = θ₀ + θ₁ x₁ + θ₂ x₂ = 0"
    problem, theta = result.problem, result.classifier.data_theta
    if problem.model.is_binary:
        right = f"{steady(snapshot.cutoff)}   (h = {number(display.threshold)})" if snapshot.cutoff else "0"
        return f"θᵀx = {polynomial(theta[0], problem.terms.symbols, _TERMS_SHOWN)} = {right}"
    place = snapshot.chosen_code
    name = clipped(result.class_names[place], 20)
    name = _("Class {name}").format(name=name) if len(name) <= 2 else name
    if place == len(theta):
        return _("{name}:  θᵀx = 0 everywhere, as it is the reference class").format(name=name)
    score = f"{name}:  θᵀx = {polynomial(theta[place], problem.terms.symbols, _TERMS_SHOWN)}"
    return f"{score} = 0" if problem.model.has_independent_rows else score


def invitation(snapshot: Snapshot) -> str:
    """What to do while there is no boundary to look at."""
    points, result, display = snapshot.points, snapshot.result, snapshot.display
    if result is not None:
        if result.steps or snapshot.playing or snapshot.guided or display.presenting or result.classifier.theta.any():
            return ""
        if display.tool == "line":
            return _("θ = 0 has no boundary yet. Drag to draw one.")
        return _("θ = 0 has no boundary yet. Press Play or Step.")
    if len(points) == 0:
        return _("Click to add a point. Right-click adds one of the next class.")
    empty = [index for index in range(len(points.classes)) if not points.counts[index]]
    if not empty:
        return _("Two classes need points to train on. Add some, or hold out fewer.")
    if (chosen := display.chosen_class) in empty:
        return _("A boundary needs a second class. Click to add {name}.").format(name=points.names[chosen])
    if (following := (chosen + 1) % len(points.classes)) in empty:
        return _("A boundary needs a second class. Right-click to add {name}.").format(name=points.names[following])
    return _("A boundary needs a second class. Choose {name}, and click.").format(name=points.names[empty[0]])
