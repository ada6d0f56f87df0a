"""From the JSON tree of a project to a document. Nothing in it is trusted."""

import sys
from collections.abc import Sequence
from dataclasses import fields, replace
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from logreg_gui.core.data.dataset import MAX_CLASSES, MAX_COORDINATE, MAX_POINTS, Dataset, Feature
from logreg_gui.core.data.shapes import MAX_NOISE, SHAPES
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.model.basis import Basis, convert, two
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.options import SPECS, Options
from logreg_gui.core.run.record import Record
from logreg_gui.core.run.run import Run, Span
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.solvers import Memory
from logreg_gui.files.bundled import DATASETS, read_bundled
from logreg_gui.files.project.values import Array, Fields, Shape, has_shape
from logreg_gui.state import changes, learning_rate
from logreg_gui.state.caps import RECORD_BYTES
from logreg_gui.state.display import CHARTS, CONCEPTS, COST_SCALES, LAYERS, TABS, TOOLS, Display
from logreg_gui.state.document import Document, Pin, Source
from logreg_gui.state.limits import Limits
from logreg_gui.state.scenes import WINDOW_OPTIONS
from logreg_gui.state.session import Session

T = TypeVar("T")

_TINY = 5e-324
_DISPLAY_CHOICES = {"tool": TOOLS, "chart": CHARTS, "cost_scale": COST_SCALES, "tab": TABS, "concept": CONCEPTS}


class Reader:
    def __init__(self, top: Fields) -> None:
        self.own_solver: str | None = None
        self._top = top
        self._problems: dict[int, Problem] = {}  # the latest on each array of points, for the next to share
        self._arrays = [array.T for array in top.each("arrays", Fields.array)]
        self._point_sets = [self._points(part) for part in top.each("point_sets", Fields.part)]
        self._segments = [self._segment(part) for part in top.each("segments", Fields.part)]

    def document(self) -> Document:
        top = self._top
        points, options = _entry(self._point_sets, top, "points"), self._options(top)
        pins = tuple(self._pin(part) for part in top.each("pins", Fields.part, 0, changes.MAX_PINS))
        source, auto_lr = _source(top.part("source", {})), top.flag("auto_rate", options.lr is None)
        document = Document(points, options, pins=pins, source=source, auto_lr=auto_lr)
        if not top.has("run"):
            return changes.started(replace(document, points=_split_as_asked(points, options)))
        run, step = self._run(top.part("run"))
        segment, _ = run.locate(step)
        origin = _classifier(top.part("origin"), segment.problem) if top.has("origin") else None
        shown = segment.problem.points
        document = replace(document, points=shown, options=segment.options, run=run, step=step, init=origin)
        options = replace(options, lr=options.lr or segment.options.lr)
        if points is shown and options == segment.options:
            return document
        return changes.revised(document, _split_as_asked(points, options), options)  # the file was edited by hand

    def _points(self, part: Fields) -> Dataset:
        X = self._array(part, "X", "float64", (None, 2))
        y = self._array(part, "y", "uint8", (len(X),))
        held_out = self._array(part, "held_out", "bool", (len(X),)) if part.has("held_out") else None
        classes = part.each("classes", Fields.label, 2, MAX_CLASSES)
        styles = part.each("styles", lambda entries, index: entries.whole(index, below=1000))
        axes = part.each("axes", Fields.text, 2, 2) if part.has("axes") else ["x₁", "x₂"]
        if not (X.min(initial=0) >= -MAX_COORDINATE and X.max(initial=0) <= MAX_COORDINATE):
            part.refuse("X", f"has a coordinate that is not a finite number within ±{MAX_COORDINATE:g}")
        if y.max(initial=0) >= len(classes):
            part.refuse("y", "refers to a class that is not there")
        if styles and not len(styles) == len(set(styles)) == len(classes):
            part.refuse("styles", "needs a different number for each class")
        return Dataset(X, y, tuple(classes), tuple(map(Feature, axes)), tuple(styles), held_out)

    def _array(self, part: Fields, key: str, kind: str, shape: Shape) -> Array:
        array = _entry(self._arrays, part, key)
        return array if array.dtype == kind and has_shape(array, shape) else part.refuse(key, "is the wrong array")

    def _options(self, owner: Fields) -> Options:
        part = owner.part("options", {})
        if part.has("own_solver"):
            self.own_solver = part.text("own_solver")
        for unknown in part.content.keys() - {*SPECS, "own_solver"}:
            part.refuse(unknown, "is not an option")
        return WINDOW_OPTIONS.changed(**{name: value for name, value in part.content.items() if name in SPECS})

    def _segment(self, part: Fields) -> Segment:
        checkpoint()
        points, options = _entry(self._point_sets, part, "points"), self._options(part)
        known = self._problems.get(id(points.X))
        problem = self._problems[id(points.X)] = known.revised(points, options) if known else Problem(points, options)
        options = replace(options, lr=options.lr or learning_rate.suggested_lr(problem, options))
        segment = Segment(problem, options, _classifier(part.part("origin"), problem), byte_limit=RECORD_BYTES)
        if segment.solver.has_lr:
            segment.memory, segment.age = _memory(part, segment, may_be_empty=True), part.whole("age", 0)
        if part.has("record"):
            _restore(segment, part.part("record"))
        problem.release()
        return segment

    def _run(self, part: Fields) -> tuple[Run, int]:
        spans = [
            Span(_entry(self._segments, span, "segment"), span.whole("start"), span.flag("marked"))
            for span in part.each("spans", Fields.part, 1)
        ]
        for span, following in pairwise(spans):
            if following.start <= span.start or span.segment is spans[-1].segment:
                part.refuse("spans", "has segments that do not meet")
            if _kind(span.segment.problem) != _kind(following.segment.problem):
                part.refuse("spans", "has segments of different models")
        run = Run(tuple(spans))
        return run, run.nearest(part.whole("step", below=run.last_step + 1))

    def _pin(self, part: Fields) -> Pin:
        pin = Pin(*self._run(part), part.whole("colour", 0, below=changes.MAX_PINS), part.text("name", ""))
        return replace(
            pin,
            verdict=part.text("verdict", ""),
            departs=part.whole("departs", 0),
            inferred=part.flag("inferred"),
            raced=part.flag("raced"),
        )


