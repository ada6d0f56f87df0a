"""The limits on what is remembered. Reaching one thins old steps or drops old undo entries, never today's points."""

from collections.abc import Iterable

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.run.run import Run, Span

RECORD_BYTES = 64 * 2**20  # the newest segment's steps
EARLIER_BYTES = 16 * 2**20  # the segments before it, with their points
MAX_SEGMENTS = 600
UNDO_BYTES = 16 * 2**20
SPARE_COPIES = 5  # of many points, both of those caps stretch to hold this many copies
MAX_UNDO = 200


def holdings(spans: Iterable[Span]) -> dict[int, int]:
    """The bytes that these spans keep alive, by the identity of what holds them, so that nothing counts twice."""
    held = {}
    for span in spans:
        segment = span.segment
        held[id(segment.problem.points.X)] = _size_of(segment.problem.points)
        held[id(segment)] = segment.nbytes
    return held


def allowance(cap: int, points: Dataset) -> int:
    return max(cap, SPARE_COPIES * _size_of(points))


def _size_of(points: Dataset) -> int:
    return points.X.nbytes + 10 * len(points)


def trimmed(run: Run) -> Run:
    """The run without some of its older segments, if it has passed a cap. The first stays, since J fell in it."""
    spans, room = run.spans, allowance(EARLIER_BYTES, run.last.problem.points)
    while len(spans) > 3 and (len(spans) > MAX_SEGMENTS or sum(holdings(spans[:-1]).values()) > room):
        spans = thinned_spans(spans, len(spans) * 7 // 8)
    return run if spans is run.spans else Run(spans)


def thinned_spans(spans: tuple[Span, ...], most: int) -> tuple[Span, ...]:
    """The first, the newest half, and of those between the ones with the most steps."""
    if len(spans) <= most:
        return spans
    newest = max(most // 2, 1)
    between = sorted(spans[1:-newest], key=lambda span: span.segment.steps, reverse=True)[: most - newest - 1]
    return tuple(sorted({spans[0], *between, *spans[-newest:]}, key=lambda span: span.start))
