"""One pair of axes as a pyqtgraph PlotItem, in the window's style."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from logreg_gui.core.arrays import Floats
from logreg_gui.state.limits import Pair
from logreg_gui.ui.charts.key import literal
from logreg_gui.ui.charts.plot import Axis, Curve, Dots, Label, Mark, Painted, Panel, Rule
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.markers import draw_marker
from logreg_gui.ui.drawing.math_text import draw_math
from logreg_gui.ui.drawing.paint import elided, pen
from logreg_gui.ui.drawing.ticks import Ticks
from logreg_gui.ui.runtime.guard import guarded
from logreg_gui.ui.theme import Theme

TITLE_ROOM = 18
_ANYWHERE = QRectF(0, 0, 10_000, 10_000)
PADDING = 2  # pixels around the values in view, so that a curve along an edge keeps its width


@guarded
class _Axis(pg.AxisItem):  # type: ignore[misc]
    def boundingRect(self) -> QRectF:
        """pyqtgraph leaves out a label that reaches beyond this, as those at the two ends do."""
        rect: QRectF = super().boundingRect()
        return rect.adjusted(-40, -20, 40, 20)


@guarded
class _Curve(pg.PlotCurveItem):  # type: ignore[misc]
    def boundingRect(self) -> QRectF:
        """The box clips it anyway, and measuring a curve takes as long as drawing it."""
        return _ANYWHERE


@guarded
class _Layer(pg.GraphicsWidget):  # type: ignore[misc]
    """The marks that pyqtgraph has no item for. Markers are the plane's own, so that a class looks the same."""

    def __init__(self, owner: "PanelItem", parent: pg.GraphicsWidget, depth: float) -> None:
        super().__init__(parent)
        self._owner = owner
        self.marks: Sequence[Mark] = ()
        self.setZValue(depth)
        self.setGeometry(_ANYWHERE)

    def paint(self, painter: QPainter, *unused: object) -> None:
        painter.translate(-self.scenePos())
        for mark in self.marks:
            self._owner.paint_mark(painter, mark)


