"""A chart on which the pointer or the arrows point at something, and a click or Enter uses it."""

from typing import Any

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent

from logreg_gui.ui.charts.canvas import ChartCanvas, ViewType
from logreg_gui.ui.widgets.keys import ARROWS, ENTER, claims


class PickCanvas(ChartCanvas[ViewType]):
    """The choice in hand is the view's `pointed`. A subclass's hooks are called only once something is measured."""

    pointed = Signal()
    arrows = ARROWS

    def choice_at(self, position: QPointF) -> Any:
        """The choice at a pixel, or None."""
        raise NotImplementedError

    def first_choice(self) -> Any:
        """The choice to point at when the keyboard's focus arrives, or None."""

    def next_choice(self, right: int, up: int) -> Any:
        """The choice to which an arrow leads."""
        raise NotImplementedError

    def use(self, choice: Any) -> None:
        raise NotImplementedError

    def show_measured(self, measured: object) -> None:
        self.view.measured, self.view.pointed = measured, None
        self.update()

    def _point_at(self, choice: Any) -> None:
        if choice != self.view.pointed:
            self.view.pointed = choice
            self.setCursor(Qt.CursorShape.ArrowCursor if choice is None else Qt.CursorShape.PointingHandCursor)
            self.update()
            self.pointed.emit()

    def point(self, position: QPointF | None) -> None:
        self._point_at(None if position is None or self.view.measured is None else self.choice_at(position))

    def click(self, position: QPointF) -> None:
        self.point(position)
        self._use_pointed()

    def _use_pointed(self) -> None:
        if self.view.measured is not None and self.view.pointed is not None:
            self.use(self.view.pointed)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut) and self.view.measured is not None:
            self._point_at(self.first_choice() if event.type() == QEvent.Type.FocusIn else None)
        return claims(event, self.arrows) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in self.arrows and self.view.measured is not None:
            self._point_at(self.next_choice(*self.arrows[event.key()]))
        elif event.key() in ENTER:
            self._use_pointed()
        else:
            super().keyPressEvent(event)