def read_display(part: Fields, document: Document) -> Display:
    """A layer, tool or tab that this version lacks is passed over."""
    values: dict[str, Any] = {"limits": Limits.around(document.points.X)}
    if part.has("limits"):
        limits = part.part("limits")
        values["limits"] = Limits(limits.pair("centre"), limits.pair("half", low=_TINY), limits.flag("equal")).panned(
            0, 0
        )
    if part.has("layers"):
        values["layers"] = frozenset(part.each("layers", Fields.text)).intersection(LAYERS)
    for field in fields(Display):
        if isinstance(field.default, bool) and field.name != "presenting":
            values[field.name] = part.flag(field.name, field.default)
    values |= {key: part.text(key) for key, known in _DISPLAY_CHOICES.items() if part.text(key, "") in known}
    values |= {key: part.whole(key) for key in ("chosen_class", "solo") if part.has(key)}
    ranges = {"threshold": (1e-15, 1 - 1e-15), "location": (-1e300, 1e300), "spread": (1e-300, 1e300)}
    values |= {key: part.number(key, low=low, high=high) for key, (low, high) in ranges.items() if part.has(key)}
    session = Session(document, Display())
    session.set_display(**values)  # drops what does not apply to this document
    return session.display


def _entry(table: list[T], part: Fields, key: str) -> T:
    return table[part.whole(key, below=len(table))]


def _kind(problem: Problem) -> object:
    return problem.model, problem.degree


def _split_as_asked(points: Dataset, options: Options) -> Dataset:
    is_split = (points.held_out is not None) == (options.test_fraction > 0)
    return points if is_split else points.split(options.test_fraction, options.seed)


