"""What one point costs: −log h if its y is 1, and −log(1 − h) if it is 0."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from logreg_gui.state.subject import Subject
from logreg_gui.text.numbers import steady
from logreg_gui.text.powers import exponential
from logreg_gui.ui.concepts.view import HALVES, ConceptView, beyond, chance, draw_curve, side_colours
from logreg_gui.ui.drawing.axes import draw_axes
from logreg_gui.ui.drawing.math_text import draw_math
from logreg_gui.ui.drawing.ticks import linear_ticks
from logreg_gui.ui.theme import Theme

_LEAST_TOP, _HIGHEST_TOP = 4.2, 10.5


class PointCostView(ConceptView):
    """Softmax charges a point for its own class alone, so there all the points share one curve."""

    name = "point-cost"

    def about_classes(self, subject: Subject) -> str:
        if subject.model.uses_sigmoid:
            return super().about_classes(subject)
        return "Each point pays for the probability h that the model gives to its own class."

    def formulas(self, subject: Subject) -> list[str]:
        cost, h = subject.costs[-1], subject.h[-1]
        if subject.y[-1] or not subject.model.uses_sigmoid:
            return [f"−log h = −log {exponential(-cost)} = **{steady(cost)}**"]
        rest = f"1 − {chance(h)}" if h < 0.999 else exponential(-cost)
        return [f"−log(1 − h) = −log({rest}) = **{steady(cost)}**"]

    def remark(self, subject: Subject) -> str:
        return beyond(int(np.count_nonzero(subject.costs > _HIGHEST_TOP)), "the top")

    def picture(self, painter: QPainter, rect: QRectF, subject: Subject, theme: Theme) -> None:
        two_curves, scale = subject.model.uses_sigmoid, theme.scale
        top = min(max(1.05 * float(subject.costs.max()), _LEAST_TOP), _HIGHEST_TOP)
        title = "h, the predicted P(y = 1)" if two_curves else "h, the probability of the point's own class"
        ticks = linear_ticks(0, top, 7)
        frame = draw_axes(painter, rect, theme, (-0.01, 1.01), (0, top), x_ticks=HALVES, y_ticks=ticks, x_title=title)
        costs = top * np.linspace(0, 1, 70) ** 2
        chances, height = np.exp(-costs), frame.top + 24 * scale
        if two_curves:
            rest, own = side_colours(subject, theme)
            draw_curve(painter, frame, chances, costs, own, 2 * scale)
            draw_curve(painter, frame, 1 - chances, costs, rest, 2 * scale)
            draw_math(painter, frame.px(0.08), height, "**y = 1:  −log h**", theme, 13, own)
            draw_math(painter, frame.px(0.92), height, "**y = 0:  −log(1 − h)**", theme, 13, rest, anchor=1)
        else:
            draw_curve(painter, frame, chances, costs, theme.ink, 2 * scale)
            draw_math(painter, frame.px(0.08), height, "**−log h**", theme, 13)
        self.plot_points(painter, frame, subject, subject.h if two_curves else np.exp(-subject.costs), subject.costs)
