"""One safeguarded step of Newton's method, shared by the solver and the search for the optimum."""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.objective import Objective, Value
from logreg_gui.core.optimum.lasso import minimise_with_lasso
from logreg_gui.core.optimum.linear import solve

ENOUGH = 1e-4  # the share of the promised fall in J that a step has to deliver


@dataclass(slots=True)
class Direction:
    """The full step is θ −= step. It promises to lower J by `gain`."""

    step: Floats
    gain: float
    rank: int  # how many directions the Hessian told apart
    inflation: float = 1.0  # about how much the Hessian magnifies rounding


def newton_direction(objective: Objective, theta: Floats, gradient: Floats, hessian: Floats) -> Direction:
    penalty, (rows, terms) = objective.penalty, theta.shape
    g = gradient.ravel()
    if penalty is not None and penalty.lasso is not None:
        step, gain = minimise_with_lasso(theta.ravel(), g, hessian, np.concatenate([penalty.lasso] * rows))
        return Direction(step.reshape(rows, terms), gain, theta.size)
    # Adding one vector to every row of a softmax changes nothing, so pin the last row and centre afterwards.
    free_terms = 0 if objective.model.name != "softmax" else terms if penalty is None else 1
    if free_terms:
        hessian = hessian.copy()
        diagonal = hessian.ravel()[:: theta.size + 1].reshape(rows, terms)
        diagonal[-1, :free_terms] += np.maximum.reduce(diagonal[:, :free_terms])
    step, rank, inflation = solve(hessian, g)
    gain = float(step.dot(g)) / 2
    step = step.reshape(rows, terms)
    if free_terms:
        step[:, :free_terms] -= np.add.reduce(step[:, :free_terms]) / rows
    return Direction(step, gain, rank, inflation)


def take_step(
    objective: Objective, theta: Floats, cost: float, direction: Direction, order: int = 2
) -> tuple[Floats, Value] | None:
    """The next θ with its value, or None if nothing lowers J. The caller silences numpy's warnings."""
    rounding = 1e-14 * cost
    length = 1.0
    while length > 1e-12 and isfinite(direction.gain):
        moved = theta - direction.step if length == 1 else theta - length * direction.step
        value = objective.evaluate_unguarded(moved, order if length == 1 else 0)
        if value.cost <= cost - ENOUGH * length * direction.gain + rounding:
            if length == 1:
                return moved, value
            if value.cost < cost - rounding:
                return moved, objective.evaluate(moved, order)
        length /= 2
    # Far from the data every probability is 0 or 1 and H says nothing. J is convex, so head for θ = 0.
    moved = theta / 10
    while objective.cost(moved) > 10 * objective.cost(0 * theta):
        moved /= 10
    value = objective.evaluate(moved, order)
    return (moved, value) if value.cost < cost - rounding else None
