"""A run: segments laid end to end along one count of steps."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.lazy import lazy
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.init import initial
from logreg_gui.core.run.options import Options
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.run.thinning import ladder

FROZEN_BYTES = 2 * 2**20  # for the rows of a segment that has stopped growing


@dataclass(frozen=True, eq=False)
class Span:
    """A segment's place in a run. `marked` shows on the cost curve, and `effort` is the run's before it."""

    segment: Segment
    start: int = 0
    marked: bool = False
    effort: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Run:
    """Only the last segment grows. Where two meet, the step belongs to the later: same θ, new J.

    A run of very many changes drops some of the segments between its first and its last, which leaves gaps. So take
    the steps to show from `nearest` or `ladder`.
    """

    spans: tuple[Span, ...]

    @classmethod
    def of(cls, segment: Segment) -> "Run":
        return cls((Span(segment),))

    @classmethod
    def fresh(cls, points: Dataset, options: Options) -> "Run":
        """A run at step 0, from the option `init`. The points are taken as they are, already split."""
        problem = Problem(points, options)
        return cls.of(Segment(problem, options, initial(problem, options.init, options.seed)))

    @property
    def last(self) -> Segment:
        return self.spans[-1].segment

    @property
    def first_step(self) -> int:
        """0, except in a run from an old project that had forgotten its start."""
        return self.spans[0].start

    @property
    def last_step(self) -> int:
        return self.spans[-1].start + self.last.steps

    def _place(self, step: int) -> int:
        return max(bisect_right(self.spans, step, key=lambda span: span.start) - 1, 0)

    def locate(self, step: int) -> tuple[Segment, int]:
        """The segment that holds a step, and the step's index in it."""
        span = self.spans[self._place(step)]
        if not 0 <= step - span.start <= span.segment.steps:
            raise LookupError(f"step {step} is not on record")
        return span.segment, step - span.start

    def least_costs(self, steps: Ints) -> Floats:
        """J* for the points and the penalty that each of these steps had; NaN where it is not known."""
        starts = [span.start for span in self.spans]
        places, which = np.unique(np.searchsorted(starts, steps, "right") - 1, return_inverse=True)
        optima = [self.spans[place].segment.problem.known_optimum for place in places.tolist()]
        return np.array([best.cost if best and (best.exists or best.separable) else np.nan for best in optima])[which]

    def classifier(self, step: int) -> Classifier:
        segment, index = self.locate(step)
        return segment.classifier(index)

    def nearest(self, step: int, later: bool = False) -> int:
        """This step if it can be had at once, or else the closest before it (or after it, if `later`)."""
        place = self._place(step)
        span = self.spans[place]
        found = span.start + span.segment.nearest(step - span.start, later)
        return self.spans[place + 1].start if later and found < step and span is not self.spans[-1] else found

    def ladder(self, last: int, density: int, first: int = 0) -> list[int]:
        """The steps of `thinning.ladder` from `first` to `last`, each moved back to one that is on record."""
        first = max(first, self.first_step)
        steps = first + ladder(last - first, density)[:-1]
        found = []
        for span, end in self.pieces(last):
            indices = steps[steps.searchsorted(span.start) : steps.searchsorted(span.start + end, "right")] - span.start
            if len(indices) and span.segment.steps:
                recorded = span.segment.recorded(end)
                indices = recorded[recorded.searchsorted(indices, "right") - 1]
            found += (span.start + indices).tolist()
        return [*dict.fromkeys(found), last]

    def frozen(self, step: int) -> "Run":
        """A copy that ends at this step, and stays as it is however this run goes on."""
        place = self._place(step)
        span = self.spans[place]
        return Run((*self.spans[:place], replace(span, segment=span.segment.frozen(step - span.start, FROZEN_BYTES))))

    def branched(self, step: int, segment: Segment, marked: bool = True) -> "Run":
        """The run up to `step`, going on with `segment`."""
        place = bisect_left(self.spans, step, key=lambda span: span.start)
        replaced = [span for span in self.spans[place : place + 1] if span.start == step]
        kept = self.spans[:place] if replaced else self.frozen(step).spans
        marked = step > 0 and (marked or any(span.marked for span in replaced))
        passes, seconds = Run(self.spans[: place + len(replaced)][-1:]).effort(np.array([step]))[0].tolist()
        return Run((*kept, Span(segment, step, marked, (passes, seconds))))

    def pieces(self, last_step: int) -> Iterator[tuple[Span, int]]:
        """Each span up to `last_step`, with the last index of it that belongs to the run."""
        ends = [*(span.start - 1 for span in self.spans[1:]), last_step]
        for span, end in zip(self.spans, ends, strict=True):
            if span.start <= last_step:
                yield span, min(min(end, last_step) - span.start, span.segment.steps)

    def effort(self, steps: Ints) -> Floats:
        """The passes over the points and the seconds that it took to reach each of the rising `steps`, as (n, 2)."""
        effort = np.zeros((len(steps), 2))
        edges = [*steps.searchsorted([span.start for span in self.spans]).tolist(), len(steps)]
        for span, begin, end in zip(self.spans, edges, edges[1:], strict=False):
            if begin < end:
                effort[begin:end] = span.segment.effort(steps[begin:end] - span.start) + span.effort
        return effort

    def known_costs(self) -> Floats:
        """J at each step from `first_step` on, with NaN where it is not known. It never blocks."""
        last = self.last
        latest = last.known_costs(last.steps) if last.is_ready else np.full(1, np.nan)
        return latest if len(self.spans) == 1 else np.concatenate([self._earlier_costs, latest])

    @lazy
    def _earlier_costs(self) -> Floats:
        costs = np.full(self.spans[-1].start - self.first_step, np.nan)
        for span, end in self.pieces(self.spans[-1].start - 1):
            costs[span.start - self.first_step :][: end + 1] = span.segment.known_costs(end)
        return costs
