"""Where the classes are separable: which θⱼ grow for ever, and which terms separate the points."""

import numpy as np

from logreg_gui.core.analysis.curvature import has_small_hessian
from logreg_gui.core.arrays import Bools, Floats, blocks
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.lazy import remembered
from logreg_gui.core.model.basis import Basis, change_of_basis
from logreg_gui.core.model.models import Binary, Model
from logreg_gui.core.problem import Problem, ProblemOptions
from logreg_gui.core.subsample import subsample

_FEW_TERMS = 8
_MOST_REFIT_WORK = 200_000  # points × rows of θ²


@remembered
@np.errstate(all="ignore")
def unbounded(problem: Problem) -> Bools:
    """For each entry of θ, in the data's units, whether the points leave it free to grow for ever.

    The others tend to a finite value. Where θ is too large to tell which, all its entries count as unbounded.
    """
    optimum, model = problem.optimum, problem.model
    if not optimum.separable:
        return np.zeros(problem.shape, bool)
    if optimum.complete or not has_small_hessian(problem):
        return np.broadcast_to(~np.isin(range(problem.shape[1]), problem.frame.constant), problem.shape)
    theta = optimum.classifier.theta
    if model.has_independent_rows:
        return np.concatenate([_free(problem, Binary(2), theta[[row]], problem.y == row) for row in range(model.rows)])
    return _free(problem, model, theta, problem.y)


def _free(problem: Problem, model: Model, theta: Floats, y: np.ndarray) -> Bools:
    """The entries of θ that can move while every margin that stays finite stays as it is."""
    finite, every = _margin_grams(problem, model, theta, y)
    sizes = np.sqrt(np.where(every.diagonal() > 0, every.diagonal(), 1))
    spreads, axes = np.linalg.eigh(every / np.outer(sizes, sizes))
    effective = spreads > 1e-12 * spreads[-1]  # the other directions change no margin at all
    whitened = axes[:, effective] / np.sqrt(spreads[effective]) / sizes[:, None]
    shares, mixtures = np.linalg.eigh(whitened.T @ finite @ whitened)
    free = (whitened @ mixtures[:, shares < 1e-10]).T
    free[np.abs(free * sizes) < 1e-6 * np.abs(free * sizes).max(axis=1, keepdims=True)] = 0
    free, to_data = free.reshape(-1, *theta.shape), change_of_basis(problem.frame, Basis(problem.terms))
    if not model.theta_is_unique:
        free -= free.mean(axis=1, keepdims=True)
    moves, rounding = np.abs(free @ to_data), 1e-6 * np.abs(free) @ np.abs(to_data)
    return np.asarray((moves > rounding).any(axis=0))


def _margin_grams(problem: Problem, model: Model, theta: Floats, y: np.ndarray) -> tuple[Floats, Floats]:
    """Σ ssᵀ, where s is a margin's slope in θ: over the margins that stay finite, and over all of them.

    A margin is a point's own score minus one rival's. One that grows for ever leaves its rival no more probability
    than J is still above its limit.
    """
    excess = problem.optimum.classifier.mean_cost(problem.X, problem.y, problem.weights) - problem.optimum.cost
    lightest = 1 if problem.weights is None else problem.weights.min()
    least = np.clip(10 * excess * problem.total_weight / lightest, 1e-9, 0.01)
    rows_of_class = model.class_scores(np.eye(len(theta)))
    finite, every = np.zeros((2, theta.size, theta.size))
    for block in blocks(problem.count):
        design = problem.frame.design(problem.X[block])
        in_doubt = model.probabilities(theta @ design) > least
        design /= np.abs(design).max(axis=0)  # so that one far point does not drown the rest
        for own in range(model.classes):
            A, rivals = design[:, y[block] == own], in_doubt[:, y[block] == own]
            slopes = rows_of_class[own] - rows_of_class
            every += np.kron(slopes.T @ slopes, A @ A.T)
            for rival in np.flatnonzero(rivals.any(axis=1) & slopes.any(axis=1)):
                finite += np.kron(np.outer(slopes[rival], slopes[rival]), A[:, rivals[rival]] @ A[:, rivals[rival]].T)
    return finite, every


@remembered
def separating_terms(problem: Problem) -> tuple[int, ...]:
    """The terms that separate alone, or else a few that do so together, or else all those whose θ is unbounded."""
    suspects = (np.flatnonzero(unbounded(problem)[:, 1:].any(axis=0)) + 1).tolist()
    if len(suspects) == 1:
        return tuple(suspects)
    alone = _separating_alone(problem)
    return tuple(alone or _fewest_together(problem, suspects))


def _separating_alone(problem: Problem) -> list[int]:
    """The terms along which the classes fall into two groups that do not overlap, or under completeness even touch."""
    shape = (problem.model.classes, problem.shape[1])
    lows, highs = np.full(shape, np.inf), np.full(shape, -np.inf)
    for block in blocks(problem.count):
        design, y = Basis(problem.terms).design(problem.X[block]), problem.y[block]
        for code in np.unique(y):
            lows[code] = np.minimum(lows[code], design[:, y == code].min(axis=1))
            highs[code] = np.maximum(highs[code], design[:, y == code].max(axis=1))
    order = np.lexsort((highs, lows), axis=0)
    lows, highs = np.take_along_axis(lows, order, 0), np.maximum.accumulate(np.take_along_axis(highs, order, 0))
    if problem.optimum.complete:
        alone = (highs[:-1] < lows[1:]).all(axis=0)
    else:
        cuts = (highs[:-1] <= lows[1:]) & (lows[0] < highs[-1])
        alone = (cuts[[0, -1]] if problem.model.has_independent_rows else cuts).any(axis=0)
    return np.flatnonzero(alone).tolist()


def _fewest_together(problem: Problem, suspects: list[int]) -> list[int]:
    """Refits on the suspects with the largest θ, and drops each one that the others can do without."""
    if len(suspects) <= 2 or problem.count * problem.shape[0] ** 2 > _MOST_REFIT_WORK:
        return suspects
    theta = problem.optimum.classifier.theta_in(subsample(problem, standardize=True).basis)
    kept = sorted(suspects, key=lambda term: float(np.abs(theta[:, term]).max()))[-_FEW_TERMS:]
    raw = Basis(problem.terms)
    design = np.concatenate([raw.design(problem.X[block])[kept] for block in blocks(problem.count)], axis=1)
    columns = dict(zip(kept, design, strict=True))

    def separate(terms: list[int]) -> bool:
        points = Dataset(np.column_stack([columns[term] for term in terms]), problem.y, tuple(problem.active))
        fewer = Problem(points, ProblemOptions(model=problem.model.name))
        return fewer.optimum.complete if problem.optimum.complete else fewer.optimum.separable

    if not separate(kept):
        return suspects
    for term in tuple(kept):
        if len(kept) > 2 and separate(others := [other for other in kept if other != term]):
            kept = others
    return sorted(kept)
