"""Frames and paints a landscape: its contours, the paths over it, the star and the arrow."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from logreg_gui.core.analysis.landscape import Contours, Landscape
from logreg_gui.core.arrays import Floats
from logreg_gui.state.document import Document
from logreg_gui.state.limits import Limits
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.markers import STAR, Look, draw_marker
from logreg_gui.ui.drawing.paint import (
    draw_arrows,
    draw_box,
    draw_dot,
    draw_lines,
    draw_text,
    mixed,
    pen,
    polygon,
    text_width,
)
from logreg_gui.ui.drawing.ticks import linear_ticks
from logreg_gui.ui.theme import Theme

_MOST_INK = 2500  # pixels of path; a longer one is drawn thin, which is clearer and far quicker


@dataclass(frozen=True, eq=False)
class Scenery:
    """A landscape, with its contours for one view."""

    landscape: Landscape
    limits: Limits
    size: tuple[int, int]  # in pixels
    relief: Contours


def draw_ground(painter: QPainter, frame: Frame, scenery: Scenery, document: Document, theme: Theme) -> None:
    """All that stays the same from step to step."""
    draw_box(painter, frame.rect, theme.well, radius=0)
    regions = scenery.relief.regions
    for depth, outlines in enumerate(regions, 1):
        share = depth / len(regions)
        painter.setBrush(mixed(theme.well, theme.accent, (0.3 if theme.dark else 0.2) * share**1.6))
        painter.setPen(pen(mixed(theme.well, theme.accent_ink, 0.16 + 0.36 * share), theme.scale))
        for outline in outlines:
            painter.drawPolygon(polygon(frame.pixels(*outline.T)))
    landscape = scenery.landscape
    if landscape.has_optimum and landscape.floor.shape[1] == 1:
        reach = 2 * (sum(frame.half) + np.abs(landscape.centre - frame.centre).sum())
        ends = landscape.centre + np.outer([-reach, reach], landscape.floor)
        draw_lines(painter, [frame.pixels(*ends.T)], pen(theme.muted, theme.scale, 4 * theme.scale))
    for pin in document.pins:
        if landscape.fits(pin.result.problem):
            colour = theme.pin_colour(pin.colour)
            if pin.is_stale(document.points):
                colour = mixed(theme.well, colour, 0.4).name()
            pixels = frame.pixels(*landscape.path(pin.run, pin.step).T)
            _draw_path(painter, frame, pixels, colour, 1.5 * theme.scale)
            draw_dot(painter, QPointF(*pixels[-1]), 2.6 * theme.scale, colour)
            if pin.departs:
                at = frame.point(*landscape.place(pin.run.classifier(pin.departs)))
                draw_dot(painter, at, 7 * theme.scale, None, pen(theme.bad, 1.6 * theme.scale))


def draw_ticks(painter: QPainter, frame: Frame, theme: Theme, name_width: float) -> None:
    """Inside the picture, and clear of the corners, where the parameters are named."""
    scale, font = theme.scale, theme.font(10)
    for value, text in linear_ticks(*frame.span(0), frame.width / (60 * scale)):
        x = frame.px(value)
        if frame.left + 26 * scale < x < frame.right - name_width - text_width(text, font) / 2:
            painter.setPen(pen(theme.faint, scale))
            painter.drawLine(QLineF(x, frame.bottom - 3 * scale, x, frame.bottom))
            draw_text(painter, x, frame.bottom - 10 * scale, text, font, theme.muted, anchor=0.5)
    for value, text in linear_ticks(*frame.span(1), frame.height / (42 * scale)):
        y = frame.py(value)
        if frame.top + 34 * scale < y < frame.bottom - 20 * scale:
            painter.setPen(pen(theme.faint, scale))
            painter.drawLine(QLineF(frame.left, y, frame.left + 3 * scale, y))
            draw_text(painter, frame.left + 6 * scale, y, text, font, theme.muted)


def _draw_path(painter: QPainter, frame: Frame, pixels: Floats, colour: str, width: float) -> None:
    cells = (pixels / 2).round()
    moves = np.append(True, (cells[1:] != cells[:-1]).any(axis=1))
    moves[-1] = True
    pixels = pixels[moves]
    ink = np.minimum(np.abs(np.diff(pixels, axis=0)).sum(axis=1), frame.width).cumsum()
    if len(ink) and ink[-1] > 12 * _MOST_INK:  # by then it only goes over the same ground
        draw_lines(painter, [pixels[: ink.searchsorted(10 * _MOST_INK)], pixels[-8:]], pen(colour, 1))
    else:
        draw_lines(painter, [pixels], pen(colour, 1 if len(ink) and ink[-1] > _MOST_INK else width))


def draw_run(painter: QPainter, frame: Frame, landscape: Landscape, snapshot: Snapshot, theme: Theme) -> None:
    result, scale = snapshot.result, theme.scale
    assert result is not None
    path = landscape.path(result.run, result.steps)
    pixels, settled = frame.pixels(*path.T), snapshot.status == "converged"
    _draw_path(painter, frame, pixels, theme.accent_ink, 2.2 * scale)
    draw_dot(painter, QPointF(*pixels[0]), 3 * scale, theme.card, pen(theme.accent_ink, 1.4 * scale))
    star = landscape.star(path[-1])
    if star is not None and settled and result.problem.l1 and result.options.tol <= 1e-8:
        star = path[-1]  # L1 can leave a whole patch of optima, and the run has found one of them
    inside = frame.rect.adjusted(5, 5, -5, -5)
    here = pixels[-1].clip((inside.left(), inside.top()), (inside.right(), inside.bottom()))
    if not frame.rect.contains(QPointF(*pixels[-1])):
        draw_dot(painter, QPointF(*here), 4 * scale, theme.card, pen(theme.accent_ink, 1.6 * scale, 2 * scale))
    else:
        direction = None if settled else landscape.downhill(result.classifier)
        if direction is not None:
            _draw_arrow(painter, pixels[-1], direction * (1, -1), theme)
        draw_dot(painter, QPointF(*pixels[-1]), (8.5 if settled else 5) * scale, theme.accent_ink, pen(theme.card))
    if star is not None:
        fill, edge = (theme.card, theme.accent_ink) if settled else (theme.ink, theme.card)
        draw_marker(painter, frame.point(*star), Look(STAR, fill, edge, 11 * scale, 0.6 * scale))


def _draw_arrow(painter: QPainter, start: Floats, direction: Floats, theme: Theme) -> None:
    scale, font = theme.scale, theme.font(10)
    tip = start + 30 * scale * direction
    draw_arrows(painter, start[None], tip[None], pen(theme.ink, 1.3 * scale), 6 * scale)
    aside = direction[::-1] * (1, -1) * np.copysign(1, direction[0])  # the path and the star lie straight ahead
    x, y = tip - 8 * scale * direction + aside * (text_width("−∇J", font) / 2 + 6 * scale, 11 * scale)
    draw_text(painter, x, y, "−∇J", font, theme.ink, anchor=0.5)
