"""What a change does to the run. Nothing jumps: it goes on from the boundary on screen if θ keeps its shape."""

from dataclasses import replace
from typing import Any

import numpy as np

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.options import Options
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.run.run import Run
from logreg_gui.core.run.segment import Segment
from logreg_gui.state import learning_rate
from logreg_gui.state.caps import RECORD_BYTES, trimmed
from logreg_gui.state.document import Document, Pin

MAX_PINS = 16
_DECIDE_THE_LR = {"solver", "batch_size", "momentum"}


def started(document: Document, init: Classifier | None = None) -> Document:
    """At step 0 of a new run on the document's points and options, from `init` or else from `init`."""
    problem, options = _problem(document, document.points, document.options)
    if options.lr is None:
        options = replace(options, lr=learning_rate.suggested_lr(problem, options))
    run = None
    if problem is not None:
        if not isinstance(options.init, str) and np.size(options.init) != problem.shape[0] * problem.shape[1]:
            options = replace(options, init="zeros")
        init = init or problem.start(options)
        run = Run.of(Segment(problem, options, init, byte_limit=RECORD_BYTES))
    return replace(document, options=options, run=run, step=0, init=init if run else None, lineage=object())


def reset(document: Document) -> Document:
    """The newest points and options, from the same starting θ."""
    return started(document.latest(), document.init)


def revised(document: Document, points: Dataset, options: Options, *, marked: bool = True) -> Document:
    """Go on from the step on screen with other points or options."""
    problem, options = _problem(document, points, options)
    before, changed = document.result, replace(document, points=points, options=options)
    if problem is None or before is None or not _same_shape(before.problem, problem):
        return started(changed)
    if options.init != before.options.init or (options.init == "random" and options.seed != before.options.seed):
        return started(changed)
    segment = Segment(problem, options, before.classifier, byte_limit=RECORD_BYTES)
    old = before.segment
    same_coordinates = options.standardize == old.options.standardize
    if options.solver == old.options.solver and old.solver.has_lr and same_coordinates:
        # A velocity, or a place in the epoch, outlives a change of α or of a point.
        segment.memory = old.state_at(before.index).memory if before.index else old.memory
        segment.age = old.age + before.index
    same_points = points.X is document.points.X and points.y is document.points.y
    marked = marked and not (same_points and options == document.options)  # a new name changes no number
    return replace(changed, run=trimmed(before.run.branched(document.step, segment, marked)))


def configured(document: Document, values: dict[str, Any], *, marked: bool = True) -> Document:
    """As if the user had changed these controls. Raises ValueError if they do not go together."""
    points, options, auto_lr = _settled(document, values)
    if options == document.options:
        return document
    return replace(revised(document, points, options, marked=marked), auto_lr=auto_lr)


def rerun(document: Document, values: dict[str, Any]) -> Document:
    """Run again from the same start with other options, and pin the run so far beside it."""
    before = document.result
    points, options, auto_lr = _settled(document, values)
    problem, options = _problem(document, points, options)
    keeps_start = before and problem and _same_shape(before.problem, problem) and "init" not in values
    beside = pinned(document, document.result) if document.step else document
    changed = replace(beside, points=points, options=options, auto_lr=auto_lr)
    return started(changed, document.init if keeps_start else None)


def placed(document: Document, classifier: Classifier, *, marked: bool = True) -> Document:
    """Put the boundary somewhere by hand. At step 0 that becomes the start."""
    result = document.result
    if result is None or document.step == 0:
        return restarted_from(document, classifier)
    segment = Segment(result.problem, document.options, classifier, byte_limit=RECORD_BYTES)
    return replace(document, run=trimmed(result.run.branched(document.step, segment, marked)))


def restarted_from(document: Document, classifier: Classifier) -> Document:
    options = document.options.changed(init=classifier.data_theta)
    return started(replace(document, options=options), classifier)


def pinned(document: Document, *results: StepResult | None) -> Document:
    """Keep these runs for comparison. Past MAX_PINS the oldest pin makes way."""
    pins = list(document.pins)
    for result in filter(None, results):
        if any(pin.shows(result) for pin in pins):
            continue
        pins = pins[1 - MAX_PINS :]
        colour = min(set(range(MAX_PINS)) - {pin.colour for pin in pins})
        pins.append(Pin(result.run.frozen(result.steps), result.steps, colour))
    return document if tuple(pins) == document.pins else replace(document, pins=tuple(pins))


def _settled(document: Document, values: dict[str, Any]) -> tuple[Dataset, Options, bool]:
    """The points, the options and `auto_rate` after a change, with what follows from it."""
    old, points = document.options, document.points
    options = old.changed(**values)
    if options.degree > old.degree and "standardize" not in values:
        options = replace(options, standardize=True)
    if options.test_fraction != old.test_fraction or (options.test_fraction and options.seed != old.seed):
        points = points.split(options.test_fraction, options.seed)
    if _can_fit(points):
        asked = Problem(points, options if "model" in values else replace(options, model="auto"))
        if "init" in values:
            asked.start(options)  # refuses a θ of the wrong shape
    auto_lr = values["lr"] is None if "lr" in values else document.auto_lr
    if auto_lr:
        problem, options = _problem(document, points, options)
        different = options.differences(old).keys()
        steeper = problem and different & {"degree", "model"} and not learning_rate.is_safe(problem, options)
        if options.lr is None or steeper or different & _DECIDE_THE_LR:
            options = replace(options, lr=learning_rate.suggested_lr(problem, options))
    return points, options, auto_lr


def _active_count(points: Dataset) -> int:
    return int(np.count_nonzero(points.training_counts))


def _can_fit(points: Dataset) -> bool:
    return _active_count(points) >= 2


def _problem(document: Document, points: Dataset, options: Options) -> tuple[Problem | None, Options]:
    """None while fewer than two classes have points. A third class turns a binary model into softmax."""
    active = _active_count(points)
    if active < 2:
        return None, options
    if options.model == "binary" and active > 2:
        options = replace(options, model="auto")
    known = document.run and document.run.locate(document.step)[0].problem
    return known.revised(points, options) if known else Problem(points, options), options


def _same_shape(a: Problem, b: Problem) -> bool:
    """Whether a θ for one means the same for the other."""
    styles = [[problem.points.styles[index] for index in problem.active] for problem in (a, b)]
    return a.model == b.model and a.degree == b.degree and styles[0] == styles[1]
