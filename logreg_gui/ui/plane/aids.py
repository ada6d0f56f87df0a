"""Two drawings that explain the model: (θ₁, θ₂) as an arrow, and the straight line that the curve h replaces."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.analysis.least_squares import straight_line
from logreg_gui.core.arrays import Floats
from logreg_gui.core.problem import Problem
from logreg_gui.i18n import _
from logreg_gui.ui.drawing.paint import draw_arrows, draw_box, draw_dot, draw_lines, draw_text, faded, pen, text_width
from logreg_gui.ui.plane.scene import Scene

_LONGEST = 0.45  # of the frame's shorter side


def draw_aids(painter: QPainter, scene: Scene) -> None:
    result = scene.snapshot.result
    if result is not None and "normal" in scene.layers:
        _draw_normal(painter, scene, result.theta[0])
    if result is not None and "least-squares" in scene.layers:
        _draw_straight_line(painter, scene, result.problem)


@np.errstate(all="ignore")
def normal_ends(scene: Scene, theta: Floats) -> Floats | None:
    """The arrow's tail and tip, in pixels. It stands on the boundary, and is to scale unless it would not fit."""
    frame, along = scene.frame, theta[1:]
    centre = np.array(frame.centre)
    foot = centre - along * (theta[0] + along @ centre - scene.snapshot.cutoff) / (along @ along)
    shaft = along * np.array([frame.width, -frame.height]) / (2 * np.array(frame.half))
    shaft *= min(1.0, _LONGEST * min(frame.width, frame.height) / np.hypot(*shaft))
    tail = frame.pixels(foot[:1], foot[1:])[0]
    ends = np.array([tail, tail + shaft])
    return ends if np.isfinite(ends).all() and frame.rect.contains(QPointF(*tail)) else None


def _draw_normal(painter: QPainter, scene: Scene, theta: Floats) -> None:
    if (ends := normal_ends(scene, theta)) is None:
        return
    theme, scale = scene.theme, scene.theme.scale
    for stroke in (pen(theme.card, 6 * scale), pen(theme.ink, 3 * scale)):
        draw_arrows(painter, ends[:1], ends[1:], stroke, 13 * scale)
    draw_dot(painter, QPointF(*ends[0]), 3.5 * scale, theme.ink)
    clear_of_the_tip = 22 * scale * (1 if ends[1, 1] > ends[0, 1] else -1)
    _draw_name(painter, scene, "(θ₁, θ₂)", QPointF(ends[1, 0], ends[1, 1] + clear_of_the_tip), theme.ink)


def _draw_straight_line(painter: QPainter, scene: Scene, problem: Problem) -> None:
    theme, frame = scene.theme, scene.frame
    line = scene.curve_through(straight_line(problem, np.linspace(*frame.span(0), 41)))
    seen = line[(line[:, 1] > frame.top) & (line[:, 1] < frame.bottom)]
    if len(seen):
        draw_lines(painter, [line.clip(-1e6, 1e6)], pen(theme.bad, 2.2 * theme.scale, 6 * theme.scale))
        x, y = seen[np.abs(seen[:, 1] - frame.py(1.35)).argmin()]  # above the points, if it gets there
        _draw_name(painter, scene, _("linear regression"), QPointF(x, y), theme.bad)


def _draw_name(painter: QPainter, scene: Scene, text: str, at: QPointF, colour: str) -> None:
    """Centred on `at`, or as near to it as the frame allows."""
    theme, frame, font = scene.theme, scene.frame, scene.theme.font(13)
    width, height = text_width(text, font) + 10 * theme.scale, 20 * theme.scale
    left = min(max(at.x() - width / 2, frame.left), frame.right - width)
    top = min(max(at.y() - height / 2, frame.top), frame.bottom - height)
    draw_box(painter, QRectF(left, top, width, height), faded(theme.card, 0.9))
    draw_text(painter, left + width / 2, top + height / 2, text, font, colour, anchor=0.5)
