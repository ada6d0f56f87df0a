"""What J's curvature says about α."""

from dataclasses import dataclass
from math import inf

import numpy as np

from logreg_gui.core.analysis.curvature import has_small_hessian, principal_curvatures
from logreg_gui.core.lazy import remembered
from logreg_gui.core.model.basis import convert
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.options import Options
from logreg_gui.core.subsample import is_sampled


@dataclass(frozen=True)
class LrBounds:
    """Below `safe` the run is certain to settle, and gd to lower J at every step. Above `unstable` it cannot."""

    safe: float | None
    unstable: float | None


def lr_bounds(problem: Problem, options: Options) -> LrBounds | None:
    """The bounds for this solver, or None where no true one is known. It may have to find the optimum first."""
    solver = options.solver_type(problem, options)
    if solver.uses_batches or not (options.schedule == "constant" or solver.safe_under_schedule):
        return None
    safe = safe_lr(problem, options)
    return None if safe is None else LrBounds(safe, unstable_lr(problem, options))


def safe_lr(problem: Problem, options: Options) -> float | None:
    """The α below which steps on all the points are certain to settle: 2/L for gradient descent."""
    factors = options.solver_type.stability_factors(options.momentum)
    return None if factors is None else factors[0] / problem.objective.curvature_bound


def unstable_lr(problem: Problem, options: Options) -> float | None:
    """The α above which the optimum repels even steps on all the points: 2/λmax for gradient descent."""
    factors = options.solver_type.stability_factors(options.momentum)
    # An α that shrinks may start as high as it likes, and still end small enough to settle.
    if factors is None or options.schedule != "constant" or not (has_small_hessian(problem) and problem.optimum.exists):
        return None
    curvature = _largest_curvature(problem)
    return factors[1] / curvature if 0 < curvature < inf else None


@remembered
@np.errstate(all="ignore")
def _largest_curvature(problem: Problem) -> float:
    """At most λmax: the curvature of all the points along the direction that is steepest for a sample."""
    curvatures, axes = principal_curvatures(problem)
    if not is_sampled(problem) or not 0 < curvatures[-1] < inf:
        return float(curvatures[-1])
    theta, nudge = problem.optimum.classifier.theta, 1e-5 / np.sqrt(curvatures[-1])
    objective, direction = problem.objective_in(problem.frame), convert(axes[-1], problem.basis, problem.frame)
    ahead, behind = (objective.evaluate(theta + sign * nudge * direction).gradient for sign in (1, -1))
    return float(np.vdot(ahead - behind, direction) / (2 * nudge))
