"""The likelihood L as a product over the points, and L, ℓ and J side by side: all three are best at the same θ."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.analysis.likelihood import Profile, profile
from logreg_gui.state.subject import MOST_POINTS, Subject
from logreg_gui.text.numbers import steady, subscript
from logreg_gui.text.powers import exponential
from logreg_gui.ui.concepts.view import HALVES, ConceptView, draw_curve, split
from logreg_gui.ui.drawing.axes import draw_axes
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.math_text import draw_math
from logreg_gui.ui.drawing.paint import draw_box, draw_dot, pen
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.theme import Theme

_GOLDEN = 0.6180339887  # its multiples spread the points evenly over the height of their strip


def _measure(subject: Subject) -> tuple[float, Profile]:
    """ℓ of all the training points, and its profile in the coordinates that the solver works in."""
    optimum = subject.snapshot.optimum
    along = profile(
        subject.problem, subject.sides, optimum.classifier if optimum and optimum.exists else None, MOST_POINTS
    )
    return along.log_likelihood, along


class LikelihoodView(ConceptView):
    name = "likelihood"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._measured = store.worker()

    @property
    def total(self) -> float | None:
        """ℓ, once it is known."""
        return self._measured.answer[0] if self._measured.answer else None

    def follow(self, subject: Subject | None) -> None:
        if subject is not None and self.is_new(subject.result, subject.sides.code, subject.snapshot.optimum, slot="ℓ"):
            topic = subject.problem, subject.sides.code
            self._measured.ask(subject.problem, topic, lambda: _measure(subject), self.update)

    def about_classes(self, subject: Subject) -> str:
        return super().about_classes(subject) if subject.model.name == "ovr" else ""

    def remark(self, subject: Subject) -> str:
        total = self.total
        parts = (
            "L counts every training point." * subject.sample.is_partial,
            "As a float L would be 0: hence the log." * (total is not None and total < -745),
            "The solver adds a penalty to J, so it stops off the peak."
            if subject.problem.penalised
            else "L, ℓ and J are best at the same θ.",
        )
        return " ".join(filter(None, parts))

    def formulas(self, subject: Subject) -> list[str]:
        total, count = self.total, subject.problem.count
        if total is None:
            return ["L = Π p", "ℓ = log L,   J = −ℓ / m"]
        # The followed point's factor comes first, unless it is held out and so has none.
        factors = [exponential(-cost) for cost in subject.costs[~subject.held_out][::-1][:2]]
        first = factors[0] if subject.held_out[-1] else f"**{factors[0]}**"
        return [
            f"L = Π p = {first} × {factors[1]}{' × …' * (count > 2)} = **{exponential(total)}**",
            f"ℓ = log L = **{steady(total, 2)}**,   J = −ℓ / {count:,} = **{steady(-total / count, 4)}**",
        ]

    def picture(self, painter: QPainter, rect: QRectF, subject: Subject, theme: Theme) -> None:
        upper, lower = split(rect, 0.27)
        title = "p, the probability that each point's own label gets"
        strip = draw_axes(
            painter, upper, theme, (-0.02, 1.02), (-0.15, 1.15), x_ticks=HALVES, y_ticks=[], x_title=title
        )
        draw_box(painter, strip.rect, theme.well, radius=4)
        self.draw_points(
            painter,
            subject,
            strip.pixels(np.exp(-subject.costs), subject.indices.astype(float) * _GOLDEN % 1),
            size=8.5,
        )
        if self._measured.answer is not None:
            self._draw_profiles(painter, lower.adjusted(0, 4, 0, 0), subject, theme, self._measured.answer[1])

    def _draw_profiles(self, painter: QPainter, rect: QRectF, subject: Subject, theme: Theme, along: Profile) -> None:
        scale = theme.scale
        across, costs = (float(along.values[0]), float(along.values[-1])), along.costs
        title = f"θ{subscript(along.term)}{' (standardized)' * subject.problem.standardize}"
        if subject.model.name != "binary":
            title += f" of {subject.name(subject.model.row_classes[subject.sides.row])}"
        whole = draw_axes(painter, rect, theme, across, (0, 1), y_ticks=[], x_title=f"{title}, with the rest of θ held")
        heights = (costs - costs.min()) / max(float(np.ptp(costs)), 1e-300)
        likelihood = np.exp(-subject.problem.count * np.minimum(costs - costs.min(), 1e3))
        for place, (symbol, curve) in enumerate((("L", likelihood), ("ℓ", 1 - heights), ("J", heights))):
            band = QRectF(whole.left, whole.top + place * whole.height / 3, whole.width, whole.height / 3 - 4 * scale)
            draw_box(painter, band, theme.well, radius=4)
            frame = Frame.between(band, across, (-0.14, 1.14))
            draw_math(painter, band.left() - 14 * scale, band.center().y(), symbol, theme, 16, anchor=0.5)
            draw_curve(painter, frame, along.values, curve, theme.ink, 1.7 * scale)
            at = frame.point(along.current, float(np.interp(along.current, along.values, curve)))
            draw_dot(painter, at, 4.8 * scale, theme.accent_ink, pen(theme.card, scale))
        if 0 < (peak := int(costs.argmin())) < len(costs) - 1:
            x = whole.px(float(along.values[peak]))
            painter.setPen(pen(theme.muted, scale, 4 * scale))
            painter.drawLine(QLineF(x, whole.top, x, whole.bottom))
