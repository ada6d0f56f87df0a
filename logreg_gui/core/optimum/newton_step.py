"""One safeguarded step of Newton's method, shared by the solver and the search for the optimum."""

from math import isfinite

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.objective import Objective, Value
from logreg_gui.core.optimum.curvature import Direction, Hessian

ENOUGH = 1e-4  # the share of the promised fall in J that a step has to deliver
ROUNDING = 3e-14  # the share of J that its sum over the points may be off by


def newton_direction(objective: Objective, theta: Floats, gradient: Floats, hessian: Floats) -> Direction:
    """H⁺g."""
    return Hessian(objective, hessian).direction(theta, gradient)


def backtrack(
    objective: Objective, theta: Floats, cost: float, direction: Direction, order: int, shortest: float = 1e-12
) -> tuple[Floats, Value] | None:
    """The step, halved until J falls enough, with the value there. The caller silences numpy's warnings."""
    rounding, length = ROUNDING * cost, 1.0
    while length >= shortest and isfinite(direction.gain):
        moved = theta - direction.step if length == 1 else theta - length * direction.step
        value = objective.evaluate_unguarded(moved, order if length == 1 else min(order, 1))
        if value.cost <= cost - ENOUGH * length * direction.gain + rounding:
            if length == 1:
                return moved, value
            if value.cost < cost - rounding:
                return moved, value if order < 2 else objective.evaluate_unguarded(moved, order)
        length /= 2
    return None


def take_step(
    objective: Objective, theta: Floats, cost: float, direction: Direction, order: int = 2
) -> tuple[Floats, Value] | None:
    """`backtrack`, with a last resort. None if nothing lowers J."""
    if found := backtrack(objective, theta, cost, direction, order):
        return found
    # Far from the data every probability is 0 or 1 and H says nothing. J is convex, so head for θ = 0.
    moved, cost_at_zero = theta / 10, objective.cost(0 * theta)
    while objective.cost(moved) > 10 * cost_at_zero:
        moved /= 10
    value = objective.evaluate(moved, order)
    return (moved, value) if value.cost < cost - ROUNDING * cost else None
