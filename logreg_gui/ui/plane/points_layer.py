"""The points, kept as an image. Adding or moving a few of them repaints only the patch that they touch."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.analysis.projection.heaps import heap_up, nested, widths
from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.lazy import remembered
from logreg_gui.state.edits import weights_of
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.markers import SMOOTH_UP_TO, Look, class_look, draw_markers, in_view, shape_area
from logreg_gui.ui.drawing.paint import CachedLayer, is_raster
from logreg_gui.ui.plane.scene import Scene

_MOST_PATCHED = 200
_FINE = 64  # two points are in one place if they are within one part in this many of a pixel


class PointsLayer:
    def __init__(self) -> None:
        self._image = CachedLayer()
        self._drawn: Scene | None = None
        self._can_patch = False
        self.crowd = 0  # about how many markers are in view

    def paint(self, painter: QPainter, scene: Scene) -> None:
        before, self._drawn = self._drawn, scene
        key, frame = (scene.placement, _setting(scene)), scene.frame
        if self._can_patch and before and before.placement is not scene.placement and _setting(before) == key[1]:
            area = _changed_area(before, scene) if is_raster(painter) else None
            if area is not None:
                self._image.patch(key, area, lambda own, area: _draw_part(own, scene, frame.part(area), self.crowd))
        self._image.draw(painter, frame.rect, key, lambda own: self._draw(own, scene))

    def _draw(self, painter: QPainter, scene: Scene) -> None:
        if has_heaps := _has_heaps(scene):
            points, kinds, sizes = _heaps(scene)
            self.crowd = _draw_sized(painter, scene, scene.frame, points, kinds, sizes, len(points))
        else:
            self.crowd = _draw_part(painter, scene, scene.frame)
        self._can_patch = not has_heaps and self.crowd > SMOOTH_UP_TO and scene.slice is not None


def _setting(scene: Scene) -> tuple[object, ...]:
    return scene.ground, scene.theme, scene.snapshot.display.solo, scene.snapshot.points.styles


def _kinds(scene: Scene) -> Ints:
    """Each point's place in `_looks`."""
    points, classes = scene.snapshot.points, scene.placement.classes
    return classes if points.training is None else classes + (~points.training).view(np.uint8) * len(points.styles)


def _looks(scene: Scene) -> list[Look]:
    """One for each class, then a hollow one for each. Beside a classifier shown alone, "the rest" are grey."""
    points, solo, theme = scene.snapshot.points, scene.snapshot.display.solo, scene.theme
    grey = theme if solo is None else replace(theme, classes=(theme.faint,))
    return [
        class_look(theme if index == solo else grey, style, hollow=hollow)
        for hollow in ((False,) if points.training is None else (False, True))
        for index, style in enumerate(points.styles)
    ]


def _draw_part(painter: QPainter, scene: Scene, frame: Frame, crowd: int = 0) -> int:
    """A marker for each point in a part of the scene's frame. Returns how many that is."""
    x, y, weights = scene.placement.x, scene.placement.y, scene.snapshot.points.weights
    if weights is None:
        return draw_markers(painter, frame, x, y, _kinds(scene), _looks(scene), crowd)
    seen = np.flatnonzero(in_view(frame, x, y))
    sizes = widths(np.append(weights[seen], _heaviest(scene)))[:-1]
    return _draw_sized(painter, scene, frame, seen, _kinds(scene)[seen], sizes, crowd or len(seen))


@remembered
def _heaviest(scene: Scene) -> float:
    """The largest weight in view, to which the sizes of all markers are scaled."""
    if (weights := scene.snapshot.points.weights) is None:
        return 1.0
    return float(weights.max(initial=0, where=in_view(scene.frame, scene.placement.x, scene.placement.y)))


def _has_heaps(scene: Scene) -> bool:
    """Whether points share a place."""
    x, y, frame = scene.placement.x, scene.placement.y, scene.frame
    every = len(x) // SMOOTH_UP_TO + 1
    sample = np.sort(_places(frame, x[::every], y[::every], _FINE)[in_view(frame, x[::every], y[::every])])
    # In a crowd that hardly repeats itself, the shuffled order already gives each class its share of the ink.
    return bool(np.count_nonzero(np.diff(sample) == 0) > (0 if every == 1 else 0.2 * len(sample)))


def _heaps(scene: Scene) -> tuple[Ints, Ints, Floats]:
    """A point, a kind and a width for each marker of the heaps."""
    x, y, weights, frame = scene.placement.x, scene.placement.y, scene.snapshot.points.weights, scene.frame
    seen = np.flatnonzero(in_view(frame, x, y))
    kinds, weights = _kinds(scene)[seen], None if weights is None else np.maximum(weights[seen], 1e-300)
    members, totals = heap_up(_places(frame, x[seen], y[seen], _FINE if len(x) < SMOOTH_UP_TO else 1), kinds, weights)
    heaps, kinds, sizes = nested(totals, np.array([shape_area(look.shape) for look in _looks(scene)]))
    return seen[members[heaps]], kinds, sizes


def _places(frame: Frame, x: Floats, y: Floats, parts: int) -> Ints:
    """A number for each part of a pixel, in and just around the frame."""
    across, down = ((frame.pixels(x, y) - (frame.left - 12, frame.top - 12)) * parts).astype(np.intp).T
    places: Ints = down * (parts * (round(frame.width) + 24)) + across
    return places


def _draw_sized(
    painter: QPainter, scene: Scene, frame: Frame, points: Ints, kinds: Ints, sizes: Floats, crowd: int
) -> int:
    """The largest first, so that none hides a smaller one. Sizes come in steps, as each needs its own sprites."""
    steps = 8 if crowd <= SMOOTH_UP_TO else 2
    levels, looks = np.round(steps * np.log2(np.maximum(sizes, 0.2, dtype=np.float32))).astype(np.int8), _looks(scene)
    order = np.argsort(-levels, kind="stable")
    for own in np.split(order, 1 + np.flatnonzero(np.diff(levels[order]))) if len(order) else ():
        factor, chosen = 2 ** (int(levels[own[0]]) / steps), points[own]
        resized = [look.resized(factor) if factor < 1 else replace(look, size=look.size * factor) for look in looks]
        x, y = scene.placement.x[chosen], scene.placement.y[chosen]
        draw_markers(painter, frame, x, y, kinds[own].astype(np.uint8), resized, crowd)
    return len(points)


def _changed_area(before: Scene, scene: Scene) -> QRectF | None:
    """Where the picture differs, or None if that is not a matter of a few points."""
    old, new, count = before.placement, scene.placement, len(before.placement.x)
    if not count <= len(new.x) <= count + _MOST_PATCHED or _heaviest(before) != _heaviest(scene):
        return None
    differs = (old.x != new.x[:count]) | (old.y != new.y[:count]) | (_kinds(before) != _kinds(scene)[:count])
    if before.snapshot.points.weights is not None or scene.snapshot.points.weights is not None:
        differs |= weights_of(before.snapshot.points) != weights_of(scene.snapshot.points)[:count]
    changed = np.flatnonzero(differs)
    if len(changed) > _MOST_PATCHED:
        return None
    pixels = np.vstack([before.pixels(changed), scene.pixels(np.append(changed, np.arange(count, len(new.x))))])
    if len(pixels) == 0:
        return QRectF()
    margin = 10 * scene.theme.scale
    (left, top), (right, bottom) = (pixels.min(axis=0) - margin).tolist(), (pixels.max(axis=0) + margin).tolist()
    return QRectF(left, top, right - left, bottom - top).intersected(scene.frame.rect)
