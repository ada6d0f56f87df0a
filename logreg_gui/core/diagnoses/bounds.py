"""What J's curvature says about α."""

from dataclasses import dataclass
from math import inf

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.lazy import remembered
from logreg_gui.core.model.basis import change_of_basis
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.options import Options
from logreg_gui.core.solvers import RateSolver
from logreg_gui.core.subsample import SAMPLE_SIZE, is_sampled, subsample


@dataclass(frozen=True)
class LrBounds:
    """Below `safe` the run is certain to settle, and gd to lower J at every step. Above `unstable` it cannot."""

    safe: float | None
    unstable: float | None


@np.errstate(all="ignore")
def lr_bounds(problem: Problem, options: Options) -> LrBounds | None:
    """None where no true bound is known. It may have to find the optimum first."""
    solver = options.solver_type(problem, options)
    factors = stability_factors(options)
    if factors is None or (isinstance(solver, RateSolver) and solver.uses_batches):
        return None
    constant = options.schedule == "constant"
    if options.solver == "nesterov" and not constant:  # its proof needs a constant α
        return None
    # An α that shrinks may start as high as it likes, and still end small enough to settle.
    curvature = _proven_curvature(problem) if constant and problem.optimum.exists else 0
    unstable = factors[1] / curvature if 0 < curvature < inf else None
    return LrBounds(factors[0] / problem.objective.curvature_bound, unstable)


def stability_factors(options: Options) -> tuple[float, float] | None:
    """α·L below the first is safe on any convex J. α·λmax above the second makes the optimum repel θ."""
    beta = options.momentum
    if options.solver in ("gd", "sgd"):
        return 2, 2
    if options.solver == "momentum":
        return 2 * (1 - beta), 2 * (1 + beta)
    if options.solver == "nesterov":
        return 1, 2 * (1 + beta) / (1 + 2 * beta)
    return None


@remembered
def steepest_at_optimum(problem: Problem) -> tuple[float, Floats]:
    """The Hessian's largest eigenvalue at the optimum, as a sample sees it, and its direction in `problem.frame`."""
    theta = problem.optimum.classifier.theta
    chosen = problem.sample(SAMPLE_SIZE) if is_sampled(problem) else None
    hessian = problem.objective_in(problem.frame, chosen).evaluate(theta, 2).hessian
    # The optimum may not survive rounding in the working coordinates, but its Hessian can be carried there.
    to_frame = change_of_basis(problem.basis, problem.frame)
    rows, terms = theta.shape
    hessian = (to_frame @ hessian.reshape(rows, terms, -1)).reshape(-1, terms) @ to_frame.T
    hessian = hessian.reshape(theta.size, theta.size)
    if problem.l1:  # a coefficient that L1 holds at 0 takes no part in a swing
        free = ((np.abs(theta) > 1e-9) | (np.arange(terms) == 0)).ravel()
        hessian = hessian * np.outer(free, free)
    if not np.isfinite(hessian).all():
        return inf, np.zeros_like(theta)
    curvatures, axes = np.linalg.eigh(hessian)
    return float(curvatures[-1]), axes[:, -1].reshape(rows, terms) @ to_frame


@remembered
def _proven_curvature(problem: Problem) -> float:
    """At most λmax: the curvature of all the points along the direction that is steepest for the sample."""
    estimate, direction = steepest_at_optimum(problem)
    if not is_sampled(problem) or not 0 < estimate < inf:
        return estimate
    theta, nudge = problem.optimum.classifier.theta, 1e-5 / np.sqrt(estimate)
    objective = problem.objective_in(problem.frame)
    ahead, behind = (objective.evaluate(theta + sign * nudge * direction).gradient for sign in (1, -1))
    return float(np.vdot(ahead - behind, direction) / (2 * nudge))


def condition_number(problem: Problem, standardize: bool) -> float:
    """How many times more the terms make J curve one way than another, leaving out directions that change no score."""
    small = subsample(problem, standardize=standardize)
    return _condition_number(small)


@remembered
def _condition_number(small: Problem) -> float:
    bound = small.objective.bounding_hessian
    curvatures = np.linalg.eigvalsh(bound)
    scaled = small if small.standardize else subsample(small, standardize=True)
    levels = np.linalg.eigvalsh(scaled.objective.bounding_hessian)
    rank = int(np.count_nonzero(levels > 1e-14 * levels[-1]))
    return float(curvatures[-1] / max(curvatures[-rank], 1e-16 * curvatures[-1]))
