"""The limits on what is remembered. Reaching one drops old steps or old undo entries, never today's points."""

from collections.abc import Iterable

from logreg_gui.core.run import Run, Span

RECORD_BYTES = 64 * 2**20  # one segment's steps; and again for the segments before it, with their points
MAX_SEGMENTS = 600
UNDO_BYTES = 96 * 2**20
MAX_UNDO = 200


def holdings(spans: Iterable[Span]) -> dict[int, int]:
    """The bytes that these spans keep alive, by the identity of what holds them, so that nothing counts twice."""
    held = {}
    for span in spans:
        segment = span.segment
        X = segment.problem.points.X
        held[id(X)] = X.nbytes + 2 * len(X)
        held[id(segment)] = segment.nbytes
    return held


def trimmed(run: Run) -> Run:
    """The run without its oldest segments, if it has passed a cap."""
    spans = run.spans
    while len(spans) > 2 and (len(spans) > MAX_SEGMENTS or sum(holdings(spans[:-1]).values()) > RECORD_BYTES):
        spans = spans[max(1, len(spans) // 8) :]
    return run if spans is run.spans else Run(spans)
