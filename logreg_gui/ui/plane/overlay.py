"""What only the live plane shows: the readout under the pointer, the tool's marks, and what to do next."""

from math import ceil, log10

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPolygonF

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.state.subject import Sample
from logreg_gui.text.numbers import number, steady
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.markers import class_look, draw_marker, stand_in_look
from logreg_gui.ui.drawing.paint import draw_box, draw_dot, draw_text, elided, faded, pen, text_width
from logreg_gui.ui.plane.shading import DISPUTED, UNCLAIMED, draw_hatched
from logreg_gui.ui.plane.tools import BRUSH_RADIUS, line_handles
from logreg_gui.ui.theme import Theme

Row = tuple[int | None, str, str]  # a class whose marker leads the row, a name and a value
_MOST_CLASSES = 5


def readout(snapshot: Snapshot, frame: Frame, at: QPointF) -> list[Row]:
    """x, θᵀx and the probabilities at a pixel."""
    x, points, classifier = frame.value_at(at), snapshot.points, snapshot.classifier
    digits = [ceil(log10(abs(value) / half + 1)) + 2 for value, half in zip(x, frame.half, strict=True)]
    rows: list[Row] = [(None, "x", f"({number(x[0], max(digits[0], 3))}, {number(x[1], max(digits[1], 3))})")]
    if classifier is None or snapshot.problem is None:
        return rows
    model, active = classifier.model, snapshot.problem.active
    scores = classifier.scores(np.array([x]))
    chances, class_scores = model.probabilities(scores)[:, 0], model.class_scores(scores)[:, 0]
    if model.name == "binary":
        rows.append((None, "θᵀx", steady(scores[0, 0], 2)))
    for place in np.sort(np.argsort(-chances, kind="stable")[:_MOST_CLASSES]).tolist():
        value = f"P {chances[place]:.3f}"
        if model.name == "ovr":
            value = f"h {model.hypotheses(scores)[place, 0]:.3f}   {value}"
        if model.name != "binary":
            value = f"θᵀx {steady(class_scores[place], 2)}   {value}"
        rows.append((active[place], points.names[active[place]], value))
    return rows


def draw_readout(painter: QPainter, frame: Frame, snapshot: Snapshot, theme: Theme, at: QPointF) -> None:
    """In the top right corner, or the top left while the pointer is there."""
    scale, font = theme.scale, theme.font(12, tabular=True)
    rows = [(index, elided(name, font, 90 * scale), value) for index, name, value in readout(snapshot, frame, at)]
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


def draw_tool(painter: QPainter, frame: Frame, snapshot: Snapshot, theme: Theme, at: QPointF | None) -> None:
    tool, scale = snapshot.display.tool, theme.scale
    if tool in BRUSH_RADIUS and at is not None:
        draw_dot(painter, at, BRUSH_RADIUS[tool] * scale, faded(theme.ink, 0.05), pen(theme.muted, 1, dash=4))
    if tool == "line" and snapshot.classifier is not None:
        pivot, handles = line_handles(snapshot.deciding(snapshot.classifier), frame)
        for handle in handles:
            draw_dot(painter, handle, 8 * scale, theme.card, pen(theme.accent_ink, 2.4 * scale))
        if handles:
            draw_dot(painter, pivot, 3.5 * scale, theme.ink)  # in blue it would pass for a point


def draw_stand_in(painter: QPainter, frame: Frame, snapshot: Snapshot, theme: Theme) -> None:
    """Ring the point that the Math tab or a view follows while none is selected."""
    display, problem = snapshot.display, snapshot.problem
    # With batches the Math tab follows a point of the batch, which has its own ring.
    in_math = display.tab == "math" and not snapshot.options.asks_for_batches
    is_followed = display.concept is not None or (in_math and (display.enlarged or not display.presenting))
    if is_followed and problem is not None and not len(snapshot.selection) and not Sample(problem).is_partial:
        at = frame.point(*problem.points.X[Sample(problem).stand_in].tolist())
        if frame.rect.contains(at):
            draw_marker(painter, at, stand_in_look(theme))


def draw_claims_key(painter: QPainter, frame: Frame, snapshot: Snapshot, theme: Theme) -> None:
    """What one-vs-rest's two hatchings mean."""
    display, result = snapshot.display, snapshot.result
    if result is None or result.model != "ovr" or display.solo is not None or "classifiers" not in display.layers:
        return
    scale, font = theme.scale, theme.font(11)
    box = _freest_corner(frame, snapshot.points, 156 * scale, 42 * scale, scale)
    draw_box(painter, box, faded(theme.card, 0.9), theme.rule)
    for place, (pattern, text) in enumerate(((UNCLAIMED, "no classifier claims it"), (DISPUTED, "several claim it"))):
        swatch = QRectF(box.left() + 7 * scale, box.top() + (6 + 17 * place) * scale, 22 * scale, 13 * scale)
        outline = np.array([corner.toTuple() for corner in QPolygonF(swatch).toList()])
        for _ in range(3):  # so small a patch needs a stronger ink
            draw_hatched(painter, [outline], theme, pattern)
        draw_text(painter, swatch.right() + 6 * scale, swatch.center().y(), text, font, theme.muted)


def _freest_corner(frame: Frame, points: Dataset, width: float, height: float, scale: float) -> QRectF:
    """A box that hides the fewest points, clear of the axes' names and of the readout's corner."""
    left, right = frame.left + 40 * scale, frame.right - width - 10 * scale
    corners = (
        (left, frame.bottom - height - 24 * scale),
        (right, frame.bottom - height - 42 * scale),
        (left, frame.top + 30 * scale),
    )
    X = points.X[:: len(points) // 2000 + 1]
    pixels = frame.pixels(X[:, 0], X[:, 1])

    def hidden(corner: tuple[float, float]) -> int:
        return int(
            ((pixels > np.array(corner) - 5) & (pixels < np.add(corner, (width + 5, height + 5)))).all(axis=1).sum()
        )

    return QRectF(*min(corners, key=hidden), width, height)


def invitation(snapshot: Snapshot) -> str:
    """What to do while there is no boundary to look at."""
    points, result, display = snapshot.points, snapshot.result, snapshot.display
    if result is not None:
        is_busy = result.steps or snapshot.playing or snapshot.guided or display.presenting
        if is_busy or result.classifier.data_theta.any():
            return ""
        return f"θ = 0 has no boundary yet. {'Drag to draw one' if display.tool == 'line' else 'Press Play or Step'}."
    if len(points) == 0:
        return "Click to add a point. Right-click adds one of the next class."
    chosen = snapshot.display.chosen_class
    empty = [index for index in range(len(points.classes)) if not points.counts[index]]
    if not empty:
        return "Two classes need points to train on. Add some, or hold out fewer."
    following = (chosen + 1) % len(points.classes)
    wanted = chosen if chosen in empty else following if following in empty else empty[0]
    how = "Click" if wanted == chosen else "Right-click" if wanted == following else "Choose it, and click"
    return f"A boundary needs a second class. {how} to add {points.names[wanted]}."


def draw_invitation(painter: QPainter, frame: Frame, snapshot: Snapshot, theme: Theme) -> None:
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
