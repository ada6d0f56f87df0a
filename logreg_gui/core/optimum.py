"""Finds J*, or shows that no finite θ reaches it.

Newton's method runs from θ = 0. If the points are separable, each of its steps moves some point's score by
at least 1, for ever. So a step that promises nothing *and* moves no score proves that an optimum exists.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import log, nan
from typing import Literal

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.newton_step import Direction, newton_direction, take_step
from logreg_gui.core.objective import Objective, Value

SAMPLE_ABOVE = 50_000
_NO_GAIN = 1e-11
_MOST_STEPS = 600  # an outlier at 10ⁿ holds Newton back for about 2.3·n steps

Kind = Literal["finite", "complete", "quasi", "unknown"]


@dataclass(eq=False)
class Descent:
    """Where Newton's method went. `cost` is J*, or under separation the value that J tends to.

    `kind` is "finite", or the kind of separation, or "unknown" where floats could not settle it.
    A cost on the path is NaN if that step was taken on a sample.
    """

    kind: Kind = "unknown"
    cost: float = nan
    theta: Floats = field(default_factory=lambda: np.zeros(0))
    thetas: list[Floats] = field(default_factory=list)
    costs: list[float] = field(default_factory=list)

    @property
    def separable(self) -> bool:
        return self.kind in ("complete", "quasi")

    def visit(self, theta: Floats, cost: float) -> None:
        self.thetas.append(theta)
        self.costs.append(cost)

    def end(self, kind: Kind, cost: float, theta: Floats) -> "Descent":
        self.kind, self.cost, self.theta = kind, cost, theta
        return self


@np.errstate(all="ignore")
def descend(objective: Objective, slack: float, sample: Callable[[], Objective] | None = None) -> Descent:
    """Under separation it goes on until J is within `slack` of its limit."""
    descent = Descent()
    theta, value = _start(objective, descent, sample)
    may_separate = objective.penalty is None
    hessian, fresh, best_rank, last_gain, idle = value.hessian, True, 0, np.inf, 0
    for _ in range(_MOST_STEPS):
        descent.visit(theta, value.cost)
        if may_separate and value.cost < slack:  # so low a cost leaves no point on the wrong side
            return descent.end("complete", 0.0, theta)
        direction = newton_direction(objective, theta, value.gradient, hessian)
        settled = direction.gain < _NO_GAIN and _moves_no_score(objective, theta, direction.step)
        if not fresh and not settled and not _NO_GAIN < direction.gain < last_gain / 30:
            hessian, fresh = objective.evaluate(theta, 2).hessian, True
            direction = newton_direction(objective, theta, value.gradient, hessian)
            settled = direction.gain < _NO_GAIN and _moves_no_score(objective, theta, direction.step)
        best_rank = max(best_rank, direction.rank)
        # Curvature that has faded to nothing belongs to points that θ has left infinitely far behind.
        faded = may_separate and direction.rank < best_rank
        if settled and not faded:
            return descent.end("finite", value.cost - direction.gain, theta - direction.step)
        idle = idle + 1 if faded and direction.gain < 1e-9 else 0
        if may_separate and (idle > 3 or _runs_off(objective, value.cost, direction, slack)):
            return descent.end("quasi", value.cost - 2 * direction.gain, theta)
        reuse = sample is not None and direction.gain < 1e-2 * value.cost and direction.gain < last_gain / 30
        moved = take_step(objective, theta, value.cost, direction, 1 if reuse else 2)
        if moved is None:
            if direction.gain > 1e-8:
                break
            return descent.end("quasi" if faded else "finite", value.cost, theta)
        (theta, value), last_gain, fresh = moved, direction.gain, not reuse
        hessian = value.hessian if fresh else hessian
    return descent.end("unknown", value.cost, theta)


def _start(objective: Objective, descent: Descent, sample: Callable[[], Objective] | None) -> tuple[Floats, Value]:
    """θ = 0, or for many points the end of a rough run on a sample of them."""
    zero = np.zeros(objective.shape)
    if sample is not None:
        few = sample()
        thetas, value = [zero], few.evaluate(zero, 2)
        while len(thetas) < 30 and value.cost * few.count > 4:
            direction = newton_direction(few, thetas[-1], value.gradient, value.hessian)
            moved = take_step(few, thetas[-1], value.cost, direction) if direction.gain > 1e-5 else None
            if moved is None:
                break
            thetas.append(moved[0])
            value = moved[1]
        value, blind_cost = objective.evaluate(thetas[-1], 2), log(objective.model.classes)
        if value.cost < blind_cost:
            for theta in thetas[:-1]:
                descent.visit(theta, nan if theta.any() else blind_cost)
            return thetas[-1], value
    return zero, objective.evaluate(zero, 2)


def _moves_no_score(objective: Objective, theta: Floats, step: Floats) -> bool:
    if all(np.abs(change).max() < 0.05 for _, change in objective.wrongness(step)):
        return True
    # Rounding alone moves the score of a far outlier, but its probability is exactly 1 before and after.
    return not any(
        ((np.abs(change) >= 0.05) & (np.maximum(before, before - change) > -700)).any()
        for _, before, change in objective.wrongness(theta, step)
    )


def _runs_off(objective: Objective, cost: float, direction: Direction, slack: float) -> bool:
    """Whether the step helps some points and harms none, so that it could be repeated for ever.

    Harm is measured as an angle. A far outlier also makes steps that barely touch the other points, but
    only because those steps are short.
    """
    if direction.gain > min(1e-7, slack / 10) or cost * objective.count < 0.6:
        return False
    size, helps = np.abs(direction.step).max(), False
    for A, help_given in objective.wrongness(direction.step):
        if (help_given < -1e-9 * size * np.abs(A).max(axis=0)).any():
            return False
        helps = helps or bool(help_given.max() > 0.5)
    return helps
