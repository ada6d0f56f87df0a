"""What a stretch of steps shows: how far J is above J*, and how much of that comes from θ swinging about."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.subsample import subsample

NEAR = 0.005  # a run under way whose J is this close to J* is in no trouble
SHORT = 0.001  # a run that ends further above J* has stopped short, and is told why
GRACE = 16  # steps before which a run has merely just begun
_THETAS_AVERAGED = 24


@dataclass(frozen=True)
class Symptoms:
    """`gap` and `jitter` are means over the last quarter of the steps."""

    steps: int
    gap: float  # J − J*
    jitter: float  # how much lower J is at the mean θ: the part of the gap that steadier steps would close
    blew_up: bool  # J has been far above where it began
    overflowed: bool

    def swings(self, least: float = NEAR) -> bool:
        """Whether jitter makes up much of the gap, or a good part of it that would matter on its own."""
        return self.gap > least and self.jitter > min(0.4 * self.gap, max(least, 0.15 * self.gap))


def observe(problem: Problem, segment: Segment, last: int, best_cost: float) -> Symptoms:
    """The symptoms of the steps up to `last`. The segment may be a trial run on a subsample of `problem`."""
    costs = segment.known_costs(last)
    start = len(costs) - max(len(costs) // 4, min(len(costs), 2))
    recent = costs[start:][~np.isnan(costs[start:])]
    gap = (float(recent.mean()) if len(recent) else segment.cost(segment.nearest(last))) - best_cost

    recorded = segment.recorded(last)
    late = recorded[min(recorded.searchsorted(start), max(len(recorded) - 2, 0)) :]
    stride = len(late) // _THETAS_AVERAGED | 1  # odd, to see both sides of a zigzag
    thetas = segment.thetas(late[::-stride][: 2 * _THETAS_AVERAGED][::-1])
    small = subsample(problem)
    thetas = Classifier(problem.model, segment.solver.basis, thetas).theta_in(small.basis)
    jitter = np.mean([small.objective.cost(theta) for theta in thetas]) - small.objective.cost(thetas.mean(axis=0))

    blew_up = bool(np.nanmax(costs) > 1.5 * segment.cost(0) + 0.1)
    overflowed = segment.diverged_at is not None and segment.diverged_at <= last
    return Symptoms(last, gap, float(jitter), blew_up, overflowed)


def count_rises(segment: Segment, last: int) -> int:
    """How often J went up, among the steps at which it is known."""
    costs = segment.known_costs(last)
    costs = costs[~np.isnan(costs)]
    return int(np.count_nonzero(costs[1:] > costs[:-1] * (1 + 1e-12)))


def milestone(index: int, first: int) -> int:
    """The last of `first`, 2·`first`, 4·`first`, … that the run has passed. A verdict reached there cannot flicker."""
    return first << ((index // first).bit_length() - 1) if index >= first else 0
