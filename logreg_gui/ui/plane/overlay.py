"""What only the live plane shows: the readout under the pointer, the tool's marks, and what to do next."""

from math import ceil, log10

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from logreg_gui.state.subject import Sample
from logreg_gui.text.numbers import number, steady
from logreg_gui.ui.drawing.markers import class_look, draw_marker, stand_in_look
from logreg_gui.ui.drawing.paint import draw_box, draw_dot, draw_text, elided, faded, pen, text_width
from logreg_gui.ui.plane.captions import invitation
from logreg_gui.ui.plane.scene import Scene
from logreg_gui.ui.plane.tools import BRUSH_RADIUS, line_handles

Row = tuple[int | None, str, str]  # a class whose marker leads the row, a name and a value
_MOST_CLASSES = 5


def readout(scene: Scene, at: QPointF) -> list[Row]:
    """x, θᵀx and the probabilities at a pixel."""
    snapshot, frame = scene.snapshot, scene.frame
    x, points, classifier = frame.value_at(at), snapshot.points, snapshot.classifier
    digits = [ceil(log10(abs(value) / half + 1)) + 2 for value, half in zip(x, frame.half, strict=True)]
    rows: list[Row] = [(None, "x", f"({number(x[0], max(digits[0], 3))}, {number(x[1], max(digits[1], 3))})")]
    if classifier is None or snapshot.problem is None:
        return rows
    model, active = classifier.model, snapshot.problem.active
    scores = classifier.scores(np.array([x]))
    chances, class_scores = model.probabilities(scores)[:, 0], model.class_scores(scores)[:, 0]
    if model.is_binary:
        rows.append((None, "θᵀx", steady(scores[0, 0], 2)))
    for place in np.sort(np.argsort(-chances, kind="stable")[:_MOST_CLASSES]).tolist():
        value = f"P {chances[place]:.3f}"
        if model.has_independent_rows:
            value = f"h {model.hypotheses(scores)[place, 0]:.3f}   {value}"
        if not model.is_binary:
            value = f"θᵀx {steady(class_scores[place], 2)}   {value}"
        rows.append((active[place], points.names[active[place]], value))
    return rows


def draw_readout(painter: QPainter, scene: Scene, at: QPointF) -> None:
    """In the top right corner, or the top left while the pointer is there."""
    frame, snapshot, theme = scene.frame, scene.snapshot, scene.theme
    scale, font = theme.scale, theme.font(12, tabular=True)
    rows = [(index, elided(name, font, 90 * scale), value) for index, name, value in readout(scene, at)]
    needed = max(text_width(name + value, font) + 16 * scale * (index is not None) for index, name, value in rows)
    width = 24 * scale * ceil((needed + 32 * scale) / (24 * scale))
    box = QRectF(frame.right - width - 8, frame.top + 8, width, (18 * len(rows) + 10) * scale)
    if box.adjusted(-24, -8, 8, 24).contains(at):
        box.moveTopLeft(QPointF(frame.left + 40 * scale, frame.top + 30 * scale))
    draw_box(painter, box, faded(theme.card, 0.93), theme.rule)
    for place, (index, name, value) in enumerate(rows):
        x, y = box.left() + 9 * scale, box.top() + (14 + 18 * place) * scale
        if index is not None:
            draw_marker(painter, QPointF(x + 5 * scale, y), class_look(theme, snapshot.points.styles[index], size=10))
        draw_text(painter, x + 16 * scale * (index is not None), y, name, font, theme.muted)
        draw_text(painter, box.right() - 9 * scale, y, value, font, theme.ink, anchor=1)


def draw_tool(painter: QPainter, scene: Scene, at: QPointF | None) -> None:
    snapshot, theme = scene.snapshot, scene.theme
    tool, scale = snapshot.display.tool, theme.scale
    if tool in BRUSH_RADIUS and at is not None:
        draw_dot(painter, at, BRUSH_RADIUS[tool] * scale, faded(theme.ink, 0.05), pen(theme.muted, 1, dash=4))
    if tool == "line" and snapshot.classifier is not None:
        pivot, handles = line_handles(scene, snapshot.deciding(snapshot.classifier))
        for handle in handles:
            draw_dot(painter, handle, 8 * scale, theme.card, pen(theme.accent_ink, 2.4 * scale))
        if handles:
            draw_dot(painter, pivot, 3.5 * scale, theme.ink)  # in blue it would pass for a point


def draw_stand_in(painter: QPainter, scene: Scene) -> None:
    """Ring the point that the Math tab or a view follows while none is selected."""
    snapshot, display, problem = scene.snapshot, scene.snapshot.display, scene.snapshot.problem
    # With batches the Math tab follows a point of the batch, which has its own ring.
    in_math = display.tab == "math" and not snapshot.options.asks_for_batches
    is_followed = display.concept is not None or (in_math and (display.enlarged or not display.presenting))
    if is_followed and problem is not None and not len(snapshot.selection) and not Sample(problem).is_partial:
        at = QPointF(*scene.pixels(np.array([Sample(problem).stand_in]))[0])
        draw_marker(painter, at, stand_in_look(scene.theme))


def draw_invitation(painter: QPainter, scene: Scene) -> None:
    frame, snapshot, theme = scene.frame, scene.snapshot, scene.theme
    if text := invitation(snapshot):
        font, scale = theme.font(14), theme.scale
        text = elided(text, font, frame.width - 60)
        box = QRectF(0, 0, text_width(text, font) + 28 * scale, 36 * scale)
        middle = frame.rect.center()
        box.moveCenter(QPointF(middle.x(), frame.bottom - 62 * scale) if len(snapshot.points) else middle)
        if snapshot.result is not None:
            box.moveTop(frame.top + 3 * scale)  # into the margin that Fit view leaves above the points
        draw_box(painter, box, faded(theme.wash, 0.92), radius=18 * scale)
        draw_text(painter, middle.x(), box.center().y(), text, font, theme.accent_ink, anchor=0.5)
