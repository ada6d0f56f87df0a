"""What a change does to the run. Nothing jumps: it goes on from the boundary on screen if θ keeps its shape."""

from dataclasses import replace
from typing import Any

import numpy as np

from logreg_gui.core.analysis.penalty_path import with_chosen_strength
from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.model.models import MODELS
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.init import initial
from logreg_gui.core.run.options import CROSS_VALIDATED, Options, checked
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.run.run import Run
from logreg_gui.core.run.segment import Segment
from logreg_gui.errors import InputError
from logreg_gui.i18n import _
from logreg_gui.state import learning_rate
from logreg_gui.state.caps import RECORD_BYTES, trimmed
from logreg_gui.state.document import Document, Pin, Source
from logreg_gui.state.merging import same_rows

MAX_PINS = 16
MAX_PINS_WITH_RACE = 32
_DECIDE_THE_LR = {"solver", "batch_size", "momentum"}
_DECIDE_THE_CURVATURE = {"degree", "model", "terms", "categorical", "class_weight"}
_MODEST_SIZES = 0.02, 2.25  # the largest value of a feature that suits gradient descent as it stands


def started(document: Document, init: Classifier | None = None) -> Document:
    """At step 0 of a new run on the document's points and options, from `init` or else as the options say."""
    problem, options = _problem(document, document.points, document.options)
    if options.lr is None:
        options = replace(options, lr=learning_rate.suggested_lr(problem, options))
    run = None
    if problem is not None:
        if not isinstance(options.init, str) and np.size(options.init) != problem.shape[0] * problem.shape[1]:
            options = replace(options, init="zeros")
        init = init or initial(problem, options.init, options.seed)
        run = Run.of(Segment(problem, options, init, byte_limit=RECORD_BYTES))
    return replace(
        document, options=options, run=run, step=0, init=init if run else None, placed=None, lineage=object()
    )


def reset(document: Document) -> Document:
    """The newest points and options, from the same starting θ."""
    return started(document.caught_up(), document.init)


def revised(document: Document, points: Dataset, options: Options, *, marked: bool = True) -> Document:
    """Go on from the step on screen with other points or options."""
    problem, options = _problem(document, points, options)
    before, changed = document.result, replace(document, points=points, options=options)
    if problem is None or before is None or not same_shape(before.problem, problem):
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
    is_alike = options == old.options and same_rows(points, old.problem.points)  # a new name changes no number
    marked = marked and not is_alike
    return replace(changed, run=trimmed(before.run.branched(document.step, segment, marked)))


def configured(document: Document, values: dict[str, Any], *, marked: bool = True) -> Document:
    """As if the user had changed these controls. Raises InputError if they do not go together."""
    shown = document.result.options if document.result else document.options
    values = with_chosen_penalty(document, values)
    points, options, auto_lr = _settled(document.caught_up(), values)
    if options == document.caught_up().options and shown.changed(**values) == shown:
        return document
    return replace(revised(document, points, options, marked=marked), auto_lr=auto_lr)


def with_chosen_penalty(document: Document, values: dict[str, Any]) -> dict[str, Any]:
    """The changes with a number in place of a strength "cv". That takes many fits: call it on a worker."""
    newest = document.caught_up()
    return with_chosen_strength(newest.points, newest.options, values)[0]


def asks_for_cross_validation(values: dict[str, Any]) -> bool:
    return any(checked(name, values.get(name, 0)) == CROSS_VALIDATED for name in ("l2", "l1"))


def rerun(document: Document, values: dict[str, Any]) -> Document:
    """Run again from the same start with other options, and pin the run so far beside it."""
    before = document.result
    points, options, auto_lr = _settled(document, with_chosen_penalty(document, values))
    problem, options = _problem(document, points, options)
    keeps_start = before and problem and same_shape(before.problem, problem) and "init" not in values
    beside = pinned(document, document.result) if document.step else document
    changed = replace(beside, points=points, options=options, auto_lr=auto_lr)
    return started(changed, document.init if keeps_start else None)


def placed(document: Document, classifier: Classifier, *, marked: bool = True) -> Document:
    """Put the boundary somewhere by hand. At step 0 that becomes the start."""
    document, run = document.caught_up(), document.run
    if run is None or document.step == 0:
        return restarted_from(document, classifier)
    segment = Segment(run.last.problem, document.options, classifier, byte_limit=RECORD_BYTES)
    return replace(document, run=trimmed(run.branched(document.step, segment, marked)), placed=classifier)


