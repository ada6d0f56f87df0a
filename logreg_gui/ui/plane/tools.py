"""What a drag on the plane does. Each gesture lives from the press to the release, and is one Undo."""

from math import atan2, cos, sin

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.i18n import _
from logreg_gui.state import changes, edits
from logreg_gui.state.limits import Limits
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.paint import distance, draw_box, faded
from logreg_gui.ui.plane.scene import Scene
from logreg_gui.ui.plane.stage import Stage

BRUSH_RADIUS = {"spray": 30.0, "erase": 20.0}
_CLICK_SLACK = 4  # pixels that the pointer may wander in a click
_HANDLE_REACH = 130


def inside(scene: Scene, box: QRectF) -> Ints:
    (left, top), (right, bottom) = scene.frame.value_at(box.topLeft()), scene.frame.value_at(box.bottomRight())
    column = np.flatnonzero((scene.x >= left) & (scene.x <= right))
    heights = scene.y.take(column)
    return column.compress((heights >= bottom) & (heights <= top))


def near(scene: Scene, start: QPointF, end: QPointF, radius: float) -> tuple[Ints, Floats]:
    """The points within `radius` pixels of the stroke from `start` to `end`, with their distances."""
    found = inside(scene, QRectF(start, end).normalized().adjusted(-radius, -radius, radius, radius))
    offsets = scene.pixels(found) - np.array([start.x(), start.y()])
    stroke = np.array([end.x() - start.x(), end.y() - start.y()])
    along = (offsets @ stroke / max(stroke @ stroke, 1e-9)).clip(0, 1)
    distances = np.hypot(*(offsets - along[:, None] * stroke).T)
    return found[distances <= radius], distances[distances <= radius]


def point_under(scene: Scene, at: QPointF, radius: float) -> int | None:
    """In a dense crowd nobody can aim at one point, so there a click adds and a drag pans."""
    found, distances = near(scene, at, at, radius)
    if len(found) == 0 or (len(found) > 5 and len(scene.x) > 1000):
        return None
    return int(found[::-1][distances[::-1].argmin()])


class Gesture:
    def __init__(self, stage: Stage, start: QPointF) -> None:
        self.stage, self.store, self.start, self.position = stage, stage.store, start, start
        self.scene, self.frame = stage.scene, stage.scene.frame  # as they were at the press
        self.dragged = False

    def move(self, position: QPointF) -> None:
        previous, self.position = self.position, position
        self.dragged = self.dragged or distance(position, self.start) > _CLICK_SLACK
        if self.dragged:
            self.drag(previous)

    def drag(self, previous: QPointF) -> None:
        pass

    def dwell(self) -> None:
        """Called many times a second while the button is down."""

    def release(self) -> None:
        pass

    def paint(self, painter: QPainter) -> None:
        pass

    @property
    def shift(self) -> Floats:
        """How far the pointer has gone, in the data's units."""
        moved, frame = self.position - self.start, self.frame
        return np.array([2 * moved.x() * frame.half[0] / frame.width, -2 * moved.y() * frame.half[1] / frame.height])

    def add(self, X: Floats, index: int) -> None:
        fraction = self.store.document.options.test_fraction
        self.store.edit_points(_("adding points"), lambda points: edits.add(points, X, index, fraction), self)


class PanOrAdd(Gesture):
    """A click adds a point of the class `adds`, if there is one; a drag pans."""

    def __init__(self, stage: Stage, start: QPointF, adds: int | None) -> None:
        super().__init__(stage, start)
        self.adds, self.limits = adds, Limits(*self.frame.area, self.store.session.display.limits.equal)

    def drag(self, previous: QPointF) -> None:
        self.store.set_display(limits=self.limits.panned(*(-self.shift).tolist()))

    def release(self) -> None:
        if not self.dragged and self.adds is not None and self.adds < len(self.store.document.points.classes):
            self.add(np.array([self.frame.value_at(self.start)]), self.adds)


class MovePoints(Gesture):
    """A drag moves the point, with the rest of the selection if it is selected. A click selects it."""

    def __init__(self, stage: Stage, start: QPointF, index: int) -> None:
        super().__init__(stage, start)
        selection, points = self.store.session.selection, self.store.document.points
        self.index, self.count = index, len(points)
        self.chosen = selection if index in selection else np.array([index])
        self.origins = points.X[self.chosen]

    def drag(self, previous: QPointF) -> None:
        if len(self.store.document.points) == self.count:  # unless a key has changed the points in mid-drag
            self.store.edit_points(
                _("move"), lambda points: edits.move(points, self.chosen, self.origins + self.shift), self
            )

    def release(self) -> None:
        if not self.dragged and len(self.store.document.points) == self.count:
            was_alone = self.store.session.selection.tolist() == [self.index]
            self.store.select(np.array([self.index])[int(was_alone) :])


