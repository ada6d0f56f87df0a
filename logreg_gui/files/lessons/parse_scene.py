"""Reads the parts of a page that set things up: its scene, its view, and the moves of Show me."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

import numpy as np

from logreg_gui.core.data.dataset import MAX_CLASSES, Dataset
from logreg_gui.core.data.shapes import MAX_NOISE, SHAPES
from logreg_gui.core.run.options import SPECS, Theta, checked
from logreg_gui.errors import InputError
from logreg_gui.files.lessons.fields import Fields, flag, list_of, name, one_of, real, shown, whole
from logreg_gui.state import edits, scenes
from logreg_gui.state.display import CHARTS, CONCEPTS, COST_SCALES, LAYERS, TABS, TOOLS
from logreg_gui.state.document import Document, Source
from logreg_gui.state.lessons.knobs import KNOBS
from logreg_gui.state.lessons.lesson import Moves, Scene, Values
from logreg_gui.state.limits import Limits, Pair

MAX_POINTS = 5000
MAX_ADDED = 20
MAX_STEPS = 50_000
MAX_PINS = 4
# For each name, a function that reads that dataset, given the names of three columns or of none.
Datasets = Mapping[str, Callable[[tuple[str, ...]], tuple[Dataset, Source]]]

_SOURCES = {"shape": ("count", "noise", "seed", "stretch"), "dataset": ("columns",), "points": ()}
SCENE_KEYS = (*_SOURCES, *sum(_SOURCES.values(), ()), "add", "options", "start", "steps", "select", "pins")
MOVE_KEYS = ("select", "options", "view", "pin", "move", "theta", "slide", "steps")
_OPTION_KEYS = tuple(key for key in SPECS if key != "init")


def _pair(value: object) -> Pair:
    first, second = list_of(real, 2, 2)(value)
    return first, second


def _limits(value: object) -> Limits:
    left, right, bottom, top = list_of(real, 4, 4)(value)
    if not (left < right and bottom < top):
        raise InputError("It must be [left, right, bottom, top], with left below right and bottom below top.")
    half = (right - left) / 2, (top - bottom) / 2
    return Limits((left + half[0], bottom + half[1]), half, max(half) < 1.8 * min(half)).panned(0, 0)


VIEW_KEYS: dict[str, Callable[[Any], Any]] = {
    "layers": lambda value: frozenset(list_of(one_of(LAYERS), 0, len(LAYERS))(value)),
    "tool": one_of(TOOLS),
    "limits": _limits,
    "chart": one_of(CHARTS),
    "cost_scale": one_of(COST_SCALES),
    "log_steps": flag,
    "tab": one_of(TABS),
    "concept": one_of(CONCEPTS),
    "enlarged": flag,
    "solo": lambda value: whole(value, 1, MAX_CLASSES) - 1,
    "threshold": partial(real, low=0.01, high=0.99),
    "location": partial(real, low=-1e6, high=1e6),
    "spread": partial(real, low=1e-6, high=1e6),
}


def read_view(owner: Fields) -> Values:
    fields = owner.table("view", VIEW_KEYS)
    view = {key: fields.need(key, VIEW_KEYS[key]) for key in fields.values}
    return {"concept": None} | view if "tab" in view else view


def read_scene(fields: Fields, before: Scene | None, datasets: Datasets) -> Scene:
    points, source = _read_points(fields, before, datasets)
    points = fields.get("add", partial(_added, points), points)
    options = _read_options(fields.table("options", _OPTION_KEYS))
    if "start" in fields:
        options["init"] = fields.need("start", partial(checked, "init"))
    pins = tuple(map(_read_options, fields.tables("pins", _OPTION_KEYS, MAX_PINS)))
    select = fields.get("select", partial(_point_index, count=len(points)), None)
    return Scene(points, source, options, fields.get("steps", _steps, 0), select, pins)


def read_moves(fields: Fields, count: int) -> Moves:
    slide = fields.table("slide", KNOBS)
    return Moves(
        select=fields.get("select", partial(_point_index, count=count), None),
        options=_read_options(fields.table("options", _OPTION_KEYS)),
        view=read_view(fields),
        pin=fields.get("pin", flag, False),
        move=fields.get("move", _pair, None),
        theta=fields.get("theta", _theta, None),
        slide={key: slide.need(key, partial(real, low=KNOBS[key].low, high=KNOBS[key].high)) for key in slide.values},
        steps=fields.get("steps", _steps, 0),
    )


def _read_points(fields: Fields, before: Scene | None, datasets: Datasets) -> tuple[Dataset, Source]:
    named = [key for key in _SOURCES if key in fields]
    if len(named) > 1:
        fields.refuse(named[1], f"The scene already has {named[0]}. Give only one of them.")
    for kind, keys in _SOURCES.items():
        for key in keys:
            if key in fields and kind not in fields:
                fields.refuse(key, f"It needs {kind} beside it.")
    if "shape" in fields:
        document = scenes.of_shape(
            Document(edits.empty_plane(), scenes.WINDOW_OPTIONS),
            fields.need("shape", one_of(SHAPES)),
            fields.get("count", partial(whole, low=2, high=MAX_POINTS), None),
            fields.get("noise", partial(real, low=0, high=MAX_NOISE), 1.0),
            fields.get("seed", partial(whole, low=0, high=2**31), 0),
        )
        points, source = document.points, document.source
        if stretch := fields.get("stretch", list_of(partial(real, low=1e-9, high=1e9), 2, 2), None):
            return replace(points, X=points.X * stretch), Source(f"{source.title}, stretched")
        return points, source
    if "dataset" in fields:
        read = datasets[fields.need("dataset", one_of(datasets))]
        return fields.get("columns", lambda value: read(list_of(name, 3, 3)(value)), None) or read(())
    if "points" in fields:
        return fields.need("points", _listed), Source("The lesson's points")
    if before is None:
        fields.refuse("shape", "The first scene needs a shape, a dataset or points.")
    assert before is not None
    return before.points, before.source


def _listed(value: object) -> Dataset:
    rows = list_of(_listed_point, 2, MAX_POINTS)(value)
    classes = sorted({label for _, label in rows}, key=lambda label: (isinstance(label, str), label))
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise InputError(f"The points need 2 to {MAX_CLASSES} classes, not {len(classes):,}.")
    return Dataset(np.array([x for x, _ in rows]), np.array([classes.index(y) for _, y in rows]), tuple(classes))


def _added(points: Dataset, value: object) -> Dataset:
    for x, label in list_of(_listed_point, 1, MAX_ADDED)(value):
        points = edits.add(points, np.array([x]), points.names.index(one_of(points.names)(str(label))))
    return points


def _listed_point(value: object) -> tuple[Pair, str | int]:
    if not isinstance(value, list) or len(value) != 3:
        raise InputError(f'Each point must be like [1.5, -2, "A"], not {shown(value)}.')
    return _pair(value[:2]), value[2] if type(value[2]) is int else name(value[2])


def _read_options(fields: Fields) -> Values:
    options = {key: fields.need(key, partial(checked, key)) for key in fields.values}
    if options.get("steps", 0) > MAX_STEPS:
        fields.refuse("steps", f"A lesson's run can have at most {MAX_STEPS:,} steps.")
    return options


def _point_index(value: object, count: int) -> int:
    return whole(value, 1, count) - 1


def _steps(value: object) -> float:
    if isinstance(value, str):
        one_of(["end"])(value)
        return inf
    return whole(value, 0, MAX_STEPS)


def _theta(value: object) -> Theta:
    theta: Theta = checked("init", list(list_of(lambda entry: entry, 1, MAX_CLASSES)(value)))
    return theta
