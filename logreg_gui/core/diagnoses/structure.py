"""Facts about the points that no solver can change: separation, dependent terms, and classes that never win."""

import numpy as np

from logreg_gui.core.arrays import Floats, blocks
from logreg_gui.core.diagnoses.diagnosis import Diagnosis, Fix, label_for, name_classes, round_down
from logreg_gui.core.diagnoses.remedies import with_suitable_lr
from logreg_gui.core.lazy import remembered
from logreg_gui.core.model.basis import MAX_DEGREE, powers, term_names
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.subsample import is_quick_to_fit, is_sampled, subsample
from logreg_gui.text.numbers import counted, percent


def _names(result: StepResult, codes: tuple[int, ...]) -> str:
    return name_classes([result.class_names[code] for code in codes])


@remembered
def gentle_penalty(problem: Problem) -> float:
    """An L2 strength that gives θ one finite optimum and costs no class its points."""
    spread = 1.0 if problem.standardize else float(subsample(problem).X.var(axis=0).max())
    usual = round_down(spread) if 1e-200 < spread < 0.05 else 1.0  # small features need large coefficients
    if not is_quick_to_fit(problem, problem.degree):
        return usual
    for l2 in (usual, round_down(usual / 10), round_down(usual / 100)):
        small = subsample(problem, l2=l2)
        if set(_losers(small.optimum.classifier, small.X)) <= set(_losers_at_optimum(problem)):
            return l2
    return usual


def separable(result: StepResult) -> Diagnosis | None:
    problem = result.problem
    if not problem.optimum.separable:
        return None
    apart, accuracy = _standing_apart(problem)
    if all(descent.kind == "complete" for descent in problem.optimum.descents):
        title, fact = "The classes can be separated perfectly", f"A boundary can get all {problem.count:,} points right"
    elif apart:
        title = "One class stands apart" if len(apart) == 1 else "Some classes stand apart"
        fact = f"{_names(result, apart)} can be cut off from the rest ({percent(accuracy)} right in all)"
    else:
        title = "Some of the points can be separated"
        fact = f"A boundary cuts some points off without a mistake ({percent(accuracy)} right in all)"
    message = f"{fact}, so θ grows for ever and there is no best θ. A penalty gives it one."
    why = (
        "Once a boundary has points on their right side and none on the wrong one, doubling θ keeps the boundary and "
        "makes the model surer of them, which lowers J. That never ends, so J has no minimum. Nothing is broken, but "
        "the probabilities drift to 0 and 1. A penalty makes a large θ costly."
    )
    fix = with_suitable_lr(result.segment, {"l2": gentle_penalty(problem)})
    return Diagnosis("separable", title, message, fix, label_for(fix), why, "note")


@remembered
def _standing_apart(problem: Problem) -> tuple[tuple[int, ...], float]:
    """The classes whose every point becomes certain as θ grows, and the accuracy in that limit."""
    optimum, small = problem.optimum, subsample(problem)
    accuracy = float(np.mean(optimum.classifier.predict(small.X) == small.y))
    if problem.model.name == "ovr":
        return tuple(row for row, descent in enumerate(optimum.descents) if descent.kind == "complete"), accuracy
    doubtful = small.y[optimum.classifier.point_costs(small.X, small.y) > 0.01]
    return tuple(sorted(set(range(problem.model.classes)) - set(doubtful.tolist()))), accuracy


