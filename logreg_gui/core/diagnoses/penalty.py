"""Whether a penalty holds θ back so much that new points would be predicted worse."""

from dataclasses import replace

import numpy as np

from logreg_gui.core.analysis.curvature import has_small_hessian
from logreg_gui.core.analysis.penalty_path import FOLDS, stratified_folds
from logreg_gui.core.diagnoses.finding import Finding
from logreg_gui.core.lazy import remembered
from logreg_gui.core.problem import Problem
from logreg_gui.core.rounding import round_down
from logreg_gui.core.subsample import subsample

_LEAST_GAIN = 0.05  # in the cross-validated cost
_AS_GOOD = 0.01


@remembered
def penalty_too_strong(problem: Problem) -> Finding | None:
    """Weakens the penalty tenfold at a time, for as long as that helps in cross-validation."""
    if not problem.penalised or problem.count < 4 * FOLDS or not has_small_hessian(problem):
        return None
    present, floor = _loss(subsample(problem)), subsample(problem, l2=0.0, l1=0.0).optimum.cost
    if present < floor + _LEAST_GAIN:
        return None
    cost, accuracy = _cross_validated(subsample(problem))
    best = Finding("penalty_too_strong", {}, numbers={"cost": cost, "new_cost": cost, "accuracy": accuracy})
    for power in range(1, 20):
        fix = {name: round_down(old / 10**power) for name in ("l2", "l1") if (old := getattr(problem, name)) > 1e-200}
        small = subsample(problem, **fix)
        if _loss(small) > present - _LEAST_GAIN:
            continue
        new_cost, new_accuracy = _cross_validated(small)
        if new_cost > best.numbers["new_cost"] - _AS_GOOD:
            break
        best = replace(best, fix=fix, numbers=best.numbers | {"new_cost": new_cost, "new_accuracy": new_accuracy})
        if _loss(small) < floor + _AS_GOOD:
            break
    return best if best.fix and _is_much_better(problem, best.numbers) else None


def _is_much_better(problem: Problem, numbers: dict[str, float]) -> bool:
    """A mild penalty makes a nearly perfect fit less sure of itself, which is no fault: it has to cost more."""
    small = subsample(problem)
    shares = np.bincount(small.y, small.weights) / small.total_weight
    guessing = -shares @ np.log(shares)
    if problem.model.has_independent_rows:
        guessing -= (1 - shares) @ np.log1p(-shares)
    gain = numbers["cost"] - numbers["new_cost"]
    loses_half = gain > _LEAST_GAIN and gain > guessing - numbers["cost"]
    return bool(loses_half or (gain > 2 * _LEAST_GAIN and numbers["new_accuracy"] > numbers["accuracy"] + 0.03))


def _loss(small: Problem) -> float:
    return small.optimum.classifier.mean_cost(small.X, small.y, small.weights)


def _cross_validated(small: Problem) -> tuple[float, float]:
    """The mean cost and the accuracy of each point under the fit that left its fold out."""
    folds = stratified_folds(small.y, 0)
    costs, right = np.zeros((2, small.count))
    for fold in np.unique(folds[folds >= 0]):
        out = folds == fold
        fitted = Problem(replace(small.points, held_out=out), small.options, small.terms).optimum.classifier
        X, y = small.X[out], small.y[out]
        costs[out], right[out] = fitted.point_costs(X, y), fitted.predict(X) == y
    return float(np.average(costs, weights=small.weights)), float(np.average(right, weights=small.weights))
