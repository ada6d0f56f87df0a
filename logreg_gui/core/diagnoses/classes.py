"""Classes that the best fit fails, while its accuracy hides that."""

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.diagnoses.finding import Finding, Fix
from logreg_gui.core.diagnoses.remedies import with_solver_settings
from logreg_gui.core.lazy import remembered
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.model.terms import MAX_DEGREE
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.subsample import is_quick_to_fit, subsample


def never_predicted(result: StepResult) -> Finding | None:
    """Names only classes that the optimum never predicts either: on the way there, any class may lose for a while."""
    problem = result.problem
    classes = unpredicted_at_optimum(problem)
    if classes and result.status != "running":
        classes = classes & unpredicted(result.classifier, problem.X)
    if not classes:
        return None
    fix = with_solver_settings(result.segment, dict(_room_for_every_class(problem)))
    return Finding("never_predicted", fix, classes=tuple(sorted(classes)))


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
    if problem.degree < MAX_DEGREE:
        changes.append({"degree": problem.degree + 1} | ({} if problem.standardize else {"standardize": True}))
    for change in changes:
        if is_quick_to_fit(problem, change.get("degree", problem.degree)):
            small = subsample(problem, **change)
            right = small.y[small.optimum.classifier.predict(small.X) == small.y]
            if small.optimum.exists and (np.bincount(right, minlength=len(small.counts)) >= small.counts / 5).all():
                return change
    return {}