def _source(part: Fields) -> Source:
    source = Source(part.text("title", Source().title), dropped=part.whole("dropped", 0))
    if part.text("shape", "") in SHAPES:
        source.shape, source.count = part.text("shape"), part.whole("count", below=MAX_POINTS + 1)
        source.noise, source.seed = (
            part.number("noise", low=0, high=MAX_NOISE),
            part.whole("seed", below=sys.float_info.max),
        )
    elif part.text("dataset", "") in DATASETS:
        source.dataset = part.text("dataset")
        source.table = table = read_bundled(source.dataset)
        x1, x2, label = part.each("choice", lambda entries, index: entries.whole(index) + 1, 3, 3)
        source.choice = table.choose(x1, x2, label)
    return source


def _basis(part: Fields, degree: int) -> Basis:
    basis = Basis(two(degree), part.pair("centre"), part.pair("scale"))
    if 0 in basis.scale:  # it may be negative: a line placed by hand is in the screen's coordinates
        part.refuse("scale", "is out of range")
    constant = tuple(part.each("constant", lambda entries, index: entries.whole(index, below=len(basis.terms))))
    if not part.has("term_centre"):
        return replace(basis, constant=constant)
    centres, scales = (part.floats(key, (len(basis.terms),)) for key in ("term_centre", "term_scale"))
    if not (scales > 0).all():
        part.refuse("term_scale", "is out of range")
    return replace(basis, term_centre=centres, term_scale=scales, constant=constant)


def _classifier(part: Fields, problem: Problem) -> Classifier:
    return Classifier(problem.model, _basis(part.part("basis"), problem.degree), part.floats("theta", problem.shape))


def _memory(part: Fields, segment: Segment, *, may_be_empty: bool) -> Memory:
    memory = tuple(part.each("memory", lambda entries, index: entries.array(index, "float64")))
    shapes, shape = [array.shape for array in memory], segment.problem.shape
    size = shape[0] * shape[1]
    usual: dict[object, list[Sequence[Shape]]] = {
        "line-search": [[(length,)] for length in range(1, 5)],
        "newton": [[(0,)]],
        "bfgs": [[(size, size)]],
        "lbfgs": [[(size,)] * 2 * pairs for pairs in range(1, 11)],
    }
    fits = shapes in usual.get(segment.options.solver, [[shape] * segment.solver.slots])
    return memory if fits or (may_be_empty and not memory) else part.refuse("memory", "does not suit its solver")


def _restore(segment: Segment, part: Fields) -> None:
    problem, solver = segment.problem, segment.solver
    thetas = part.floats("thetas", (None, *problem.shape))
    first, rows = part.whole("first", 0), len(thetas)
    indices = part.floats("indices", (rows,)).clip(-1, 2**40).astype(int) if part.has("indices") else np.arange(rows)
    if first or rows == 0 or indices[0] or (np.diff(indices) <= 0).any():
        part.refuse("indices", "is out of range")
    costs = part.floats("costs", (indices[-1] + 1,), finite=False)
    effort = part.floats("effort", (rows, 2)) if part.has("effort") else np.zeros((rows, 2))
    if rows == 0:
        part.refuse("thetas", "is empty")
    costs[np.isinf(costs) | (costs < -1e-6)] = np.nan  # worked out again when they are needed
    parts = part.floats("parts", (rows, problem.shape[0]), finite=False) if problem.model.name == "ovr" else None
    memories = None
    if part.has("memories") and solver.slots:
        memories = part.floats("memories", (rows, solver.slots, *problem.shape), finite=False)
    # Another version or processor may scale the same points a little differently.
    saved, basis = _basis(part.part("basis"), problem.degree), solver.basis
    if not all(np.array_equal(getattr(saved, field.name), getattr(basis, field.name)) for field in fields(Basis)):
        thetas = convert(thetas, saved, basis)
    diverged_at = part.whole("diverged_at", below=len(costs)) if part.has("diverged_at") else None
    memory = _memory(part, segment, may_be_empty=not solver.has_lr)
    segment.restore(Record(costs, indices, thetas, effort, parts, memories), memory, diverged_at)
    segment.repeatable = part.flag("repeatable", True)
