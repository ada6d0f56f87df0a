"""The axes, curves and legends of a chart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.state.limits import Pair
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.markers import Look, draw_marker
from logreg_gui.ui.drawing.paint import draw_box, draw_text, elided, faded, pen, text_width
from logreg_gui.ui.drawing.ticks import Ticks, linear_ticks
from logreg_gui.ui.theme import Theme

LEGEND_KEY = 18  # the room for a marker or a piece of line, before its text
LEGEND_ROW = 15


def draw_axes(
    painter: QPainter,
    rect: QRectF,
    theme: Theme,
    across: Pair,
    up: Pair,
    *,
    x_ticks: Ticks | None = None,
    y_ticks: Ticks | None = None,
    x_title: str = "",
) -> Frame:
    """Level rules and labels, all inside `rect`. Returns the frame that is left for the data."""
    scale, font = theme.scale, theme.font(11)
    if x_ticks is None:
        x_ticks = linear_ticks(*across, rect.width() / (60 * scale))
    if y_ticks is None:
        y_ticks = linear_ticks(*up, rect.height() / (38 * scale))
    gutter = max([22 * scale, *(text_width(text, font) for _, text in y_ticks)]) + 7 * scale
    inner = rect.adjusted(gutter, 7 * scale, -9 * scale, -(36 if x_title else 19) * scale)
    frame = Frame.between(inner, across, up)
    for value, text in y_ticks:
        y = round(frame.py(value)) + 0.5
        painter.setPen(pen(theme.rule, scale))
        painter.drawLine(QLineF(frame.left, y, frame.right, y))
        draw_text(painter, frame.left - 6 * scale, y, text, font, theme.muted, anchor=1)
    free_from = rect.left()
    for value, text in x_ticks:
        half = text_width(text, font) / 2
        x = min(frame.px(value), rect.right() - half)
        if x - half >= free_from:
            draw_text(painter, x, frame.bottom + 11 * scale, text, font, theme.muted, anchor=0.5)
            free_from = x + half + 6 * scale
    if x_title:
        title = elided(x_title, theme.font(12), frame.width)
        draw_text(painter, inner.center().x(), rect.bottom() - 8 * scale, title, theme.font(12), theme.ink, anchor=0.5)
    return frame


def thinned(values: Floats, edges: Ints) -> tuple[Floats, Floats]:
    """Places and values that draw like all of `values`: the extremes from each edge to the next, without NaN."""
    if len(values) <= 2 * len(edges):
        places = np.flatnonzero(~np.isnan(values))
        return places.astype(float), values[places]
    edges = np.unique(np.append(edges.clip(0, len(values) - 1), [0, len(values) - 1]))
    highs, lows = np.fmax.reduceat(values, edges), np.fmin.reduceat(values, edges)
    widths = np.diff(edges, append=len(values))
    # A smooth stretch needs only its first value; both extremes are kept where it zigzags.
    firsts, nexts = values[edges], values[np.minimum(edges + widths, len(values) - 1)]
    smooth = (highs <= np.maximum(firsts, nexts)) & (lows >= np.minimum(firsts, nexts))
    pairs = np.column_stack([np.where(smooth, firsts, highs), np.where(smooth, np.nan, lows)]).ravel()
    middles: Floats = np.column_stack([edges, edges + (widths - 1) / 2]).ravel()
    known = ~np.isnan(pairs)
    return middles[known], pairs[known]


@dataclass(frozen=True)
class LegendEntry:
    """A marker if it has a `look`, else a piece of line."""

    text: str
    colour: str
    look: Look | None = None
    dash: float = 0
    width: float = 2


def draw_legend(
    painter: QPainter, rect: QRectF, theme: Theme, entries: Sequence[LegendEntry], *, low: bool = False
) -> None:
    """In the top right corner of `rect`, or the bottom right. Entries that find no room are counted."""
    if not entries:
        return
    scale, font = theme.scale, theme.font(11)
    row, key = LEGEND_ROW * scale, LEGEND_KEY * scale
    room = max(int(rect.height() // row), 2)
    if len(entries) > room:
        entries = [*entries[: room - 1], LegendEntry(f"and {len(entries) - room + 1} more", "")]
    texts = [elided(entry.text, font, 0.6 * rect.width()) for entry in entries]
    width, height = key + max(text_width(text, font) for text in texts), row * len(entries)
    box = QRectF(rect.right() - width, rect.bottom() - height if low else rect.top(), width, height)
    draw_box(painter, box.adjusted(-5, -2, 3, 2), faded(theme.card, 0.85), radius=4)
    for place, (entry, text) in enumerate(zip(entries, texts, strict=True)):
        draw_legend_entry(painter, box.left(), box.top() + (place + 0.5) * row, theme, replace(entry, text=text))


def draw_legend_entry(painter: QPainter, x: float, y: float, theme: Theme, entry: LegendEntry) -> None:
    """From `x` on, and centred on `y`."""
    scale = theme.scale
    if entry.look is not None:
        draw_marker(painter, QPointF(x + 6 * scale, y), entry.look)
    elif entry.colour:
        painter.setPen(pen(entry.colour, entry.width * scale, entry.dash * scale))
        painter.drawLine(QLineF(x, y, x + 12 * scale, y))
    ink = theme.ink if entry.colour else theme.muted
    draw_text(painter, x + LEGEND_KEY * scale, y, entry.text, theme.font(11), ink)
