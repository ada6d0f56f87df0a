"""Someone's own θ trace beside the right descent.

The right descent is the run on screen, so Reset, Play and the timeline work as ever. Theirs is a pin that keeps
pace with it, and carries the verdict.
"""

import re
from dataclasses import replace

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.run.record import Record
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.run.run import Run
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.trace_check import check_trace
from logreg_gui.state import changes
from logreg_gui.state.document import Document, Pin
from logreg_gui.text.diagnoses import Diagnosis

_LARGEST = 1e150
_DEPARTURE = re.compile(r"^Step \S+ gives .*?, not \S+ ")
_TEXTBOOK = {
    "solver": "gd",
    "model": "auto",
    "degree": 1,
    "l1": 0,
    "standardize": False,
    "batch_size": None,
    "schedule": "constant",
    "test_fraction": 0,
}


def reviewed(document: Document, trace: Floats, lr: float | None = None, l2: float = 0.0) -> Document:
    """At the first step that departs, or else at the last. Raises ValueError if the trace cannot be checked."""
    check = check_trace(document.points, trace, lr, l2)
    options = document.options.changed(**_TEXTBOOK, lr=check.lr, l2=l2, init=check.theirs[:1])
    others = tuple(pin for pin in document.pins if not pin.verdict)
    points = document.points.split(0, options.seed)
    right = changes.started(replace(document, points=points, options=options, pins=others, auto_lr=False))
    assert right.run is not None
    right.run.last.advance(len(check.theirs) - 1, past_end=True)
    theirs = _restored(right.run.last, check.theirs)
    *others_kept, pin = changes.pinned(right, StepResult(Run.of(theirs), theirs.steps)).pins
    verdict, departs = f"{check.title}\n{check.message}", check.first_bad_step or 0
    pin = replace(pin, name="your descent", verdict=verdict, departs=departs, inferred=lr is None)
    return replace(right, pins=(*others_kept, pin)).at(departs or right.run.last_step)


def _restored(like: Segment, thetas: Floats) -> Segment:
    """The trace as far as it is finite."""
    length = int(np.flatnonzero(~(np.abs(thetas) < _LARGEST).all(axis=1)).min(initial=len(thetas)))
    segment = Segment(like.problem, like.options, like.init)
    record = Record.of(thetas[:length, None].copy())
    segment.repeatable = False
    segment.restore(record, (), length - 1 if length < len(thetas) else None)
    for index in range(length):
        checkpoint()
        segment.cost(index)
    return segment


def trace_of(pin: Pin) -> Floats:
    """The θs that a checked pin was made from, with one row of NaN where they overflowed."""
    segment = pin.run.last
    thetas = segment.record.thetas[: segment.steps + 1, 0]
    return thetas if segment.diverged_at is None else np.vstack([thetas, np.full(3, np.nan)])


def checked_pin(document: Document) -> Pin | None:
    return next((pin for pin in document.pins if pin.verdict), None)


def verdicts(document: Document) -> list[Diagnosis]:
    """The check's finding, for as long as its replay is on screen."""
    pin = document.replayed
    if pin is None:
        return []
    title, _, message = pin.verdict.partition("\n")
    # The card has room for the advice. The figures around it wait under "Why?".
    advice = _DEPARTURE.sub("", message).partition(" The steps imply")[0]
    figures = " ".join(message.replace(advice, "").split())
    why = f"The run on screen is the right descent, and yours is pinned beside it. {figures}".strip()
    advice = f"From step {pin.departs:,} on: {advice}" if _DEPARTURE.match(message) else advice
    return [Diagnosis("checked", title, advice, {}, "", why, "problem" if pin.departs else "note")]
