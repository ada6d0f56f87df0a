"""The confusion matrix, with accuracy, precision and recall beside it. A cell selects its points on the plane."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter

from logreg_gui.core.analysis.metrics import Assessment, Confusion, mean_of_known
from logreg_gui.core.arrays import Ints
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import counted, percent
from logreg_gui.ui.drawing.markers import class_look, draw_marker
from logreg_gui.ui.drawing.paint import draw_text, elided, mixed, pen, text_width
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.tabs.metrics.view import SETS, AssessmentView
from logreg_gui.ui.widgets.basic import describe
from logreg_gui.ui.widgets.keys import claims

Place = tuple[int, int]  # the actual class, and the predicted one
_MOVES = {Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0), Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1)}
_BINARY_CELLS = (("true negative", "false positive"), ("false negative", "true positive"))


def share_text(share: float | None) -> str:
    return "–" if share is None else percent(share)


def headline(confusion: Confusion, is_binary: bool) -> list[float | None]:
    """Accuracy, precision and recall. The last two are the second class's, or the mean over the classes."""
    by_class = confusion.precisions, confusion.recalls
    return [confusion.accuracy, *(shares[1] if is_binary else mean_of_known(shares) for shares in by_class)]


class ConfusionView(AssessmentView):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.setObjectName("confusion")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        about = (
            "Rows are the actual classes, and columns the predicted ones.\n"
            "Precision: of the points predicted as a class, the share that are.\n"
            "Recall: of a class's points, the share that are predicted so."
        )
        describe(self, "Confusion matrix", about)
        self._grid = QRectF()
        self._pointed: Place | None = None
        self._chosen: tuple[Ints, int, Place] | None = None  # a selection, and the set and cell that made it

    def cell_rect(self, place: Place) -> QRectF:
        size = self._grid.size() / len(self.names)
        return QRectF(self._grid.topLeft() + QPointF(place[1] * size.width(), place[0] * size.height()), size)

    def draw(self, painter: QPainter, rect: QRectF, snapshot: Snapshot) -> None:
        assessment, theme = self.assessment, self.store.theme
        if assessment is None:
            self.draw_waiting(painter, rect)
            return
        scale, classes, confusion = theme.scale, len(self.names), assessment.confusions[self.chosen_set]
        if self._pointed and max(self._pointed) >= classes:
            self._pointed = None
        caption = elided(self._caption(confusion), theme.font(11), rect.width())
        self.setAccessibleDescription(caption)
        draw_text(painter, rect.left(), rect.bottom() - 8 * scale, caption, theme.font(11), theme.muted)
        room = rect.adjusted(0, 2, 0, -20 * scale)
        beside = (156 if len(assessment.confusions) > 1 else 118) * scale
        longest = max(text_width(name, theme.font(11)) for name in self.names) + 2
        longest *= room.height() - 32 * scale >= 11 * scale * classes  # thinner rows have only their markers
        gutter = 36 * scale + min(longest, max(0.32 * (room.width() - beside - 70 * scale), 0))
        width, height = room.width() - beside - gutter - 12 * scale, room.height() - 32 * scale
        has_margins = classes > 2 and width / (classes + 1) >= 40 * scale and height / (classes + 1) >= 17 * scale
        cell_height = min(height / (classes + has_margins), 76 * scale)
        cell_width = min(width / (classes + has_margins), max(1.7 * cell_height, 44 * scale), 124 * scale)
        spare = (
            QPointF(width - cell_width * (classes + has_margins), height - cell_height * (classes + has_margins)) / 2
        )
        corner = room.topLeft() + QPointF(gutter, 32 * scale) + spare
        self._grid = QRectF(corner.x(), corner.y(), cell_width * classes, cell_height * classes)
        self._draw_cells(painter, confusion, assessment.problem.model.name == "binary")
        self._draw_labels(painter, gutter)
        if has_margins:
            self._draw_margins(painter, confusion, gutter)
        self._draw_outlines(painter, snapshot)
        self._draw_headline(painter, assessment, room.right() - spare.x() - beside, beside)

    def _caption(self, confusion: Confusion) -> str:
        if self._pointed is None:
            return "Click a cell to select its points on the plane."
        actual, predicted = self._pointed
        count, theme = int(confusion.counts[self._pointed]), self.store.theme
        first, second = (elided(self.names[code], theme.font(11), 0.25 * self.width()) for code in self._pointed)
        if actual != predicted:
            return f"{counted(count, 'point')} of {first}, predicted as {second}"
        precision, recall = share_text(confusion.precisions[actual]), share_text(confusion.recalls[actual])
        return f"{count:,} of {first} right · precision {precision} · recall {recall}"

    def _draw_cells(self, painter: QPainter, confusion: Confusion, is_binary: bool) -> None:
        """Green where right and red where wrong, as strong as the share of the actual class."""
        theme, counts, first = self.store.theme, confusion.counts, self.cell_rect((0, 0))
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        size = min(max(int(first.height() / theme.scale / 2.6), 10), 17)
        while size >= 9 and text_width(f"{counts.max():,.0f}", theme.font(size, bold=True)) > first.width() - 3:
            size -= 1
        has_counts = size >= 9 and first.height() >= 12 * theme.scale
        names = is_binary and first.height() >= 42 * theme.scale and first.width() >= 74 * theme.scale
        gap, font = min(1.0, first.height() / 16), theme.font(max(size, 9), bold=True)
        sparse = len(counts) > 6
        if sparse:
            painter.fillRect(self._grid, QColor(theme.hover))
        for actual, predicted in np.argwhere((counts > 0) | (not sparse)).tolist():
            box, count = self.cell_rect((actual, predicted)), counts.item(actual, predicted)
            strength = (0.1 + 0.36 * shares.item(actual, predicted) ** 0.5) * (1 if has_counts else 2)
            colour = mixed(theme.card, theme.good if actual == predicted else theme.bad, strength)
            painter.fillRect(box.adjusted(gap, gap, -gap, -gap), colour if count else QColor(theme.hover))
            x, y = box.center().x(), box.center().y() - 7 * theme.scale * names
            if has_counts:
                draw_text(painter, x, y, f"{count:,.0f}", font, theme.ink if count else theme.muted, anchor=0.5)
            if names:
                text = _BINARY_CELLS[actual][predicted]
                draw_text(painter, x, y + 17 * theme.scale, text, theme.font(10), theme.ink, anchor=0.5)

    def _draw_labels(self, painter: QPainter, gutter: float) -> None:
        theme, grid, first = self.store.theme, self._grid, self.cell_rect((0, 0))
        scale, font = theme.scale, theme.font(11)
        draw_text(painter, grid.center().x(), grid.top() - 26 * scale, "predicted", font, theme.muted, anchor=0.5)
        painter.save()
        painter.translate(grid.left() - gutter + 6 * scale, grid.center().y())
        painter.rotate(-90)
        draw_text(painter, 0, 0, "actual", font, theme.muted, anchor=0.5)
        painter.restore()
        shrink = min(1.0, min(first.width(), first.height()) / (11 * scale))
        for code, (name, style) in enumerate(zip(self.names, self.styles, strict=True)):
            look = class_look(theme, style, hollow=bool(self.chosen_set), size=10).resized(shrink)
            middle, above = self.cell_rect((code, code)).center(), grid.top() - 9 * scale
            draw_marker(painter, QPointF(grid.left() - 9 * scale, middle.y()), look)
            if first.height() >= 11 * scale:
                text = _stub(elided(name, font, gutter - 34 * scale))
                draw_text(painter, grid.left() - 18 * scale, middle.y(), text, font, theme.ink, anchor=1)
            text = _stub(elided(name, font, max(first.width() - 20 * scale, 0)))
            left = middle.x() - (text_width(text, font) + 4 * scale * bool(text)) / 2
            draw_marker(painter, QPointF(left, above), look)
            draw_text(painter, left + 9 * scale, above, text, font, theme.ink)

    def _draw_margins(self, painter: QPainter, confusion: Confusion, gutter: float) -> None:
        """Each class's recall at the end of its row, and its precision under its column."""
        theme, classes = self.store.theme, len(self.names)
        font, corner = theme.font(11), self.cell_rect((classes, classes)).center()
        draw_text(painter, corner.x(), self._grid.top() - 9 * theme.scale, "recall", font, theme.muted, anchor=0.5)
        name = "precision" if gutter > 54 * theme.scale else "prec."
        draw_text(painter, self._grid.left() - 4, corner.y(), name, font, theme.muted, anchor=1)
        for code, shares in enumerate(zip(confusion.recalls, confusion.precisions, strict=True)):
            for place, share in zip(((code, classes), (classes, code)), shares, strict=True):
                at = self.cell_rect(place).center()
                draw_text(painter, at.x(), at.y(), share_text(share), font, theme.ink, anchor=0.5)

    def _draw_outlines(self, painter: QPainter, snapshot: Snapshot) -> None:
        theme, chosen = self.store.theme, self._chosen
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self._pointed is not None:
            painter.setPen(pen(theme.muted, theme.scale))
            painter.drawRect(self.cell_rect(self._pointed))
        if chosen and chosen[0] is snapshot.selection and chosen[1] == self.chosen_set and len(chosen[0]):
            painter.setPen(pen(theme.accent_ink, 2 * theme.scale))
            painter.drawRect(self.cell_rect(chosen[2]))

    def _draw_headline(self, painter: QPainter, assessment: Assessment, left: float, width: float) -> None:
        theme, is_binary = self.store.theme, assessment.problem.model.name == "binary"
        step, sets = 22 * theme.scale, len(assessment.confusions)
        top, small = self._grid.center().y() - 2.3 * step, theme.font(11)
        for line, name in enumerate(("Accuracy", "Precision", "Recall"), 1):
            draw_text(painter, left, top + line * step, name, theme.font(12), theme.muted)
        for place, confusion in enumerate(assessment.confusions):
            right = left + width - 50 * theme.scale * (sets - 1 - place)
            font = theme.font(13, bold=place == self.chosen_set)
            if sets > 1:
                draw_text(painter, right, top + 0.15 * step, SETS[place], small, theme.muted, anchor=1)
            for line, share in enumerate(headline(confusion, is_binary), 1):
                draw_text(painter, right, top + line * step, share_text(share), font, theme.ink, anchor=1)
        note = f"positive: {self.names[1]}" if is_binary else "mean of the classes"
        draw_text(painter, left, top + 3.85 * step, elided(note, small, width), small, theme.muted)

    def _point_at(self, place: Place | None) -> None:
        if place != self._pointed:
            self._pointed = place
            self.setCursor(Qt.CursorShape.PointingHandCursor if place else Qt.CursorShape.ArrowCursor)
            self.update()

    def _select(self) -> None:
        """A second click lets the points go."""
        assessment, place, store = self.assessment, self._pointed, self.store
        if assessment is None or place is None or assessment.problem.points is not store.document.points:
            return
        chosen = assessment.points_in(bool(self.chosen_set), *place)
        self._chosen = chosen, self.chosen_set, place
        store.select(chosen[:0] if np.array_equal(chosen, store.session.selection) else chosen)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        grid, at, classes = self._grid, event.position(), len(self.names)
        if self.assessment is None or not grid.contains(at):
            self._point_at(None)
            return
        down, across = (at.y() - grid.top()) / grid.height(), (at.x() - grid.left()) / grid.width()
        self._point_at((min(int(down * classes), classes - 1), min(int(across * classes), classes - 1)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._select()

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.Leave, QEvent.Type.FocusOut, QEvent.Type.FocusIn):
            self._point_at((0, 0) if kind == QEvent.Type.FocusIn and self.assessment else None)
        return claims(event, _MOVES) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _MOVES and self.assessment is not None:
            actual, predicted = np.clip(np.add(self._pointed or (0, 0), _MOVES[key]), 0, len(self.names) - 1).tolist()
            self._point_at((actual, predicted))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._select()
        else:
            event.ignore()


def _stub(text: str) -> str:
    """A name that is cut down to nothing leaves its marker alone."""
    return "" if text == "…" else text
