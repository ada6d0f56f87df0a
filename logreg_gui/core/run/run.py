"""A run: segments laid end to end along one count of steps."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.lazy import lazy
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.options import Options
from logreg_gui.core.run.segment import Segment


@dataclass(frozen=True, eq=False)
class Span:
    """A segment's place in a run. It lasts until the next one starts. `marked` shows on the cost curve."""

    segment: Segment
    start: int = 0
    marked: bool = False


@dataclass(frozen=True, eq=False)
class Run:
    """Only the last segment grows. Where two meet, the step belongs to the later: same θ, new J."""

    spans: tuple[Span, ...]

    @classmethod
    def of(cls, segment: Segment) -> "Run":
        return cls((Span(segment),))

    @classmethod
    def fresh(cls, points: Dataset, options: Options) -> "Run":
        """At step 0, from `init`. The points are taken as they are, already split."""
        problem = Problem(points, options)
        return cls.of(Segment(problem, options, problem.start(options)))

    @property
    def last(self) -> Segment:
        return self.spans[-1].segment

    @property
    def first_step(self) -> int:
        """The oldest step on record."""
        span = self.spans[-1] if self.last.first else self.spans[0]
        return span.start + span.segment.first

    @property
    def last_step(self) -> int:
        return self.spans[-1].start + self.last.steps

    def locate(self, step: int) -> tuple[Segment, int]:
        """The segment that holds a step, and the step's index in it."""
        span = self.spans[max(bisect_right(self.spans, step, key=lambda span: span.start) - 1, 0)]
        return span.segment, max(step - span.start, 0)

    def classifier(self, step: int) -> Classifier:
        segment, index = self.locate(step)
        return segment.classifier(index)

    def branched(self, step: int, segment: Segment, marked: bool = True) -> "Run":
        """The run up to `step`, going on with `segment`."""
        kept = self.spans[: bisect_left(self.spans, step, key=lambda span: span.start)]
        cut = max((place for place, span in enumerate(kept[-1:], len(kept) - 1) if span.segment.first), default=0)
        replaced = self.spans[len(kept) : len(kept) + 1]
        marked = marked or any(span.start == step and span.marked for span in replaced)
        return Run((*kept[cut:], Span(segment, step, marked and step > 0)))

    def pieces(self, last_step: int) -> Iterator[tuple[Span, int]]:
        """Each span from `first_step` to `last_step`, with the last index of it that belongs to the run."""
        spans = self.spans[-1:] if self.last.first else self.spans
        ends = [*(span.start - 1 for span in spans[1:]), last_step]
        for span, end in zip(spans, ends, strict=True):
            if span.start <= last_step:
                yield span, min(end, last_step) - span.start

    def known_costs(self) -> Floats:
        """J at each step from `first_step` on, with NaN where nobody has needed it. It never blocks."""
        last = self.last
        latest = last.known_costs(last.steps) if last.is_ready else np.full(1, np.nan)
        return latest if last.first or len(self.spans) == 1 else np.concatenate([self._earlier_costs, latest])

    @lazy
    def _earlier_costs(self) -> Floats:
        return np.concatenate([span.segment.known_costs(end) for span, end in self.pieces(self.spans[-1].start - 1)])
