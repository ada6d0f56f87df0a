"""The sigmoid with every point at its θᵀx, the unit step that it softens, and its slope."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.analysis.two_sided import sigmoid_slope
from logreg_gui.core.model.models import sigmoid
from logreg_gui.state.subject import Subject
from logreg_gui.text.numbers import steady
from logreg_gui.ui.concepts.view import HALVES, ConceptView, beyond, chance, draw_curve, score_reach, split
from logreg_gui.ui.drawing.axes import draw_axes
from logreg_gui.ui.drawing.math_text import draw_math
from logreg_gui.ui.theme import Theme


class SigmoidView(ConceptView):
    name = "sigmoid"

    def formulas(self, subject: Subject) -> list[str]:
        z, h = subject.z[-1:], chance(subject.h[-1])
        return [
            f"h = g({subject.z_name}) = 1 / (1 + e^{{{steady(-z[0])}}}) = **{h}**",
            f"g′ = g(1 − g) = {h} × {chance(sigmoid(-z)[0])} = **{steady(sigmoid_slope(z)[0])}**",
        ]

    def remark(self, subject: Subject) -> str:
        return beyond(int(np.count_nonzero(np.abs(subject.z) > score_reach(subject, 6))), "the ends")

    def picture(self, painter: QPainter, rect: QRectF, subject: Subject, theme: Theme) -> None:
        reach, scale, cutoff = score_reach(subject, 6), theme.scale, subject.snapshot.cutoff
        z = reach * np.sinh(np.linspace(-2, 2, 101)) / np.sinh(2)  # closest together where the curve bends
        upper, lower = split(rect, 0.6)
        frame = draw_axes(painter, upper, theme, (-reach, reach), (-0.03, 1.03), x_ticks=[], y_ticks=HALVES)
        step = np.array([[-reach, cutoff, cutoff, reach], [0, 0, 1, 1]])
        draw_curve(painter, frame, step[0], step[1], theme.muted, 1.3 * scale, dash=5 * scale)
        draw_curve(painter, frame, z, sigmoid(z), theme.ink, 2 * scale)
        draw_math(painter, frame.px(cutoff) - 8 * scale, frame.py(0.92), "unit step", theme, 12, theme.muted, anchor=1)
        draw_math(painter, frame.right, frame.py(0.62), "g(z) = 1 / (1 + e^{−z})", theme, 13, anchor=1)
        self.plot_points(painter, frame, subject, subject.z, subject.h)

        title = "z = θᵀx" if subject.model.uses_sigmoid else "z, the log-odds"
        ticks = [(0.0, "0"), (0.25, "¼")]
        frame = draw_axes(painter, lower, theme, (-reach, reach), (0, 0.27), y_ticks=ticks, x_title=title)
        draw_curve(painter, frame, z, sigmoid_slope(z), theme.ink, 1.6 * scale)
        draw_math(painter, frame.right, frame.py(0.19), "its slope g′(z)", theme, 13, anchor=1)
        self.plot_points(painter, frame, subject, subject.z, sigmoid_slope(subject.z))
