"""Classes that the best fit fails, while its accuracy hides that."""

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.diagnoses.capacity import possible_degrees
from logreg_gui.core.diagnoses.finding import Finding, Fix
from logreg_gui.core.lazy import remembered
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.subsample import is_quick_to_fit, subsample

_RARE = 0.25  # of the commonest class's weight
_HIGH_ACCURACY = 0.8


def never_predicted(result: StepResult) -> Finding | None:
    """Names only classes that the optimum never predicts either: on the way there, any class may lose for a while."""
    problem = result.problem
    classes = unpredicted_at_optimum(problem)
    if classes and result.status != "running":
        classes = classes & unpredicted(result.classifier, problem.X)
    if not classes or result.threshold != 0.5:
        return None
    return Finding("never_predicted", _room_for_every_class(problem), classes=tuple(sorted(classes)))


@remembered
def imbalanced(problem: Problem, threshold: float) -> Finding | None:
    totals = problem.class_totals
    is_rare = totals < totals.max() * _RARE
    if problem.class_weights is not None or not is_rare.any():
        return None
    is_right = problem.optimum.classifier.predict(problem.X, threshold) == problem.y
    found = np.bincount(problem.y, is_right if problem.row_weights is None else is_right * problem.row_weights)
    missed, accuracy = is_rare & (found < totals / 2), found.sum() / totals.sum()
    if accuracy < _HIGH_ACCURACY or not missed.any():
        return None
    numbers = {
        "accuracy": accuracy,
        "guessing_accuracy": totals.max() / totals.sum(),
        "rare_accuracy": found[missed].sum() / totals[missed].sum(),
    }
    classes = tuple(np.flatnonzero(missed).tolist())
    return Finding("imbalanced", {"class_weight": "balanced"}, numbers=numbers, classes=classes)


def unpredicted(classifier: Classifier, X: Floats) -> set[int]:
    """The classes that win none of these points."""
    return set(np.flatnonzero(np.bincount(classifier.predict(X), minlength=classifier.model.classes) == 0).tolist())


@remembered
def unpredicted_at_optimum(problem: Problem) -> set[int]:
    classifier = problem.optimum.classifier
    return unpredicted(classifier, subsample(problem).X) and unpredicted(classifier, problem.X)


@remembered
def _room_for_every_class(problem: Problem) -> Fix:
    """A change after which every class wins a fair share of its own points, if there is one."""
    changes: list[Fix] = [
        {name: weaker} for name in ("l2", "l1") for weaker in (1.0, 0.01) if weaker < getattr(problem, name)
    ]
    if problem.model.has_independent_rows and problem.model.classes > 2:
        changes.append({"model": "softmax"})
    if problem.degree + 1 in possible_degrees(problem):
        changes.append({"degree": problem.degree + 1} | ({} if problem.standardize else {"standardize": True}))
    if problem.class_weights is None:
        changes.append({"class_weight": "balanced"})
    for change in changes:
        if is_quick_to_fit(problem, change.get("degree", problem.degree)):
            small = subsample(problem, **change)
            right = small.y[small.optimum.classifier.predict(small.X) == small.y]
            if (small.optimum.exists or problem.optimum.separable) and (
                np.bincount(right, minlength=len(small.counts)) >= small.counts / 5
            ).all():
                return change
    return {}
