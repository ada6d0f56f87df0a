"""How sure a fit is of θ: standard errors, 95% intervals and odds ratios, only where they mean something."""

from dataclasses import dataclass
from math import exp

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.lazy import remembered
from logreg_gui.core.model.basis import Basis, change_of_basis
from logreg_gui.core.run.result import StepResult

_Z_95 = 1.959963984540054
_FLAT = 1e-13  # a curvature this small, beside a diagonal of 1, is only rounding


@dataclass(frozen=True)
class Coefficient:
    """One θⱼ in the data's units. The odds ratio is for one more unit of the term."""

    class_name: str
    term: str
    estimate: float
    stderr: float | None
    interval: tuple[float, float] | None
    odds_ratio: float | None


def coefficients(result: StepResult) -> list[Coefficient]:
    """A row for each entry of θ, class by class."""
    errors, names, problem = standard_errors(result), result.class_names, result.problem
    # At a higher degree no term can grow alone, and a softmax row means nothing without the others.
    has_odds = problem.degree == 1 and result.model != "softmax" and result.status == "converged"
    has_odds = has_odds and (errors is not None or problem.penalised)
    table = []
    for row, owner in enumerate(problem.model.row_classes):
        for column, (term, estimate) in enumerate(zip(result.terms, result.theta[row].tolist(), strict=True)):
            error = None if errors is None else errors.item(row, column)
            interval = None if error is None else (estimate - _Z_95 * error, estimate + _Z_95 * error)
            odds = exp(estimate) if has_odds and column > 0 and abs(estimate) < 700 else None
            table.append(Coefficient(names[owner], term, estimate, error, interval, odds))
    return table


def why_no_errors(result: StepResult) -> str | None:
    """One sentence on why there are no standard errors, or None if there are."""
    if standard_errors(result) is not None:
        return None
    return _ruled_out(result) or "No standard errors: a term is constant or depends on others, so θ is not unique."


@remembered
@np.errstate(all="ignore")
def standard_errors(result: StepResult) -> Floats | None:
    """The roots of the diagonal of (mH)⁻¹, in θ's shape and the data's units.

    H is inverted in the problem's frame: in the units of a timestamp it would be lost to rounding.
    """
    if _ruled_out(result):
        return None
    problem = result.problem
    hessian = problem.framed_objective.evaluate(result.classifier.theta_in(problem.frame), 2).hessian
    diagonal = hessian.diagonal()
    if not (np.isfinite(hessian).all() and diagonal.min() > 0):
        return None
    scale = 1 / np.sqrt(diagonal)
    curvatures, axes = np.linalg.eigh(hessian * scale * scale[:, None])
    if curvatures[0] < _FLAT:
        return None
    # The covariance is root @ root.T, and a sum of squares cannot cancel as its own entries would.
    root = (scale[:, None] * axes / np.sqrt(curvatures * problem.total_weight)).reshape(*problem.shape, -1)
    errors: Floats = np.hypot.reduce(change_of_basis(problem.frame, Basis(problem.terms)).T @ root, axis=2)
    return errors if np.isfinite(errors).all() else None


def _ruled_out(result: StepResult) -> str | None:
    if result.problem.penalised:
        return "No standard errors: a penalty pulls θ towards 0, so the usual formula does not hold."
    if result.status == "separable":
        return "No standard errors: the points are separable, so there is no finite best θ."
    if result.model == "softmax":
        return "No standard errors: softmax's θ is not unique. The reference model is the same fit, and has them."
    if result.status != "converged":
        return "No standard errors until the run has converged: they describe the best θ."
    return None