def collinear(result: StepResult) -> Diagnosis | None:
    problem = result.problem
    term = None if problem.l2 else _first_dependent_term(problem)
    if term is None:
        return None
    name, terms = term_names(problem.degree)[term], problem.shape[1]
    title = "One term repeats the others"
    if term in problem.frame.constant:
        title, fact = "A feature never changes", f"{name} is the same at every point, like the intercept's 1"
    elif term >= problem.count:
        title, fact = "There are more terms than points", f"{counted(problem.count, 'point')} cannot fix {terms} terms"
    elif term == 2:
        title, fact = "The two features say the same thing", "The points lie on one line, so x₂ follows from x₁"
    else:
        fact = f"On these points {name} is a weighted sum of the terms before it"
    message = f"{fact}. Many different θ give the same cost, so the coefficients mean little on their own."
    why = (
        "If one term can be built from the others, raising its coefficient and lowering theirs changes no score. J "
        "then has a flat trough in place of a lowest point, and where θ ends depends on the start and the solver. The "
        "predictions for these points are not affected. An L2 penalty picks the smallest such θ."
    )
    sound_degree = sum(powers(problem.degree)[term]) - 1
    lower = sound_degree >= 1 and not problem.optimum.separable
    fix = with_suitable_lr(result.segment, {"degree": sound_degree} if lower else {"l2": gentle_penalty(problem)})
    return Diagnosis("collinear", title, message, fix, label_for(fix), why, "note")


@remembered
def _first_dependent_term(problem: Problem) -> int | None:
    term = _dependent_term(problem, subsample(problem).X)
    return _dependent_term(problem, problem.X) if term is not None and is_sampled(problem) else term


def _dependent_term(problem: Problem, X: Floats) -> int | None:
    """QR's diagonal is the part of each term that the terms before it cannot make."""
    terms = problem.shape[1]
    triangle = np.zeros((terms, terms))
    for block in blocks(len(X), 2048):
        design = problem.frame.design(X[block])
        design /= np.abs(design).max(axis=0)  # keeps the rank, and stops one far point from drowning the rest
        triangle = np.asarray(np.linalg.qr(np.concatenate([triangle, design.T]), mode="r"))
    dependent = np.abs(triangle.diagonal()) <= 1e-10 * np.linalg.norm(triangle, axis=0)
    return int(dependent.argmax()) if dependent.any() else None


def never_predicted(result: StepResult) -> Diagnosis | None:
    """Only classes that lose at the optimum too: on the way there, any class may lose for a while."""
    problem = result.problem
    losers = _losers_at_optimum(problem)
    if losers and result.status != "running":
        losers = tuple(code for code in _losers(result.classifier, problem.X) if code in losers)
    if not losers:
        return None
    count = sum(int(problem.counts[problem.active[code]]) for code in losers)
    has, its = ("has", "it is") if len(losers) == 1 else ("have", "they are")
    message = (
        f"{_names(result, losers)} {has} {count:,} of the {problem.count:,} points, but at every point another class "
        f"is more likely, so {its} never predicted."
    )
    why = (
        "The model predicts the most probable class. A class that is rare, mixed in with others or hemmed in by them "
        "can come second everywhere, and a strong penalty favours the largest class. Accuracy then hides the failure. "
        "The probabilities still show where the class is most likely."
    )
    title = "A class is never predicted" if len(losers) == 1 else "Some classes are never predicted"
    fix = with_suitable_lr(result.segment, dict(_room_for_every_class(problem)))
    return Diagnosis("never_predicted", title, message, fix, label_for(fix), why, "advice")


def _losers(classifier: Classifier, X: Floats) -> tuple[int, ...]:
    losing = np.ones(classifier.model.classes, bool)
    for block in blocks(len(X)):
        losing[classifier.predict(X[block])] = False
        if not losing.any():
            break
    return tuple(np.flatnonzero(losing).tolist())


@remembered
def _losers_at_optimum(problem: Problem) -> tuple[int, ...]:
    classifier = problem.optimum.classifier
    return _losers(classifier, subsample(problem).X) and _losers(classifier, problem.X)


@remembered
def _room_for_every_class(problem: Problem) -> Fix:
    """A change after which every class wins a fair share of its own points, if there is one."""
    changes: list[Fix] = []
    for name, strength in (("l2", problem.l2), ("l1", problem.l1)):
        changes += [{name: weaker} for weaker in (1.0, 0.01) if weaker < strength]
    if problem.model.name == "ovr" and problem.model.classes > 2:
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
