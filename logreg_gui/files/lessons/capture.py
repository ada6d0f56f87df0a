"""Describes what is on screen with the keys of a lesson's page."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logreg_gui.core.data.dataset import Dataset, Feature, unnamed_features
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.run.options import Options
from logreg_gui.errors import InputError
from logreg_gui.files.lessons.parse import parse_lesson
from logreg_gui.files.lessons.schema import MAX_PINS, MAX_POINTS, MAX_STEPS, VIEW
from logreg_gui.i18n import _
from logreg_gui.state.display import Display
from logreg_gui.state.document import Document
from logreg_gui.state.lessons.lesson import KeyValues, Lesson
from logreg_gui.state.lessons.staging import staged
from logreg_gui.state.limits import Limits
from logreg_gui.state.scenes import WINDOW_OPTIONS
from logreg_gui.state.snapshot import Snapshot


def captured(snapshot: Snapshot) -> KeyValues:
    """A page's `scene` and `view`. Each way to write them is tried, shortest first, until one gives this picture."""
    document = snapshot.document
    if document.result is None:
        raise InputError(_("A page needs points of two classes. Put some on the plane first."))
    if len(document.points) > MAX_POINTS:
        message = _("A page holds at most {most:,} points, and there are {count:,}. Save a project instead.")
        raise InputError(message.format(most=MAX_POINTS, count=len(document.points)))
    scene = _points(document) | {"options": _options(document.options)}
    if snapshot.selected is not None:
        scene["select"] = snapshot.selected + 1
    run = _replay(document, scene) or _start(document.result.classifier)
    if pins := _pins(document, run):
        run["pins"] = pins
    page = {"scene": scene | run, "view": _view(snapshot.display, document.points)}
    staged(_lesson(page), 0)  # to refuse what could not be opened again
    return page


def _lesson(page: KeyValues) -> Lesson:
    return parse_lesson({"title": "-", "page": [{"title": "-"} | page]})


def _points(document: Document) -> KeyValues:
    points = document.points
    extras: KeyValues = {} if points.weights is None else {"weights": points.weights.tolist()}
    drawn = points.split(document.options.test_fraction, document.options.seed).held_out
    if points.held_out is not None and (drawn is None or not np.array_equal(drawn, points.held_out)):
        extras["held_out"] = (np.flatnonzero(points.held_out) + 1).tolist()
    for keys in _by_name(document):
        try:
            scene = _lesson({"scene": keys}).pages[0].scene
        except InputError:
            continue
        if scene is not None and _are_alike(scene.points, points):
            return keys | extras
    return _rows(points) | extras


def _by_name(document: Document) -> Iterator[KeyValues]:
    source = document.source
    if source.shape is not None:
        yield {"shape": source.shape, "count": source.count, "noise": source.noise, "seed": source.seed}
    if source.dataset is not None:
        yield {"dataset": source.dataset}
        label = source.table.columns[source.choice.labels[0]].name
        yield {"dataset": source.dataset, "features": "all", "label": label}
        yield {"dataset": source.dataset, "features": list(document.points.feature_names), "label": label}


def _are_alike(one: Dataset, other: Dataset) -> bool:
    has_same_names = (one.names, one.features, one.styles) == (other.names, other.features, other.styles)
    return has_same_names and np.array_equal(one.X, other.X) and np.array_equal(one.y, other.y)


def _rows(points: Dataset) -> KeyValues:
    keys: KeyValues = {"classes": list(points.names)}
    if points.styles != tuple(range(len(points.classes))):
        keys["colours"] = [style + 1 for style in points.styles]
    if points.features != unnamed_features(len(points.features)):
        keys["features"] = [_feature(feature) for feature in points.features]
    rows = zip(points.X.tolist(), points.y.tolist(), strict=True)
    return keys | {"points": [[*_cells(row, points), points.names[code]] for row, code in rows]}


def _feature(feature: Feature) -> str | KeyValues:
    if feature.kind == "category":
        return {"name": feature.name, "levels": list(feature.levels)}
    return {"name": feature.name, "date": True} if feature.kind == "date" else feature.name


def _cells(row: list[float], points: Dataset) -> list[float | str]:
    pairs = zip(row, points.features, strict=True)
    return [feature.level_name(value) if feature.kind == "category" else value for value, feature in pairs]


def _options(options: Options) -> KeyValues:
    """Someone's own solver is code, which a lesson never holds."""
    values = options.differences(WINDOW_OPTIONS) | {"standardize": options.standardize}
    if "steps" in values:
        values["steps"] = min(values["steps"], MAX_STEPS)
    kept = {name: value for name, value in values.items() if name != "init" and not callable(value)}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in kept.items()}


def _start(classifier: Classifier) -> KeyValues:
    theta = classifier.data_theta
    return {"start": (theta[0] if len(theta) == 1 else theta).tolist()} if theta.any() else {}


def _replay(document: Document, scene: KeyValues) -> KeyValues | None:
    """The run from its start, with its curve and its trail, unless something was changed on the way."""
    if document.run is None or document.result is None or not 0 < document.step <= MAX_STEPS:
        return None
    keys = _start(document.run.classifier(document.run.first_step)) | {"steps": document.step}
    try:
        again = staged(_lesson({"scene": scene | keys}), 0).document.result
    except InputError:
        return None
    theta = document.result.theta
    is_same = again is not None and np.allclose(again.theta, theta, rtol=0, atol=1e-6 * np.abs(theta).max())
    return keys if is_same else None


def _pins(document: Document, run: KeyValues) -> list[KeyValues]:
    """A lesson's pin is a run on the same points from the same start, with other options."""
    pins, own = [], _options(document.options)
    for pin in document.pins:
        is_plain = pin.verdict is None and len(pin.run.spans) == 1 and not pin.is_stale(document.points)
        if is_plain and _start(pin.run.classifier(0)).get("start") == run.get("start"):
            usual = {name: getattr(WINDOW_OPTIONS, name) for name in own}
            options = usual | _options(pin.result.options)
            if pin.result.status == "running":
                options["steps"] = min(pin.step, MAX_STEPS)
            differences = {name: value for name, value in options.items() if value != own.get(name)}
            if not any(value is None or value == () for value in differences.values()):
                pins.append(differences)
    return pins[:MAX_PINS]


def _view(display: Display, points: Dataset) -> KeyValues:
    usual = Display(Limits.around(points.X))
    names = {name for name in VIEW.keys if getattr(display, name) != getattr(usual, name)}
    if "axes" in names:
        names |= {"plane", "limits"}
    if "concept" in names:
        names.discard("tab")
    return {name: _written(name, getattr(display, name), points) for name in VIEW.keys if name in names}


def _written(name: str, value: Any, points: Dataset) -> Any:
    if isinstance(value, Limits):
        return [middle + side * half for middle, half in zip(value.centre, value.half, strict=True) for side in (-1, 1)]
    if name in ("solo", "chosen_class"):
        return value + 1
    if name == "axes":
        return [axis + 1 for axis in value]
    if name == "probe":
        return _cells(list(value), points)
    return sorted(value) if isinstance(value, frozenset) else value
