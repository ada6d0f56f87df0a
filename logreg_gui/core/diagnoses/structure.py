"""Facts about the points that no solver can change: separation, and terms that depend on each other."""

import numpy as np

from logreg_gui.core.arrays import Floats, blocks
from logreg_gui.core.diagnoses.classes import unpredicted, unpredicted_at_optimum
from logreg_gui.core.diagnoses.finding import Finding
from logreg_gui.core.diagnoses.remedies import with_solver_settings
from logreg_gui.core.lazy import remembered
from logreg_gui.core.problem import Problem
from logreg_gui.core.rounding import round_down
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.subsample import is_quick_to_fit, is_sampled, subsample


@remembered
def gentle_penalty(problem: Problem) -> float:
    """An L2 strength that gives θ one finite optimum and costs no class its points."""
    spread = 1.0 if problem.standardize else float(subsample(problem).X.var(axis=0).max())
    usual = round_down(spread) if 1e-200 < spread < 0.05 else 1.0  # small features need large coefficients
    for l2 in (
        (usual, round_down(usual / 10), round_down(usual / 100)) if is_quick_to_fit(problem, problem.degree) else ()
    ):
        small = subsample(problem, l2=l2)
        if unpredicted(small.optimum.classifier, small.X) <= unpredicted_at_optimum(problem):
            return l2
    return usual


def separable(result: StepResult) -> Finding | None:
    problem = result.problem
    if not problem.optimum.separable:
        return None
    apart, accuracy = _standing_apart(problem)
    is_complete = all(descent.kind == "complete" for descent in problem.optimum.descents)
    case = "complete" if is_complete else "classes" if apart else "points"
    fix = with_solver_settings(result.segment, {"l2": gentle_penalty(problem)})
    return Finding("separable", fix, case, {"accuracy": accuracy}, classes=apart)


@remembered
def _standing_apart(problem: Problem) -> tuple[tuple[int, ...], float]:
    """The classes whose every point becomes certain as θ grows, and the accuracy in that limit."""
    optimum, small = problem.optimum, subsample(problem)
    accuracy = float(np.average(optimum.classifier.predict(small.X) == small.y, weights=small.row_weights))
    if problem.model.has_independent_rows:
        return tuple(row for row, descent in enumerate(optimum.descents) if descent.kind == "complete"), accuracy
    doubtful = small.y[optimum.classifier.point_costs(small.X, small.y) > 0.01]
    return tuple(sorted(set(range(problem.model.classes)) - set(doubtful.tolist()))), accuracy


def collinear(result: StepResult) -> Finding | None:
    problem = result.problem
    term = None if problem.l2 else _first_dependent_term(problem)
    if term is None:
        return None
    case = "constant" if term in problem.frame.constant else "few_points" if term >= problem.count else "sum"
    sound_degree = int(sum(factor.power for factor in problem.terms.factors[term])) - 1
    lower = sound_degree >= 1 and problem.degree > 1 and not problem.optimum.separable
    fix = with_solver_settings(result.segment, {"degree": sound_degree} if lower else {"l2": gentle_penalty(problem)})
    return Finding("collinear", fix, case, terms=(term,))


@remembered
def _first_dependent_term(problem: Problem) -> int | None:
    term = _dependent_term(problem, subsample(problem).X)
    return _dependent_term(problem, problem.X) if term is not None and is_sampled(problem) else term


def _dependent_term(problem: Problem, X: Floats) -> int | None:
    """QR's diagonal is the part of each term that the terms before it cannot make."""
    triangle = np.zeros((problem.shape[1], problem.shape[1]))
    for block in blocks(len(X), 2048):
        design = problem.frame.design(X[block])
        design /= np.abs(design).max(axis=0)  # keeps the rank, and stops one far point from drowning the rest
        triangle = np.asarray(np.linalg.qr(np.concatenate([triangle, design.T]), mode="r"))
    dependent = np.abs(triangle.diagonal()) <= 1e-10 * np.linalg.norm(triangle, axis=0)
    return int(dependent.argmax()) if dependent.any() else None
