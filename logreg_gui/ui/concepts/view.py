"""What the concept views share: a caption, a picture with the points on it, and lines of live numbers."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter

from logreg_gui.core.arrays import Bools, Floats, Ints
from logreg_gui.state.display import CONCEPTS
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.state.subject import Subject
from logreg_gui.text.numbers import number, steady
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.markers import (
    class_look,
    draw_marker,
    draw_markers,
    selection_look,
    stand_in_look,
)
from logreg_gui.ui.drawing.math_text import draw_math, fitting_size
from logreg_gui.ui.drawing.paint import CachedLayer, clipped, draw_box, draw_lines, faded, pen
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.theme import Theme
from logreg_gui.ui.widgets.basic import Canvas, describe

NO_FIT = "There is no model to show yet. Click on the plane to add points of two classes, or choose some data."
HALVES = [(0.0, "0"), (0.5, "0.5"), (1.0, "1")]
_WRAPPED = int(Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignHCenter)
_REACH = 12  # how near to a point a click has to be, in pixels


def draw_invitation(painter: QPainter, rect: QRectF, theme: Theme, text: str = NO_FIT) -> None:
    painter.setFont(theme.font(13))
    painter.setPen(QColor(theme.muted))
    painter.drawText(rect.adjusted(30, 0, -30, 0), _WRAPPED | int(Qt.AlignmentFlag.AlignVCenter), text)


@lru_cache(8)
def _scaled(theme: Theme, scale: float) -> Theme:
    return replace(theme, scale=scale)


def score_reach(subject: Subject, least: float, most: float = 20) -> float:
    """How far an axis of scores goes each way. It grows smoothly with them, but never squeezes the curve flat."""
    return min(max(1.06 * float(np.abs(subject.z).max()), least), most)


def beyond(count: int, where: str) -> str:
    return f"{count:,} {'point lies' if count == 1 else 'points lie'} beyond {where}." if count else ""


def chance(value: float) -> str:
    """A probability, which is not rounded to 1 while a few more digits would tell it apart."""
    return number(value, 6) if 0.999 < value < 1 else steady(value)


class ConceptView(Canvas):
    """A subclass gives `formulas` and `picture`, and puts the points into the picture with `draw_points`."""

    name: str
    tip = "Click a point to follow it. Up and Down go through the points."

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.subject: Subject | None = None
        self.spots: list[tuple[Ints, Floats]] = []  # the points as last drawn: their indices and their pixels
        self._caption_layer = CachedLayer()
        self.setObjectName(self.name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        describe(self, CONCEPTS[self.name], self.tip)

    @property
    def theme(self) -> Theme:
        """In a large panel the type and the markers grow too."""
        theme = self.store.theme
        room = min(self.width() / 560, self.height() / 480)
        return _scaled(theme, round(min(max(theme.scale, min(room, 1.3)), max(1.0, 1.45 * room)), 1))

    def formulas(self, subject: Subject) -> list[str]:
        """The lines under the picture, as `draw_math` reads them."""
        raise NotImplementedError

    def picture(self, painter: QPainter, rect: QRectF, subject: Subject, theme: Theme) -> None:
        raise NotImplementedError

    def remark(self, subject: Subject) -> str:
        """What else has to be said for the picture to be true."""
        return ""

    def about_classes(self, subject: Subject) -> str:
        name = subject.name()
        if subject.model.name == "binary":
            return f"y = 1 is the class “{name}”, and y = 0 is “{subject.name(0)}”."
        if subject.model.name == "ovr":
            return f"The classifier of “{name}” (y = 1) against the rest."
        return f"“{name}” (y = 1) against the rest: h is its probability, z its log-odds."

    def caption(self, subject: Subject) -> str:
        sample = subject.sample
        parts = (
            self.about_classes(subject),
            f"A sample of {len(sample.indices):,} of the {len(subject.points):,} points." * sample.is_partial,
            self.remark(subject),
            "Click a point to follow it." * (not subject.is_selected),
        )
        return " ".join(filter(None, parts))

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if self.is_new(snapshot.document, snapshot.display, snapshot.selected, snapshot.optimum):
            self.subject = Subject.of(snapshot, self.subject)
            self.follow(self.subject)
            self.update()

    def follow(self, subject: Subject | None) -> None:
        """Called with each new subject, before it is drawn."""

    def draw(self, painter: QPainter, rect: QRectF, snapshot: Snapshot) -> None:
        subject, theme, self.spots = self.subject, self.theme, []
        if subject is None:
            draw_invitation(painter, rect, theme)
            return
        if self.hasFocus():
            draw_box(painter, rect.adjusted(0.5, 0.5, -0.5, -0.5), theme.card, theme.edge)
        rect = self.free_part(rect)
        lines, pitch = self.formulas(subject), 24 * theme.scale
        bottom = rect.bottom() - self._draw_caption(painter, rect, self.caption(subject), theme) - pitch * len(lines)
        for place, line in enumerate(lines):
            size = fitting_size(line, theme, 14 if place else 16, rect.width() - 8)
            draw_math(painter, rect.center().x(), bottom + (place + 0.45) * pitch, line, theme, size, anchor=0.5)
        self.setAccessibleDescription("; ".join(lines).replace("**", ""))
        top = rect.top() + 8 * theme.scale
        self.picture(painter, QRectF(rect.left(), top, rect.width() - 4, max(bottom - top - 6, 60)), subject, theme)

    def free_part(self, rect: QRectF) -> QRectF:
        """What a view's own controls leave."""
        return rect

    def _draw_caption(self, painter: QPainter, rect: QRectF, text: str, theme: Theme) -> float:
        """Returns its height, which is that of two lines at least, so that the picture seldom has to move."""
        font = theme.font(11)
        metrics = QFontMetricsF(font)
        height = round(max(metrics.boundingRect(rect, _WRAPPED, text).height(), 2 * metrics.height()) + 3)
        box = QRectF(rect.left(), rect.bottom() - height, rect.width(), height)

        def paint(painter: QPainter) -> None:
            painter.setFont(font)
            painter.setPen(QColor(theme.muted))
            painter.drawText(box, _WRAPPED | int(Qt.AlignmentFlag.AlignVCenter), text)

        self._caption_layer.draw(painter, box, (text, theme), paint)
        return height

    def draw_points(
        self, painter: QPainter, subject: Subject, pixels: Floats, shown: Bools | None = None, size: float = 9.5
    ) -> None:
        """The subject's points at these pixels, with a ring on the followed one."""
        theme, styles = self.theme, subject.points.styles
        shown = np.ones(len(pixels), bool) if shown is None else shown
        looks = [class_look(theme, style, size=size) for style in styles]
        if subject.points.held_out is not None:
            looks += [class_look(theme, style, hollow=True, size=size) for style in styles]
        kinds = subject.points.y[subject.indices] + subject.held_out * len(styles)
        screen = Frame.between(QRectF(self.rect()), (0, self.width()), (0, self.height()))
        draw_markers(painter, screen, pixels[shown, 0], self.height() - pixels[shown, 1], kinds[shown], looks)
        self.spots.append((subject.indices[shown], pixels[shown]))
        if shown[-1]:
            at = QPointF(*pixels[-1])
            draw_marker(painter, at, looks[kinds[-1]])
            self.draw_ring(painter, subject, at)

    def draw_ring(self, painter: QPainter, subject: Subject, at: QPointF) -> None:
        """The plane's ring for a selected point, and a quieter one for a stand-in."""
        theme = self.theme
        draw_marker(painter, at, selection_look(theme) if subject.is_selected else stand_in_look(theme))

    def plot_points(
        self, painter: QPainter, frame: Frame, subject: Subject, x: Floats, y: Floats, shown: Bools | None = None
    ) -> None:
        """The points in a chart. One that is off its scale waits at the edge."""
        pixels = frame.pixels(x.clip(*frame.span(0)), y.clip(*frame.span(1)))
        if shown is None or shown[-1]:
            at = QPointF(*pixels[-1])
            painter.setPen(pen(faded(self.theme.accent_ink if subject.is_selected else self.theme.muted, 0.55), 1, 3))
            painter.drawLines(
                [QLineF(at.x(), frame.bottom, at.x(), at.y()), QLineF(frame.left, at.y(), at.x(), at.y())]
            )
        self.draw_points(painter, subject, pixels, shown, 9.5 if frame.width > 200 else 8)

    def point_at(self, position: QPointF) -> int | None:
        if not self.spots:
            return None
        indices, pixels = (np.concatenate(parts) for parts in zip(*self.spots, strict=True))
        distances = np.hypot(*(pixels - np.array([position.x(), position.y()])).T)
        return int(indices[distances.argmin()]) if distances.min(initial=np.inf) <= _REACH * self.theme.scale else None

    def select_at(self, position: QPointF) -> None:
        """A click beside every point selects nothing."""
        found = self.point_at(position)
        if found is None:
            self.store.select()
        elif found < len(self.store.document.points):
            self.store.select(np.array([found]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.select_at(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self.point_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key()))
        if move is None or self.subject is None:
            super().keyPressEvent(event)
            return
        indices = self.subject.indices
        order = indices[np.lexsort((indices, self.subject.z))]
        place = int(np.flatnonzero(order == self.subject.followed)[0]) + move
        self.store.select(order[[min(max(place, 0), len(order) - 1)]])


def draw_curve(
    painter: QPainter, frame: Frame, x: Floats, y: Floats, colour: str, width: float, dash: float = 0
) -> None:
    with clipped(painter, frame.rect.adjusted(-2, -2, 2, 2)):
        draw_lines(painter, [frame.pixels(x, y)], pen(colour, width, dash))


def split(rect: QRectF, share: float) -> tuple[QRectF, QRectF]:
    """An upper part with this share of the height, and the rest."""
    cut = share * rect.height()
    return rect.adjusted(0, 0, 0, cut - rect.height()), rect.adjusted(0, cut, 0, 0)


def side_colours(subject: Subject, theme: Theme) -> tuple[str, str]:
    """For y = 0 and for y = 1. Several classes together are grey."""
    code = subject.sides.code
    rest = theme.class_colour(subject.style(1 - code)) if subject.model.classes == 2 else theme.muted
    return rest, theme.class_colour(subject.style(code))
