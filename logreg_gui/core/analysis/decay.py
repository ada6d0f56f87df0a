"""Why a descent is slow. Near its minimum J is a bowl, and θ's error dies away along each axis of it separately."""

from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.core.analysis.curvature import principal_curvatures
from logreg_gui.core.arrays import Bools, Floats, Ints
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.options import Options
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.solvers import RateSolver


@dataclass(frozen=True, eq=False)
class Bowl:
    """The Hessian's eigenvalues at the optimum, from the flattest, with their eigenvectors in the shape of θ."""

    curvatures: Floats
    axes: Floats

    @classmethod
    def of(cls, problem: Problem) -> "Bowl":
        """The directions in which J does not change at all are left out."""
        curvatures, axes = principal_curvatures(problem)
        is_curved = curvatures > 1e-14 * curvatures[-1]
        return cls(curvatures[is_curved], axes[is_curved])

    def shares(self, segment: Segment, indices: Ints) -> Floats:
        """(steps, axes): ½ λ (vᵀ(θ − θ*))² for each eigenvalue λ and its v. Near θ* they add up to J − J*."""
        problem = segment.problem
        thetas = replace(segment.init, basis=segment.solver.basis, theta=segment.thetas(indices))
        errors = thetas.theta_in(problem.basis) - problem.optimum.classifier.theta_in(problem.basis)
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(self.curvatures / 2 * np.square(np.tensordot(errors, self.axes, ((1, 2), (1, 2)))))


def is_linear(options: Options) -> bool:
    """Whether the solver's step is linear in θ and its velocity, as those with bounds on α are."""
    return options.solver_type.stability_factors(options.momentum) is not None and options.solver_type.slots <= 1


@np.errstate(all="ignore")
def contraction(problem: Problem, options: Options, reach: Floats) -> tuple[Floats, Bools]:
    """The factor by which a step shrinks the error along an axis with α·λ = `reach`, and whether it ripples.

    The solver's own rule, applied to a unit error and to a unit velocity, gives the 2 × 2 matrix of a step.
    """
    solver = options.solver_type(problem, options)
    assert isinstance(solver, RateSolver)
    one, zero = np.ones_like(reach), np.zeros_like(reach)
    a, after_error = solver.update(one, reach, 1, (zero,) * solver.slots, 1)
    b, after_velocity = solver.update(zero, zero, 1, (one,) * solver.slots, 1)
    c, d = (after_error[0], after_velocity[0]) if solver.slots else (zero, zero)
    half_trace, determinant = (a + d) / 2, a * d - b * c
    discriminant = half_trace**2 - determinant
    factor = np.where(
        discriminant < 0, np.sqrt(np.abs(determinant)), np.abs(half_trace) + np.sqrt(np.abs(discriminant))
    )
    return factor, (discriminant < 0) | (half_trace < 0)


@np.errstate(divide="ignore")
def steps_per_tenfold(factor: Floats) -> Floats:
    """The steps in which J − J* falls to a tenth, as it goes with the square of the error. It is inf if J grows."""
    return np.where(factor < 1, np.log(0.1) / (2 * np.log(factor)), np.inf)


def momentum_map(problem: Problem, options: Options, lrs: Floats, betas: Floats) -> tuple[Floats, Bools]:
    """(betas, lrs): the contraction along the axis that dies away last, which is the flattest or the steepest."""
    reach = np.outer(Bowl.of(problem).curvatures[[0, -1]], lrs)
    rows = [contraction(problem, replace(options, momentum=beta), reach) for beta in betas.tolist()]
    factors, ripples = np.array([row[0] for row in rows]), np.array([row[1] for row in rows])
    last = factors.argmax(axis=1, keepdims=True)
    return np.take_along_axis(factors, last, 1)[:, 0], np.take_along_axis(ripples, last, 1)[:, 0]


def lasting_axes(bowl: Bowl, shares: Floats, count: int) -> list[int]:
    """The axes whose shares last longest under gradient descent. A flat one with nothing to lose is not slow."""
    lifetimes = np.log(np.nan_to_num(shares).clip(1e-6 * (1 + 1e-9)) / 1e-6) / bowl.curvatures
    return [int(axis) for axis in np.argsort(-lifetimes)[:count]]


def tenfold_steps_of(segment: Segment, bowl: Bowl) -> Floats | None:
    """`steps_per_tenfold` along each axis for this run, if it has one fixed rate on each."""
    solver, options = segment.solver, segment.options
    if (
        not (isinstance(solver, RateSolver) and is_linear(options))
        or solver.uses_batches
        or options.schedule != "constant"
    ):
        return None
    return steps_per_tenfold(contraction(segment.problem, options, solver.lr * bowl.curvatures)[0])
