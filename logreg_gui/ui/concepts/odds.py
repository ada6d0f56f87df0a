"""Probability, odds and log-odds side by side. The last is θᵀx itself, so it is a straight line."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.model.models import sigmoid
from logreg_gui.state.subject import Subject
from logreg_gui.text.numbers import steady
from logreg_gui.text.powers import exponential
from logreg_gui.ui.concepts.view import HALVES, ConceptView, beyond, chance, draw_curve, score_reach
from logreg_gui.ui.drawing.axes import draw_axes
from logreg_gui.ui.drawing.math_text import draw_math
from logreg_gui.ui.drawing.ticks import linear_ticks
from logreg_gui.ui.theme import Theme

_HIGHEST_ODDS = 10.0
_REACH = 4, 10  # of the axis of scores, at least and at most


class OddsView(ConceptView):
    name = "odds"

    def formulas(self, subject: Subject) -> list[str]:
        z = subject.z[-1]
        h, rest = map(chance, sigmoid(np.array([z, -z])))
        return [
            f"odds = h / (1 − h) = {h} / {rest} = **{exponential(z)}**",
            f"log-odds = log {exponential(z)} = **{steady(z)}** = {subject.z_name}",
        ]

    def remark(self, subject: Subject) -> str:
        off_scale = (subject.z > np.log(_HIGHEST_ODDS)) | (subject.z < -_REACH[1])
        return beyond(int(np.count_nonzero(off_scale)), "the scale of odds")

    def picture(self, painter: QPainter, rect: QRectF, subject: Subject, theme: Theme) -> None:
        reach, scale, width = score_reach(subject, *_REACH), theme.scale, rect.width() / 3
        z, own = np.linspace(-reach, reach, 121), subject.z.clip(-reach, reach)
        in_sight = own <= np.log(_HIGHEST_ODDS)
        in_sight[-1] = True
        odds_ticks = [(value, f"{value:g}") for value in (0.0, 1.0, 5.0, _HIGHEST_ODDS)]
        panels = (
            ("Probability", "h", (0.0, 1.0), HALVES, sigmoid(z), subject.h, None),
            ("Odds", "h / (1 − h)", (0.0, _HIGHEST_ODDS), odds_ticks, np.exp(z), np.exp(own), in_sight),
            ("Log-odds", "log(h / (1 − h))", (-reach, reach), linear_ticks(-reach, reach, 6), z, own, None),
        )
        across = linear_ticks(-reach, reach, width / (36 * scale))
        for place, (title, formula, up, ticks, curve, y, shown) in enumerate(panels):
            part = QRectF(rect.left() + place * width, rect.top() + 40 * scale, width, rect.height() - 40 * scale)
            frame = draw_axes(
                painter, part, theme, (-reach, reach), up, x_ticks=across, y_ticks=ticks, x_title=subject.z_name
            )
            middle = frame.rect.center().x()
            draw_math(painter, middle, rect.top() + 6 * scale, f"**{title}**", theme, 13, anchor=0.5)
            draw_math(painter, middle, rect.top() + 23 * scale, formula, theme, 12, theme.muted, anchor=0.5)
            draw_curve(painter, frame, z, curve, theme.ink, 1.8 * scale)
            self.plot_points(painter, frame, subject, own, y, shown)
