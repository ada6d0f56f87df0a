"""The points, kept as an image. Adding or moving a few of them repaints only the patch that they touch."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.markers import SMOOTH_UP_TO, Look, class_look, draw_markers
from logreg_gui.ui.drawing.paint import CachedLayer, is_raster
from logreg_gui.ui.plane.scene import Scene
from logreg_gui.ui.theme import Theme

_MOST_PATCHED = 200


class PointsLayer:
    def __init__(self) -> None:
        self._layer = CachedLayer()
        self._drawn: tuple[Dataset, object] | None = None
        self.crowd = 0  # about how many points are in view

    def paint(self, painter: QPainter, scene: Scene) -> None:
        frame, points, theme, solo = scene.frame, scene.snapshot.points, scene.theme, scene.snapshot.display.solo
        setting = (frame, theme, solo, points.styles)

        def paint(painter: QPainter, part: Frame = frame, crowd: int = 0) -> int:
            kinds = points.y
            if points.held_out is not None:
                kinds = kinds + points.held_out.view(np.uint8) * np.uint8(len(points.styles))
            return draw_markers(painter, part, scene.x, scene.y, kinds, _looks(points, theme, solo), crowd)

        def paint_all(painter: QPainter) -> None:
            self.crowd = paint(painter)

        before, self._drawn = self._drawn, (points, setting)
        if (
            before
            and before[0] is not points
            and before[1] == setting
            and self.crowd > SMOOTH_UP_TO
            and is_raster(painter)
        ):
            area = _changed_area(before[0], points, frame, 8 * theme.scale)
            if area is not None:
                self._layer.patch(self._drawn, area, lambda own, area: paint(own, frame.part(area), self.crowd))
        self._layer.draw(painter, frame.rect, self._drawn, paint_all)


def _looks(points: Dataset, theme: Theme, solo: int | None) -> list[Look]:
    """One for each class, then a hollow one for each. Beside a classifier shown alone, "the rest" are grey."""
    grey = replace(theme, classes=(theme.faint,))
    return [
        class_look(theme if solo in (None, index) else grey, style, hollow=hollow)
        for hollow in (False, True)[: 1 + (points.held_out is not None)]
        for index, style in enumerate(points.styles)
    ]


def _changed_area(old: Dataset, new: Dataset, frame: Frame, margin: float) -> QRectF | None:
    """Where the picture differs, or None if that is not a matter of a few points."""
    count = len(old)
    if not count <= len(new) <= count + _MOST_PATCHED or (old.held_out is None) != (new.held_out is None):
        return None
    differs = (old.X[:, 0] != new.X[:count, 0]) | (old.X[:, 1] != new.X[:count, 1]) | (old.y != new.y[:count])
    if old.held_out is not None and new.held_out is not None:
        differs |= old.held_out != new.held_out[:count]
    changed = np.flatnonzero(differs)
    if len(changed) > _MOST_PATCHED:
        return None
    touched = np.concatenate([old.X[changed], new.X[changed], new.X[count:]])
    if len(touched) == 0:
        return QRectF()
    pixels = frame.pixels(touched[:, 0], touched[:, 1])
    (left, top), (right, bottom) = (pixels.min(axis=0) - margin).tolist(), (pixels.max(axis=0) + margin).tolist()
    return QRectF(left, top, right - left, bottom - top).intersected(frame.rect)
