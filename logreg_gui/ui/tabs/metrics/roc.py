"""ROC curves with the area under each: training beside held out for two classes, or each class against the rest."""

from dataclasses import replace

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.analysis.metrics import Assessment, Roc, mean_of_known
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.drawing.axes import LEGEND_KEY, LegendEntry, draw_axes, draw_legend_entry
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.markers import class_look
from logreg_gui.ui.drawing.paint import draw_dot, draw_lines, draw_text, elided, pen
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.tabs.metrics.view import SETS, AssessmentView
from logreg_gui.ui.widgets.basic import describe

_TICKS = [(0.0, "0"), (0.5, "0.5"), (1.0, "1")]
Line = tuple[LegendEntry, Roc | None]


def area_text(area: float | None) -> str:
    """Never rounds to 1 while a pair of points is in the wrong order."""
    return "–" if area is None else "1" if area == 1 else f"{min(area, 0.999):.3f}"


class RocView(AssessmentView):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.setObjectName("roc")
        about = (
            "Each threshold is one place on the curve, and guessing gives the diagonal.\n"
            "AUC, the area under it, is the chance that a positive point scores above a negative one."
        )
        describe(self, "ROC curve", about)

    def draw(self, painter: QPainter, rect: QRectF, snapshot: Snapshot) -> None:
        assessment, theme = self.assessment, self.store.theme
        if assessment is None or not assessment.curves:
            self.draw_waiting(painter, rect)
            return
        scale, is_binary = theme.scale, assessment.problem.model.name == "binary"
        lines = self._lines(assessment, is_binary)
        beside = 116 * scale if is_binary else min(max(124 * scale, rect.width() - 1.15 * rect.height()), 300 * scale)
        is_inside = is_binary and rect.width() - beside < rect.height() > 230 * scale
        beside *= not is_inside
        width = min(rect.width() - beside, 1.3 * rect.height() + 24 * scale)
        height = min(rect.height(), 1.05 * width)
        chart = QRectF(0, 0, width, height)
        chart.moveCenter(rect.adjusted(0, 0, -beside, 0).center())
        frame = self._draw_axes(painter, chart)
        for entry, curve in lines[::-1]:
            if curve is not None:
                stroke = pen(entry.colour, entry.width * scale, entry.dash * scale)
                draw_lines(painter, [frame.pixels(curve.false_rates, curve.true_rates)], stroke)
        if is_binary:
            for (entry, _), confusion in zip(lines, assessment.confusions, strict=True):
                specificity, recall = confusion.recalls
                if specificity is not None and recall is not None:
                    draw_dot(painter, frame.point(1 - specificity, recall), 4.5 * scale, entry.colour, pen(theme.card))
        key = QRectF(chart.right() + 4 * scale, frame.top, beside - 4 * scale, chart.bottom() - frame.top)
        if is_inside:  # under the diagonal, where no useful curve goes
            key = QRectF(frame.right - 110 * scale, frame.bottom - 70 * scale, 110 * scale, 70 * scale)
        self._draw_key(painter, key, lines, is_binary)

    def _lines(self, assessment: Assessment, is_binary: bool) -> list[Line]:
        theme = self.store.theme
        if is_binary:
            entries = LegendEntry(SETS[0], theme.accent_ink, width=2.2), LegendEntry(SETS[1], theme.bad, None, 5, 1.6)
            return [(entry, curves[0]) for entry, curves in zip(entries, assessment.curves, strict=False)]
        width = 1.8 if len(self.names) <= 8 else 1
        return [
            (LegendEntry(name, theme.class_colour(style), class_look(theme, style, size=10), width=width), curve)
            for name, style, curve in zip(self.names, self.styles, assessment.curves[self.chosen_set], strict=True)
        ]

    def _draw_axes(self, painter: QPainter, chart: QRectF) -> Frame:
        theme = self.store.theme
        inner = chart.adjusted(12 * theme.scale, 0, 0, 0)
        frame = draw_axes(
            painter, inner, theme, (0, 1), (0, 1), x_ticks=_TICKS, y_ticks=_TICKS, x_title="False positive rate"
        )
        painter.save()
        painter.translate(chart.left() + 7 * theme.scale, frame.rect.center().y())
        painter.rotate(-90)
        draw_text(painter, 0, 0, "True positive rate", theme.font(12), theme.ink, anchor=0.5)
        painter.restore()
        painter.setPen(pen(theme.faint, theme.scale, 3 * theme.scale))
        painter.drawLine(QLineF(frame.point(0, 0), frame.point(1, 1)))
        return frame

    def _draw_key(self, painter: QPainter, rect: QRectF, lines: list[Line], is_binary: bool) -> None:
        """The areas. Where the classes do not all fit, the weakest are listed."""
        theme = self.store.theme
        scale, font, step = theme.scale, theme.font(11), 17 * theme.scale
        areas = [curve.area if curve else None for _, curve in lines]
        rows = [(entry, area) for (entry, _), area in zip(lines, areas, strict=True)]
        title = "AUC" if is_binary else f"Mean AUC {area_text(mean_of_known(areas))}"
        self.setAccessibleDescription(", ".join([title, *(f"{entry.text} {area_text(area)}" for entry, area in rows)]))
        draw_text(painter, rect.left(), rect.top() + 4 * scale, title, theme.font(12, bold=True), theme.ink)
        columns = max(int(rect.width() // (130 * scale)), 1)
        room = max(int(rect.height() // step) - 2, 1)
        note = "dot: this threshold" if is_binary else "each against the rest"
        if len(rows) > room * columns:
            note = f"the lowest {room * columns} of {len(rows)}"
            rows = sorted(rows, key=lambda row: 2 if row[1] is None else row[1])[: room * columns]
        width = (
            min(rect.width(), 170 * scale) if len(rows) <= room else (rect.width() + 12 * scale) / columns - 12 * scale
        )
        for place, (entry, area) in enumerate(rows):
            x, y = (
                rect.left() + place // room * (width + 12 * scale),
                rect.top() + 6 * scale + (place % room + 1) * step,
            )
            draw_text(painter, x + width, y, area_text(area), theme.font(12, tabular=True), theme.ink, anchor=1)
            name = elided(entry.text, font, width - (LEGEND_KEY + 38) * scale)
            draw_legend_entry(painter, x, y, theme, replace(entry, text=name))
        y = rect.top() + 7 * scale + (min(len(rows), room) + 1) * step
        draw_text(painter, rect.left(), y, elided(note, font, rect.width()), font, theme.muted)