class PanelItem(pg.PlotItem):  # type: ignore[misc]
    """Its curves are handed pixels and not values.

    Their pens then scale with an export and are right in any SVG reader, and a J of 1e300 overflows nothing.
    """

    panel: Panel
    frame: Frame
    theme: Theme
    area: QRectF  # the frame less its padding
    spans: Sequence[Pair]  # the places that fill the area

    def __init__(self) -> None:
        super().__init__(axisItems={side: _Axis(side) for side in ("left", "bottom")}, enableMenu=False)
        self.hideButtons()
        self.disableAutoRange()
        self.layout.setContentsMargins(0, 0, 0, 0)
        for side in ("left", "bottom"):
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setZValue(-1000)
        self._curves: list[pg.PlotCurveItem] = []
        self._layers = _Layer(self, self.vb, -1), _Layer(self, self, 1000)
        self._style: object = None
        self._ranges: object = None

    def arrange(
        self, panel: Panel, inner: QRectF, margins: Pair, spans: Sequence[Pair], ticks: Sequence[Ticks], theme: Theme
    ) -> None:
        """The values fill `inner`, and the axes take `margins` to its left and under it."""
        self.panel, self.theme = panel, theme
        style = inner, margins, theme, panel.x.title, panel.y.title, panel.has_rules
        if style != self._style:
            self._style, self._ranges = style, None
            self._style_axis("bottom", panel.x, inner.width())
            self._style_axis("left", panel.y, inner.height())
            self.getAxis("left").setGrid(255 if panel.has_rules else False)
            self.getAxis("left").setWidth(margins[0])
            self.getAxis("bottom").setHeight(margins[1])
            self.setGeometry(inner.adjusted(-margins[0], 0, 0, margins[1]))
            self.layout.activate()
        if (spans, ticks) != self._ranges:
            self._ranges, self.spans = (spans, ticks), spans
            self.area = inner.adjusted(PADDING, PADDING, -PADDING, -PADDING)
            self.frame = Frame.between(self.area, spans[0], spans[1]).part(inner)
            self.vb.setRange(xRange=self.frame.span(0), yRange=self.frame.span(1), padding=0)
            self.getAxis("bottom").setTicks([ticks[0]])
            self.getAxis("left").setTicks([ticks[1]])
        self._layers[0].marks = [mark for mark in panel.marks if isinstance(mark, Painted) and mark.behind]
        self._layers[1].marks = [mark for mark in panel.marks if not (isinstance(mark, Painted) and mark.behind)]

    def _style_axis(self, side: str, axis: Axis, length: float) -> None:
        item, theme = self.getAxis(side), self.theme
        offset = round((5 if side == "left" else 3) * theme.scale)
        item.setStyle(tickFont=theme.font(11), tickLength=0, tickAlpha=255, tickTextOffset=offset)
        item.setPen(QPen(Qt.PenStyle.NoPen))
        item.setTextPen(theme.muted)
        has_rules = side == "left" and self.panel.has_rules
        item.setTickPen(pen(theme.rule, theme.scale) if has_rules else QPen(Qt.PenStyle.NoPen))
        item.label.setFont(theme.font(12))
        item.label.document().setDocumentMargin(6)  # pyqtgraph pushes a title 5 pixels out of its axis
        title = elided(axis.title, theme.font(12), length + 20 * theme.scale)
        item.setLabel(title and literal(title), color=theme.ink)
        item.resizeEvent()  # which centres the title

    def show_curves(self, is_raster: bool) -> None:
        marks = [mark for mark in self.panel.marks if isinstance(mark, Curve | Rule)]
        while len(self._curves) < len(marks):
            self._curves.append(_Curve(antialias=True, skipFiniteCheck=True))
            self._curves[-1].setParentItem(self.vb)
        for item in self._curves[len(marks) :]:
            item.hide()
        for item, mark in zip(self._curves, marks, strict=False):
            stroke = pen(mark.colour, mark.width * self.theme.scale, mark.dash * self.theme.scale)
            # Joining the corners of a wide, jagged line takes Qt a hundred times as long as drawing its pieces.
            if in_pieces := is_raster and not mark.dash:
                stroke.setCapStyle(Qt.PenCapStyle.SquareCap)
            item.setSegmentedLineMode("on" if in_pieces else "off")
            x, y = (self._line(mark) - (self.frame.left, self.frame.top)).T
            item.setData(x, y, pen=stroke)
            item.setVisible(len(x) > 1)

    @np.errstate(all="ignore")
    def pixels(self, x: object, y: object) -> Floats:
        """(n, 2), for the values that are not NaN."""
        across, up = (np.atleast_1d(np.asarray(values, float)) for values in (x, y))
        pixels = self.frame.pixels(self.panel.x.scale.place(across), self.panel.y.scale.place(up))
        return pixels.compress(~np.isnan(across + up), axis=0)

    def _line(self, mark: Curve | Rule) -> Floats:
        if isinstance(mark, Curve):
            return self.pixels(mark.x, mark.y)
        frame, pixels = self.frame, np.floor(self.pixels(mark.x or 0, mark.y or 0)) + 0.5
        if not len(pixels):
            return pixels
        [(x, y)] = pixels
        return np.array([(frame.left, y), (frame.right, y)] if mark.x is None else [(x, frame.top), (x, frame.bottom)])

    def paint_mark(self, painter: QPainter, mark: Mark) -> None:
        rect, theme = self.frame.rect, self.theme
        if isinstance(mark, Painted):
            mark.paint(painter, self.frame)
        elif isinstance(mark, Dots):
            for x, y in self.pixels(mark.x, mark.y).tolist():
                if rect.contains(x, y):
                    draw_marker(painter, QPointF(x, y), mark.look)
        elif isinstance(mark, Label):
            fixed = rect.left() + mark.x * rect.width(), rect.bottom() - mark.y * rect.height()
            x, y = fixed if mark.fixed else self.pixels(mark.x, mark.y)[0]
            if mark.fixed or rect.contains(x, y):
                x, y = x + mark.shift[0] * theme.scale, y + mark.shift[1] * theme.scale
                draw_math(painter, x, y, mark.text, theme, mark.size, mark.colour, anchor=mark.anchor)