class Select(Gesture):
    """A box selects what it holds. A click adds a point to the selection, or takes it out."""

    def drag(self, previous: QPointF) -> None:
        self.store.select(inside(self.stage.scene, self._box))

    def release(self) -> None:
        index = point_under(self.stage.scene, self.start, 8)
        if not self.dragged and index is not None:
            self.store.select(np.setxor1d(self.store.session.selection, [index]))

    @property
    def _box(self) -> QRectF:
        return QRectF(self.start, self.position).normalized()

    def paint(self, painter: QPainter) -> None:
        accent = self.store.theme.accent_ink
        draw_box(painter, self._box, faded(accent, 0.1), accent, radius=2)


class Spray(Gesture):
    def __init__(self, stage: Stage, start: QPointF, index: int) -> None:
        super().__init__(stage, start)
        self.index, self.random, self.sprayed_at = index, np.random.default_rng(len(self.scene.x)), start
        self._puff(5)

    def drag(self, previous: QPointF) -> None:
        if distance(self.position, self.sprayed_at) > 14:
            self._puff(2)

    def dwell(self) -> None:
        self._puff(1)

    def _puff(self, count: int) -> None:
        self.sprayed_at = self.position
        offsets = self.random.normal(0, BRUSH_RADIUS["spray"] / 2 * self.store.theme.scale, (count, 2))
        if self.index < len(self.store.document.points.classes):
            self.add(np.array([self.frame.value_at(self.position + QPointF(*o)) for o in offsets.tolist()]), self.index)


class Erase(Gesture):
    def __init__(self, stage: Stage, start: QPointF) -> None:
        super().__init__(stage, start)
        self.dragged = True
        self.drag(start)

    def drag(self, previous: QPointF) -> None:
        radius = BRUSH_RADIUS["erase"] * self.store.theme.scale
        found = near(self.stage.scene, previous, self.position, radius)[0]
        if len(found):
            self.store.edit_points(_("erase"), lambda points: edits.remove(points, found), self)


def _half_in_pixels(frame: Frame) -> Floats:
    return np.array([1, frame.width / 2, -frame.height / 2])


def _pixel_theta(scene: Scene, classifier: Classifier) -> Floats:
    """A linear classifier's scores in the middle of the frame, and their rise for a pixel rightwards and downwards."""
    plane = scene.score_map(classifier).plane
    assert plane is not None
    return plane / _half_in_pixels(scene.frame)


def line_handles(scene: Scene, classifier: Classifier) -> tuple[QPointF, list[QPointF]]:
    """The pivot, and the two handles that turn the line about it. With θ = 0 there is no line to turn."""
    theta = classifier.model.class_scores(_pixel_theta(scene, classifier))
    middle, (offset, across, down) = scene.frame.rect.center(), (theta[1] - theta[0]).tolist()
    size = float(np.hypot(across, down))
    if not 0 < size < np.inf:
        return middle, []
    if len(theta) > 2:
        return middle, [middle + QPointF(side * _HANDLE_REACH, 0) for side in (-1, 1)]
    pivot = middle - QPointF(across / size, down / size) * min(max(offset / size, -1e5), 1e5)
    return pivot, [pivot + QPointF(-down / size, across / size) * (side * _HANDLE_REACH) for side in (-1, 1)]


class MoveLine(Gesture):
    """A handle turns the boundary and anywhere else slides it, keeping its steepness. From θ = 0 it draws one."""

    def __init__(self, stage: Stage, start: QPointF, classifier: Classifier) -> None:
        super().__init__(stage, start)
        self.classifier, self.theta = classifier, _pixel_theta(self.scene, classifier)
        self.pivot, self.handles = line_handles(self.scene, self.scene.snapshot.deciding(classifier))
        self.turning = any(distance(handle, start) < 18 for handle in self.handles)
        self.marked = True
        self.store.player.hold(True)

    def drag(self, previous: QPointF) -> None:
        problem = self.store.document.problem
        if problem and (problem.model, problem.terms) == (self.classifier.model, self.classifier.basis.terms):
            plane = self._moved_theta() * _half_in_pixels(self.frame)
            classifier = self.scene.projection.classifier_of(self.classifier, plane, self.frame.area)
            marked, self.marked = self.marked, False
            self.store.edit(_("moving the line"), lambda now: changes.placed(now, classifier, marked=marked), self)

    def release(self) -> None:
        self.store.player.hold(False)

    def _moved_theta(self) -> Floats:
        theta, middle = self.theta.copy(), self.frame.rect.center()
        start, now, pivot = (np.array((p - middle).toTuple()) for p in (self.start, self.position, self.pivot))
        if not self.handles:
            normal = (now - start)[::-1] * np.array([1, -1])
            theta[0, 1:] = normal / (40 * max(float(np.hypot(*normal)), 1e-9))
            theta[0, 0] = -theta[0, 1:] @ start
        elif self.turning:
            angle = atan2(*(now - pivot)[::-1]) - atan2(*(start - pivot)[::-1])
            theta[:, 1:] = theta[:, 1:] @ np.array([[cos(angle), sin(angle)], [-sin(angle), cos(angle)]])
            theta[:, 0] += (self.theta[:, 1:] - theta[:, 1:]) @ pivot
        else:
            theta[:, 0] -= theta[:, 1:] @ (now - start)
        return theta
