"""Finds J*, or shows that no finite θ reaches it.

Newton's method runs from θ = 0. If the points are separable, each of its steps moves some point's score by
at least 1, for ever. So a step that promises nothing *and* moves no score proves that an optimum exists.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import inf, log, nan
from typing import Literal

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.model.objective import Objective, Value
from logreg_gui.core.optimum.newton_step import Direction, newton_direction, take_step

SAMPLE_ABOVE = 50_000
FAR = 1e12  # rounding in terms this large swamps what all the other points add to the Hessian
_NO_GAIN = 1e-11
_MOST_STEPS = 600  # an outlier at 10ⁿ holds Newton back for about 2.3·n steps

Kind = Literal["finite", "complete", "quasi", "unknown"]


@dataclass(eq=False)
class Descent:
    """Where Newton's method went. `cost` is J*, or under separation the value that J tends to.

    `kind` is "finite", or the kind of separation, or "unknown" where floats could not settle it.
    A cost on the path is NaN if that step was taken on a sample. `delicate` says that plain Newton steps would
    have been lost to rounding.
    """

    kind: Kind = "unknown"
    cost: float = nan
    theta: Floats = field(default_factory=lambda: np.zeros(0))
    thetas: list[Floats] = field(default_factory=list)
    costs: list[float] = field(default_factory=list)
    delicate: bool = False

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
def descend(
    objective: Objective, slack: float, samples: Iterable[Objective] = (), wary: bool = False, may_separate: bool = True
) -> Descent:
    """Under separation it goes on until J is within `slack` of its limit.

    Ever larger `samples` of the points take the early steps. If `wary`, it gives up at once where rounding looms.
    """
    descent, theta = Descent(), np.zeros(objective.shape)
    for few in samples:
        for moved, suspect in _rough_steps(few, theta):
            if wary and suspect and not descent.thetas:
                return descent
            descent.visit(theta, nan)
            theta = moved
    value = objective.evaluate_unguarded(theta, 2)
    if descent.thetas:
        descent.costs[0] = log(objective.model.classes)
        if not value.cost < descent.costs[0]:  # the samples misled
            return descend(objective, slack, (), wary, may_separate)
    may_separate = may_separate and objective.penalty is None
    return _finish(objective, descent, theta, value, slack, wary and not descent.thetas, may_separate)


def _rough_steps(few: Objective, theta: Floats) -> Iterator[tuple[Floats, bool]]:
    """Each new θ until the sample has no more to tell, and whether rounding may have spoilt that step."""
    value = few.evaluate(theta, 2)
    for _ in range(30):
        checkpoint()
        direction = newton_direction(few, theta, value.gradient, value.hessian)
        is_last = direction.gain < 2e-3 * value.cost or value.cost * few.count < 8
        moved = take_step(few, theta, value.cost, direction, 0 if is_last else 2)
        yield theta if moved is None else moved[0], _is_suspect(few, value, direction)
        if moved is None or is_last:
            return
        theta, value = moved


def _finish(
    objective: Objective, descent: Descent, theta: Floats, value: Value, slack: float, wary: bool, may_separate: bool
) -> Descent:
    may_reuse = bool(descent.thetas) and objective.model.rows > 1  # a single row's Hessian comes almost free
    hessian, fresh, best_rank, last_gain, idle = value.hessian, True, 0, inf, 0
    for _ in range(_MOST_STEPS):
        checkpoint()
        descent.visit(theta, value.cost)
        if may_separate and value.cost < min(
            slack, objective.least_share / 2
        ):  # so low a cost leaves no point on the wrong side
            return descent.end("complete", 0.0, theta)
        direction = newton_direction(objective, theta, value.gradient, hessian)
        if wary and last_gain == inf and _is_suspect(objective, value, direction):
            break
        settled = _settles(objective, theta, direction, fresh)
        if not fresh and not settled and not _NO_GAIN < direction.gain < last_gain / 30:
            hessian, fresh = objective.evaluate(theta, 2).hessian, True
            direction = newton_direction(objective, theta, value.gradient, hessian)
            settled = _settles(objective, theta, direction, fresh)
        best_rank = max(best_rank, direction.rank)
        # Curvature that has faded to nothing belongs to points that θ has left infinitely far behind.
        faded = may_separate and direction.rank < best_rank
        if settled and not faded:
            descent.visit(theta - direction.step, value.cost - direction.gain)
            return descent.end("finite", descent.costs[-1], descent.thetas[-1])
        idle = idle + 1 if faded and direction.gain < 1e-9 else 0
        if may_separate and (idle > 3 or _runs_off(objective, value.cost, direction, slack)):
            return descent.end("quasi", value.cost - 2 * direction.gain, theta)
        reuse = may_reuse and direction.gain < 1e-2 * value.cost and direction.gain < last_gain / 30
        moved = take_step(objective, theta, value.cost, direction, 1 if reuse else 2)
        if moved is None:
            if direction.gain > 1e-8:
                break
            escapes = faded or (may_separate and _can_escape(objective, theta))
            return descent.end("quasi" if escapes else "finite", value.cost, theta)
        hessian = (
            _corrected(hessian, moved[0] - theta, moved[1].gradient - value.gradient) if reuse else moved[1].hessian
        )
        (theta, value), last_gain, fresh = moved, direction.gain, not reuse
    return descent.end("unknown", value.cost, theta)


def _can_escape(objective: Objective, theta: Floats) -> bool:
    from logreg_gui.core.optimum.separation import won_contests

    won = won_contests(objective, theta)
    return won is not None and descend(won, 0.5 / won.count).separable


def _corrected(hessian: Floats, step: Floats, change: Floats) -> Floats:
    """An older Hessian, made to agree with how the gradient changed along the last step (the BFGS update)."""
    s, y = step.ravel(), change.ravel()
    expected = hessian @ s
    if not 0 < s.dot(expected) / 2 < s.dot(y):
        return hessian
    return np.asarray(hessian + np.outer(y, y / s.dot(y)) - np.outer(expected, expected / s.dot(expected)))


def _is_suspect(objective: Objective, value: Value, direction: Direction) -> bool:
    """At θ = 0 the Hessian shows the design itself: whether its terms nearly depend on each other, or are vast."""
    is_entangled = objective.penalty is None and direction.inflation > 1e9
    return is_entangled or 10 * objective.count * max(value.hessian.diagonal().tolist()) > FAR**2


def _settles(objective: Objective, theta: Floats, direction: Direction, fresh: bool) -> bool:
    """Whether this step ends at the optimum, so surely that J there need not be evaluated.

    If no score moves by more than δ, the Hessian changes by a share of about δ, and so does the gain.
    """
    if not direction.gain < (1e-8 if fresh else _NO_GAIN):
        return False
    largest = max(float(np.maximum.reduce(np.abs(change), None)) for _, change in objective.wrongness(direction.step))
    if direction.gain >= _NO_GAIN:
        return direction.gain * largest < 1e-12 and largest < 0.05
    # Rounding alone moves the score of a far outlier, but its probability is exactly 1 before and after.
    return largest < 0.05 or not any(
        ((np.abs(change) >= 0.05) & (np.maximum(before, before - change) > -700)).any()
        for _, before, change in objective.wrongness(theta, direction.step)
    )


def _runs_off(objective: Objective, cost: float, direction: Direction, slack: float) -> bool:
    """Whether the step helps some points and harms none, so that it could be repeated for ever.

    Harm is measured as an angle. A far outlier also makes steps that barely touch the other points, but
    only because those steps are short.
    """
    if direction.gain > min(1e-7, slack / 10) or cost < 0.6 * objective.least_share:
        return False
    size, helps = np.abs(direction.step).max(), False
    for A, help_given in objective.wrongness(direction.step):
        if (help_given < -1e-9 * size * np.abs(A).max(axis=0)).any():
            return False
        helps = helps or bool(help_given.max() > 0.5)
    return helps
