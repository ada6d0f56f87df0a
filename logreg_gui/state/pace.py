"""How fast Play goes, and which work is small enough to do between two frames."""

from collections.abc import Callable
from math import inf
from time import perf_counter

from logreg_gui.core.interrupt import Cancelled, cancellable
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.segment import Segment

SPEEDS: dict[str, float | None] = {
    "Auto": None,
    "1 / s": 1,
    "3 / s": 3,
    "10 / s": 10,
    "60 / s": 60,
    "1,000 / s": 1000,
    "Fastest": inf,
}
_FIRST_RATE = 4.0  # steps a second
_GROWTH_SECONDS = 1.05  # the rate grows by e in this time, which takes 50,000 steps in ten seconds
_CHASING_STEPS = 60


class Pace:
    """Turns elapsed time into a number of steps."""

    def __init__(self) -> None:
        self.speed = "Auto"
        self._taken = 0
        self._owed = 0.0

    def restart(self) -> None:
        self._taken, self._owed = 0, 0.0

    def ease(self) -> None:
        """After an edit, slow down to about a step a frame, so that the boundary is seen to chase it."""
        self._taken = min(self._taken, _CHASING_STEPS)

    def due(self, seconds: float) -> float:
        rate = SPEEDS[self.speed] or _FIRST_RATE + self._taken / _GROWTH_SECONDS
        # A solver that lags behind is not owed a burst afterwards.
        self._owed = min(self._owed + rate * seconds, max(1.0, rate / 10))
        return self._owed if self._owed == inf else int(self._owed)

    def took(self, steps: int) -> None:
        self._taken += steps
        self._owed = 0.0 if self._owed == inf else max(self._owed - steps, 0.0)


def pass_is_quick(problem: Problem) -> bool:
    """Whether one pass over the points takes no more than a millisecond or two."""
    return problem.work <= 2_000_000


def hessian_is_quick(problem: Problem) -> bool:
    size = problem.shape[0] * problem.shape[1]
    return size <= 90 and problem.count * size**2 <= 3_000_000 and problem.work <= 400_000


def start_is_quick(segment: Segment) -> bool:
    """Whether the segment's first cost can be had at once. Newton's needs the optimum."""
    problem = segment.problem
    if not segment.is_ready and problem.work > 500_000:  # laying out the terms takes several passes
        return False
    return pass_is_quick(problem) and (segment.options.solver != "newton" or problem.known_optimum is not None)


def step_is_quick(segment: Segment) -> bool:
    """A user's own function may take any time, so it never runs on the interface's thread."""
    solver, problem = segment.options.solver, segment.problem
    if not isinstance(solver, str):
        return False
    # A solver without an α makes several passes in a step.
    return pass_is_quick(problem) if segment.solver.has_lr else hessian_is_quick(problem)


def within(seconds: float, work: Callable[[], object]) -> bool:
    """Try some work here and now, and give it up at its first checkpoint after the time is over."""
    deadline = perf_counter() + seconds
    try:
        with cancellable(lambda: perf_counter() > deadline):
            work()
    except Cancelled:
        return False
    return True