def restarted_from(document: Document, classifier: Classifier) -> Document:
    options = document.options.changed(init=classifier.data_theta)
    return started(replace(document, options=options), classifier)


def pinned(document: Document, *results: StepResult | None, raced: bool = False) -> Document:
    """Keep these runs for comparison. No pin ever makes way: a race has room of its own, and a full list refuses."""
    pins = list(document.pins)
    for result in filter(None, results):
        if twin := next((pin for pin in pins if pin.shows(result)), None):
            pins[pins.index(twin)] = replace(twin, raced=False) if twin.raced and not raced else twin
            continue
        own = sum(not pin.is_temporary for pin in pins)
        if len(pins) >= MAX_PINS_WITH_RACE or (own >= MAX_PINS and not raced):
            message = _("This needs room for another pinned run, and the limit is {limit}. Unpin some in Compare.")
            raise InputError(message.format(limit=MAX_PINS))
        colour = min(set(range(MAX_PINS_WITH_RACE)) - {pin.colour for pin in pins})
        pins.append(Pin(result.run.frozen(result.steps), result.steps, colour, raced=raced))
    return document if tuple(pins) == document.pins else replace(document, pins=tuple(pins))


def _settled(document: Document, values: dict[str, Any]) -> tuple[Dataset, Options, bool]:
    """The points, the options and `auto_lr` after a change, with what follows from it."""
    old, points = document.options, document.points
    options = old.changed(**values)
    if options.degree > old.degree and "standardize" not in values and not needs_no_scaling(points, document.source):
        options = replace(options, standardize=True)
    if options.test_fraction != old.test_fraction or (options.test_fraction and options.seed != old.seed):
        points = points.split(options.test_fraction, options.seed)
    if _active_count(points) >= 2:
        asked = Problem(points, options if "model" in values else replace(options, model="auto"))
        if "positive" in values:
            asked.check_positive()
        if "init" in values:
            initial(asked, options.init)  # refuses a θ of the wrong shape
    auto_lr = values["lr"] is None if "lr" in values else document.auto_lr
    if auto_lr:
        problem, options = _problem(document, points, options)
        different = options.differences(old).keys()
        steeper = problem and different & _DECIDE_THE_CURVATURE and not learning_rate.is_safe(problem, options)
        if options.lr is None or steeper or different & _DECIDE_THE_LR:
            options = replace(options, lr=learning_rate.suggested_lr(problem, options))
    return points, options, auto_lr


def needs_no_scaling(points: Dataset, source: Source) -> bool:
    """Whether they are from the user's file and lie within about ±2, so that a course would fit them as they are."""
    if source.table is None or source.dataset is not None:
        return False
    columns = (
        column for column, feature in zip(points.X.T, points.features, strict=True) if feature.kind != "category"
    )
    return all(_is_modest(column) for column in columns if column.any())


def _is_modest(column: Floats) -> bool:
    """Values in a narrow band away from 0 make a ravine with the intercept, however small they are."""
    size, spread = np.abs(column).max(), np.ptp(column)
    return bool(_MODEST_SIZES[0] <= size <= _MODEST_SIZES[1] and not 0 < spread < size / 4)


def with_points(document: Document, points: Dataset, *, marked: bool = True) -> Document:
    """Go on with edited points. The options that speak of their classes follow them."""
    before, options = document.points, document.options
    if len(points.classes) == 2 < len(before.classes):
        options = replace(options, model="auto")  # one-vs-rest would count the same J twice
    if options.positive is not None and document.run and points.names != before.names:
        problem = document.run.last.problem
        names = dict(zip(points.styles, points.names, strict=True))
        positive = names.get(before.styles[problem.active[1]]) if len(problem.active) == 2 else None
        options = replace(options, positive=positive)
    return replace(revised(document, points, options, marked=marked), own_points=True)


def _active_count(points: Dataset) -> int:
    return int(np.count_nonzero(points.training_counts))


def _problem(document: Document, points: Dataset, options: Options) -> tuple[Problem | None, Options]:
    """None while fewer than two classes have points. A third class turns a binary model into softmax."""
    active = _active_count(points)
    if active < 2:
        return None, options
    if options.model in MODELS and MODELS[options.model].is_binary and active > 2:
        options = replace(options, model="auto")
    known = document.run and document.run.last.problem
    return known.revised(points, options) if known else Problem(points, options), options


def same_shape(a: Problem, b: Problem) -> bool:
    """Whether a θ for one means the same for the other."""
    styles = [[problem.points.styles[index] for index in problem.active] for problem in (a, b)]
    return a.model == b.model and a.terms == b.terms and styles[0] == styles[1]
