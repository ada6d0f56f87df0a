"""The landscape's picture: it asks a worker for contours, and turns the mouse and the keys into a new start."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent

from logreg_gui.core.analysis.landscape import Landscape, Parameters
from logreg_gui.core.problem import Problem
from logreg_gui.state import changes
from logreg_gui.state.limits import Limits
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.paint import CachedLayer, draw_box, draw_text, faded
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.tabs.landscape.picture import Scenery, draw_ground, draw_run, draw_ticks
from logreg_gui.ui.widgets.basic import Canvas, describe
from logreg_gui.ui.widgets.keys import claims

_FIRST: Parameters = (1, 2)
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_ZOOMS = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}
_REST_MS = {False: 40, True: 400}  # between two pictures, by whether the run is playing
_NEAR = 2.5  # how far a path may stray and still be framed unasked


class LandscapeMap(Canvas):
    """The view is framed once for a subject, and then stays until the user moves it or the goal leaves it."""

    changed = Signal()  # something that the captions tell of

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.parameters, self._is_chosen = _FIRST, False
        self.scenery: Scenery | None = None
        self.pointer: QPointF | None = None
        self.is_zoomed = False
        self.name_width = 0  # taken from the lower edge by the name of that axis
        self._drawn = store.snapshot  # the newest that suits the scenery
        self._stray: float | None = _NEAR  # set while the view waits to be framed
        self._outdated = True
        self._gesture: object | None = None
        self._nudges = object()
        self._ground, self._worker = CachedLayer(), store.worker()
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._refresh)
        self.setObjectName("landscape")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        describe(
            self,
            "Landscape of the cost",
            "J over two parameters; the deeper the colour, the lower. Click or drag to start from there, and scroll "
            "to zoom. From the keyboard, the arrows move the start, and + and − zoom.",
        )

    @property
    def frame(self) -> Frame:
        return Frame.showing(QRectF(self.rect()), self.scenery.limits if self.scenery else Limits())

    @property
    def here(self) -> QPointF | None:
        """The pixel of the θ on screen."""
        classifier = self._drawn.classifier
        return self.frame.point(*self.scenery.landscape.place(classifier)) if self.scenery and classifier else None

    @property
    def has_strayed(self) -> bool:
        here = self.here
        return here is not None and not self.frame.rect.contains(here)

    def choose(self, axis: int, parameter: int) -> None:
        """Choosing what the other axis shows swaps the two."""
        chosen = list(self.parameters)
        chosen[1 - axis] = chosen[axis] if chosen[1 - axis] == parameter else chosen[1 - axis]
        chosen[axis] = parameter
        self.parameters, self._is_chosen = (chosen[0], chosen[1]), True
        self.show_snapshot(self.store.snapshot)

    def fit(self) -> None:
        """Out to the whole path if θ is out of sight, and otherwise back to the start and the goal."""
        self.is_zoomed = self.has_strayed
        self._stray = np.inf if self.is_zoomed else _NEAR
        self._ask(at_once=True)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        document, problem = snapshot.document, snapshot.problem
        if problem is None:
            self._worker.cancel()
            self.scenery, self._stray = None, _NEAR
        else:
            self._settle_parameters(snapshot, problem)
            subject = document.source, problem.model, problem.degree, problem.standardize, self.parameters
            if self.is_new(*subject, slot="subject"):
                self._worker.cancel()
                self._stray, self.is_zoomed, self._outdated = _NEAR, False, True
                self._rest.stop()
            if self.scenery and self.scenery.landscape.fits(problem):
                self._drawn = snapshot
            moved = None if snapshot.optimum and snapshot.optimum.exists else snapshot.result
            if self.is_new(problem, snapshot.optimum, moved, document.init, slot="ground") or self._outdated:
                self._ask()
        stale = [(pin, pin.is_stale(document.points)) for pin in document.pins]
        if self.is_new(snapshot.classifier, document.step, document.init, stale, snapshot.status, slot="run"):
            self.update()
            self.changed.emit()

    def _settle_parameters(self, snapshot: Snapshot, problem: Problem) -> None:
        """Until the user chooses, show θ₀ where the ravine runs along it, as it does for points far from 0."""
        optimum, init, source = snapshot.optimum, snapshot.document.init, snapshot.document.source
        if max(self.parameters) >= problem.shape[0] * problem.shape[1]:
            self.parameters, self._is_chosen = _FIRST, False
        if self._is_chosen:
            return
        if self.is_new(source, slot="source"):
            self.parameters = _FIRST
        if optimum and init and self.is_new(source, problem.standardize, slot="ravine") and not problem.standardize:
            best = optimum.classifier.data_theta[0]
            if min(abs(best[0]), abs(best[0] - init.data_theta[0, 0])) / 20 > np.abs(best[1:]).max() + 0.05:
                self.parameters = (0, 1)

    def _ask(self, *, at_once: bool = False) -> None:
        self._outdated = True
        if at_once:
            self._rest.stop()
        self._refresh()

    def _refresh(self) -> None:
        snapshot, old, parameters, stray = self.store.snapshot, self.scenery, self.parameters, self._stray
        result, size = snapshot.result, (max(self.width(), 1), max(self.height(), 1))
        waits = self._rest.isActive() or self._gesture is not None or not self.isVisible()
        if not self._outdated or waits or result is None or snapshot.optimum is None:
            return
        self._outdated = False
        may_move = not (self.is_zoomed or self.underMouse())

        def survey() -> Scenery:
            known = old.landscape if old else None
            if known and known.has_optimum and known.problem is result.problem and known.parameters == parameters:
                landscape = known
            else:
                landscape = Landscape(result.problem, parameters, result.classifier)
            if old is None or stray or (may_move and _has_lost_sight(old.limits.filling(*size), landscape, snapshot)):
                limits = replace(
                    Limits.around(landscape.sights(result.run, snapshot.document.init, stray or _NEAR)), equal=True
                )
            else:
                limits = old.limits
            shown = limits.filling(*size)
            if old and landscape is known and limits is old.limits and size == old.size:
                return old
            return Scenery(landscape, limits, size, landscape.contours(shown.centre, shown.half))

        self._worker.submit(survey, lambda scenery: self._take(scenery, old, stray), interrupt=False)
        self._rest.start(_REST_MS[snapshot.playing])

    def _take(self, scenery: Scenery, old: Scenery | None, stray: float | None) -> None:
        # Nothing may move under the pointer; and while the tab was hidden, θ may have changed its shape.
        problem = self.store.snapshot.problem
        if self._gesture is not None or problem is None or not scenery.landscape.fits(problem):
            self._outdated = True
            return
        if self.scenery and old and not stray and scenery.limits is old.limits:
            scenery = replace(scenery, limits=self.scenery.limits)  # which the wheel may have changed meanwhile
        self.scenery, self._drawn = scenery, self.store.snapshot
        self._stray = None if stray == self._stray else self._stray
        self.update()
        self.changed.emit()

    def draw(self, painter: QPainter, rect: QRectF, snapshot: Snapshot) -> None:
        scenery, theme, frame, document = self.scenery, self.store.theme, self.frame, self._drawn.document
        if scenery is None or document.problem is None or not scenery.landscape.fits(document.problem):
            text = "Working out the landscape …" if snapshot.result else "Add points of two classes to see J here."
            draw_box(painter, rect, theme.well, radius=0)
            draw_text(painter, rect.center().x(), rect.center().y(), text, theme.font(12), theme.muted, anchor=0.5)
            return
        key = scenery.relief, frame, theme, document.pins, document.pins and document.points

        def paint_ground(layer: QPainter) -> None:
            draw_ground(layer, frame, scenery, document, theme)
            draw_ticks(layer, frame, theme, self.name_width)

        self._ground.draw(painter, rect, (key, self.name_width), paint_ground)
        draw_run(painter, frame, scenery.landscape, self._drawn, theme)
        if self.hasFocus():
            draw_box(painter, rect.adjusted(0.5, 0.5, -0.5, -0.5), faded(theme.card, 0), theme.accent_ink, 0)

    def _start_at(self, position: QPointF, gesture: object) -> None:
        problem = self.store.document.problem
        if self.scenery and problem and self.scenery.landscape.fits(problem):
            x, y = np.clip((position.x(), position.y()), 1, (self.width() - 1, self.height() - 1)).tolist()
            start = self.scenery.landscape.classifier(self.frame.value_at(QPointF(x, y)))
            self.store.edit("new start", lambda document: changes.restarted_from(document, start), gesture)

    def _zoom(self, factor: float, at: QPointF) -> None:
        if self.scenery and self._gesture is None:
            limits = self.scenery.limits.zoomed(factor, self.frame.value_at(at))
            self.scenery, self.is_zoomed = replace(self.scenery, limits=limits, size=(0, 0)), True
            self._ask(at_once=True)
            self.update()
            self.changed.emit()

    def _let_go(self) -> None:
        if self._gesture is not None:
            self._gesture = None
            self.store.player.hold(False)
            self._refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._gesture = object()
            self.store.player.hold(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        if self._gesture is not None:
            self._start_at(event.position(), self._gesture)
        self.changed.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._let_go()

    def hideEvent(self, event: QEvent) -> None:
        self._let_go()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.changed.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(0.85 ** float(np.clip(event.angleDelta().y() / 120, -20, 20)), event.position())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._ask(at_once=True)

    def event(self, event: QEvent) -> bool:
        return claims(event, _ARROWS) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, here = Qt.Key(event.key()), self.here
        if here is not None and key in _ARROWS:
            if not event.isAutoRepeat():
                self._nudges = object()
            self._start_at(here + QPointF(*_ARROWS[key]) * (self.height() / 20), self._nudges)
        elif here is not None and key in _ZOOMS:
            self._zoom(_ZOOMS[key], self.frame.rect.center() if self.has_strayed else here)
        else:
            event.ignore()


def _has_lost_sight(shown: Limits, landscape: Landscape, snapshot: Snapshot) -> bool:
    """Whether the start or the optimum is out of view."""
    start = landscape.place(snapshot.document.init or landscape.problem.optimum.classifier)
    spots = [spot for spot in (start, landscape.star(start)) if spot is not None]
    return bool((np.abs(np.array(spots) - shown.centre) > shown.half).any())
