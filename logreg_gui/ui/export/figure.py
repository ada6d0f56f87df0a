"""A figure for a slide: the screen's own plane and chart, with headings and a key."""

from dataclasses import asdict, dataclass, replace

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.run.result import StepResult
from logreg_gui.errors import InputError
from logreg_gui.state.series import Series, wanted_series
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import number, printable, steady
from logreg_gui.ui.charts.cost_card import chart_title
from logreg_gui.ui.charts.run_chart import draw_run_chart
from logreg_gui.ui.drawing.paint import draw_text, elided, pen, text_width
from logreg_gui.ui.export.design import Design
from logreg_gui.ui.export.legend import draw_key, plane_entries
from logreg_gui.ui.plane.captions import equation
from logreg_gui.ui.plane.picture import PlanePicture
from logreg_gui.ui.theme import Theme

_MARGIN, _HEADING, _GAP = 18, 32, 24
_PLANE_SHARE = 0.6


@dataclass(frozen=True)
class _PaperTheme(Theme):
    def font(self, size: float = 13, *, bold: bool = False, italic: bool = False, tabular: bool = False) -> QFont:
        """A copy, as a font may not be shared with the interface's thread; and unhinted, so that it scales."""
        font = QFont(super().font(size, bold=bold, italic=italic, tabular=tabular))
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font


class Figure:
    """It draws complete snapshots, on any thread. What does not change between an animation's frames is kept."""

    def __init__(self, design: Design, theme: Theme) -> None:
        self.design = design
        self.theme: Theme = _PaperTheme(**asdict(replace(theme, scale=1.15)))
        self._plane, self._series = PlanePicture(), Series()

    def image(self, snapshot: Snapshot) -> QImage:
        image = QImage(*self.design.pixels, QImage.Format.Format_RGB32)
        if image.isNull():
            raise InputError("There is not enough memory for a picture of this size.")
        np.asarray(image.bits())[:] = 0  # numpy lets other threads run while the system finds the memory; Qt does not
        with QPainter(image) as painter:
            painter.scale(self.design.zoom, self.design.zoom)
            self.paint(painter, snapshot)
        return image

    def paint(self, painter: QPainter, snapshot: Snapshot) -> None:
        """Fill `design.page`."""
        page, part = QRectF(0, 0, *self.design.page), self.design.part
        painter.fillRect(page.adjusted(-1, -1, 1, 1), QColor(self.theme.card))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        room = page.adjusted(_MARGIN, 0.6 * _MARGIN, -_MARGIN, -0.6 * _MARGIN)
        if part != "chart":
            key = draw_key(painter, room, self.theme, plane_entries(snapshot, self.theme))
            room.adjust(0, 0, 0, -round(key + 8))
        plane, chart = QRectF(room), QRectF(room)
        if part == "both" and room.width() > 1.2 * room.height():
            plane.setWidth(_PLANE_SHARE * room.width())
            chart.setLeft(plane.right() + _GAP)
        elif part == "both":
            plane.setHeight(_PLANE_SHARE * room.height())
            chart.setTop(plane.bottom() + _GAP / 2)
        if part != "chart":
            self._draw_plane(painter, QRectF(plane.toRect()), snapshot)
        checkpoint()
        if part != "plane":
            self._draw_chart(painter, chart, snapshot)

    def _draw_plane(self, painter: QPainter, rect: QRectF, snapshot: Snapshot) -> None:
        theme, result = self.theme, snapshot.result
        if result is not None:
            step = _step_text(result) * (self.design.part == "plane")
            rect = self._draw_heading(painter, rect, printable(equation(snapshot)), step)
        self._plane.paint(painter, rect, snapshot, theme)
        painter.setPen(pen(theme.edge))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(rect.adjusted(-0.5, -0.5, 0.5, 0.5))

    def _draw_chart(self, painter: QPainter, rect: QRectF, snapshot: Snapshot) -> None:
        theme, result, display = self.theme, snapshot.result, snapshot.display
        if result is not None:
            self._series.fill(wanted_series(snapshot), result.run, result.steps)
            title = chart_title(snapshot)
            if display.chart == "cost":
                title = "J(θ) − J*" if display.cost_scale == "gap" else f"{title} = {steady(result.cost, 4)}"
            rect = self._draw_heading(painter, rect, title, _step_text(result))
            font = theme.font(12)
            caption = elided(printable(_steps_caption(result)), font, rect.width())
            draw_text(painter, rect.center().x(), rect.bottom() - 7, caption, font, theme.muted, anchor=0.5)
            rect = rect.adjusted(0, 0, 0, -20)
        draw_run_chart(painter, rect, snapshot, theme, self._series)

    def _draw_heading(self, painter: QPainter, rect: QRectF, text: str, aside: str) -> QRectF:
        """Returns the room that is left. A long heading first shrinks, and is then cut short."""
        theme, y = self.theme, rect.top() + 0.42 * _HEADING
        room = rect.width()
        if aside:
            room -= 12 + draw_text(painter, rect.right(), y, aside, theme.font(12), theme.muted, anchor=1)
        fonts = [theme.font(size) for size in (15, 14, 13, 12, 11)]
        font = next((font for font in fonts if text_width(text, font) <= room), fonts[-1])
        draw_text(painter, rect.left(), y, elided(text, font, room), font, theme.ink)
        return rect.adjusted(0, _HEADING, 0, 0)


def _step_text(result: StepResult) -> str:
    return f"Step {result.steps:,}"


def _steps_caption(result: StepResult) -> str:
    options = result.options
    solver = options.solver_type.title if isinstance(options.solver, str) else options.solver_name
    return f"Steps ({solver}" + (f", α = {number(result.lr, 3)})" if result.lr else ")")
