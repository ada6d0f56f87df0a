"""The plane's grid, with its numbers and axis names set inside the picture."""

import numpy as np
from PySide6.QtGui import QPainter

from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.paint import draw_segments, draw_text, elided, faded, pen, text_width
from logreg_gui.ui.drawing.ticks import Ticks, linear_ticks
from logreg_gui.ui.plane.scene import Scene
from logreg_gui.ui.theme import Theme


def _ticks(frame: Frame, theme: Theme) -> tuple[Ticks, Ticks]:
    gap = 58 * theme.scale
    across = linear_ticks(*frame.span(0), frame.width / gap)
    widest = max((len(text) for _, text in across), default=0) * 7 * theme.scale + 12
    if widest > gap:
        across = linear_ticks(*frame.span(0), frame.width / widest)
    return across, linear_ticks(*frame.span(1), frame.height / gap)


def draw_grid(painter: QPainter, scene: Scene) -> None:
    frame, theme = scene.frame, scene.theme
    axes = [own or name for own, name in zip(scene.names, scene.snapshot.points.feature_names, strict=False)]
    across, up = _ticks(frame, theme)
    lines = [(value, (x := round(frame.px(value)) + 0.5), frame.top, x, frame.bottom) for value, _ in across]
    lines += [(value, frame.left, (y := round(frame.py(value)) + 0.5), frame.right, y) for value, _ in up]
    table = np.array(lines).reshape(-1, 5)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    draw_segments(painter, table[table[:, 0] != 0, 1:], pen(faded(theme.ink, 0.055)))
    draw_segments(painter, table[table[:, 0] == 0, 1:], pen(faded(theme.ink, 0.15)))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    scale, font = theme.scale, theme.font(11)
    gutter = max((text_width(text, font) for _, text in up), default=0) + 14 * scale
    for value, text in across:
        x = frame.px(value) + 4 * scale
        if frame.left + 4 < x < frame.right - text_width(text, font) - 3:
            draw_text(painter, x, frame.bottom - 10 * scale, text, font, theme.muted)
    for value, text in up:
        y = frame.py(value) - 8 * scale
        if frame.top + 8 * scale < y < frame.bottom - 26 * scale:
            draw_text(painter, frame.left + 6 * scale, y, text, font, theme.muted)
    font = theme.font(13, italic=True)
    first, second = (elided(name, font, 0.4 * frame.width) for name in axes)
    draw_text(painter, frame.right - 10 * scale, frame.bottom - 28 * scale, first, font, theme.ink, anchor=1)
    draw_text(painter, frame.left + gutter, frame.top + 16 * scale, second, font, theme.ink)
