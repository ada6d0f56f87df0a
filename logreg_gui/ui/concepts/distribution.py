"""The logistic distribution. Along the normal of a straight boundary, the model's h is its F."""

from dataclasses import dataclass
from math import log

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.analysis.two_sided import Logistic, along_normal
from logreg_gui.core.arrays import Floats
from logreg_gui.state.subject import Subject
from logreg_gui.text.numbers import number, steady
from logreg_gui.ui.concepts.view import HALVES, ConceptView, beyond, chance, draw_curve, score_reach, split
from logreg_gui.ui.drawing.axes import draw_axes
from logreg_gui.ui.drawing.math_text import draw_math
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.theme import Theme
from logreg_gui.ui.widgets.basic import STRETCH, Readout, button, column, holder, row
from logreg_gui.ui.widgets.sliders import Slider

_NOTCHES = 200
_NARROWEST = 0.01  # the least γ on the slider, as a share of the greatest


@dataclass(frozen=True, eq=False)
class _Axis:
    """Where the points lie, the stretch in view, and the model's own distribution if it has one."""

    title: str
    x: Floats
    middle: float
    reach: float
    fitted: Logistic | None
    is_normal: bool = False

    @classmethod
    def of(cls, subject: Subject) -> "_Axis":
        line = subject.sides.line()
        if line is None:
            title = "x = θᵀx, the score" if subject.model.uses_sigmoid else "x = z, the log-odds"
            return cls(title, subject.z, 0, score_reach(subject, 6), Logistic(0, 1))
        normal, fitted = along_normal(line) or (np.array([1.0, 0.0]), None)
        x = subject.X @ normal
        low, high = float(x.min()), float(x.max())
        reach = max(0.6 * (high - low), 1e-12 * abs(high)) if high > low else max(abs(high), 1.0)
        title = "x, the distance along the boundary's normal" if fitted else "x = x₁"
        return cls(title, x, (low + high) / 2, max(reach, 1e-150), fitted, fitted is not None)


class DistributionView(ConceptView):
    name = "distribution"

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._axis = _Axis("", np.zeros(0), 0, 1, None)
        self.shown = Logistic(0, 1)
        self._location = Slider(store, "Location μ", "Move the distribution: F is ½ at μ", self._move)
        self._spread = Slider(store, "Spread γ", "Widen or narrow the distribution", self._widen)
        self._location.setObjectName("location")
        self._spread.setObjectName("spread")
        self._values = Readout(store, "The value of μ"), Readout(store, "The value of γ")
        self._reset = button("Follow the model", "Take μ and γ from the fitted model again", self._follow_model)
        keeps_place = self._reset.sizePolicy()
        keeps_place.setRetainSizeWhenHidden(True)  # or the sliders would shrink under the pointer
        self._reset.setSizePolicy(keeps_place)
        rows = [row(*pair) for pair in zip(self._values, (self._location, self._spread), strict=True)]
        for line, slider in zip(rows, (self._location, self._spread), strict=True):
            line.setStretch(0, 3)
            line.setStretch(1, 4)
            slider.setSingleStep(2)
        self._controls = holder(row(column(*rows, spacing=2), self._reset, spacing=10))
        layout = column(self._controls, STRETCH)
        layout.setContentsMargins(6, 2, 6, 0)
        self.setLayout(layout)

    def _move(self, notch: int) -> None:
        self.store.set_display(location=self._axis.middle + self._axis.reach * (2 * notch / _NOTCHES - 1))

    def _widen(self, notch: int) -> None:
        self.store.set_display(spread=float(f"{self._axis.reach * _NARROWEST ** (1 - notch / _NOTCHES):.3g}"))

    def _follow_model(self) -> None:
        self.store.set_display(location=None, spread=None)

    @property
    def _is_moved(self) -> bool:
        display = self.store.snapshot.display
        return display.location is not None or display.spread is not None

    def follow(self, subject: Subject | None) -> None:
        self._controls.setVisible(subject is not None)
        if subject is None:
            return
        axis = self._axis = _Axis.of(subject)
        display, usual = subject.snapshot.display, axis.fitted or Logistic(axis.middle, axis.reach / 6)
        shown = self.shown = Logistic(
            usual.location if display.location is None else display.location,
            max(display.spread or usual.spread, 1e-300),
        )
        shares = (
            (shown.location - axis.middle) / axis.reach / 2 + 0.5,
            1 - (log(shown.spread) - log(axis.reach)) / log(_NARROWEST),
        )
        for slider, share in zip((self._location, self._spread), shares, strict=True):
            slider.show_value(round(_NOTCHES * min(max(share, 0), 1)), 0, _NOTCHES)
        self._values[0].set_text(f"μ = {steady(shown.location)}")
        self._values[1].set_text(f"γ = {steady(shown.spread)}")
        self._reset.setVisible(self._is_moved)

    def free_part(self, rect: QRectF) -> QRectF:
        return rect.adjusted(0, self._controls.geometry().bottom(), 0, 0)

    def formulas(self, subject: Subject) -> list[str]:
        x, fitted = self._axis.x[-1:], self._axis.fitted
        value = f"F({steady(x[0])}) = 1 / (1 + e^{{−(x − μ)/γ}}) = **{chance(self.shown.cumulative(x)[0])}**"
        if fitted is None:
            tie = "θ₁ = θ₂ = 0, so the model has no boundary yet"
        elif self._axis.is_normal:
            tie = f"h = F at μ = −θ₀ / ‖w‖ = **{steady(fitted.location)}**, γ = 1 / ‖w‖ = **{steady(fitted.spread)}**"
        else:
            tie = "h = F at μ = **0**, γ = **1**"
        return [value + " = h" * (fitted is not None and not self._is_moved), tie]

    def remark(self, subject: Subject) -> str:
        if self._axis.fitted is None:
            return "Take a step to get one."
        if not self._axis.is_normal:
            outside = int(np.count_nonzero(np.abs(self._axis.x) > self._axis.reach))
            return f"This boundary has no single normal. {beyond(outside, 'the ends')}".strip()
        return "w = (θ₁, θ₂) is the normal" + ("." if subject.model.uses_sigmoid else ", in the θ that gives z.")

    def picture(self, painter: QPainter, rect: QRectF, subject: Subject, theme: Theme) -> None:
        axis, shown, scale = self._axis, self.shown, theme.scale
        across = axis.middle - axis.reach, axis.middle + axis.reach
        curves = [(axis.fitted, theme.muted, 1.3, 5)] if axis.fitted and self._is_moved else []
        curves.append((shown, theme.accent_ink if self._is_moved else theme.ink, 2, 0))
        peak = max(0.25 / shown.spread, 1 / axis.reach)
        upper, lower = split(rect, 0.56)
        top = draw_axes(painter, upper, theme, across, (-0.04, 1.04), x_ticks=[], y_ticks=HALVES)
        bottom = draw_axes(painter, lower, theme, across, (0, 1.1 * peak), y_ticks=[(0.0, "0")], x_title=axis.title)
        for curve, colour, width, dash in curves:
            near = curve.location + curve.spread * np.linspace(-8, 8, 65)
            x = np.sort(np.append(np.linspace(*across, 40), near.clip(*across)))
            draw_curve(painter, top, x, curve.cumulative(x), colour, width * scale, dash * scale)
            draw_curve(painter, bottom, x, np.minimum(curve.density(x), 2 * peak), colour, width * scale, dash * scale)
        if across[0] < shown.location < across[1]:
            for frame in (top, bottom):
                draw_curve(painter, frame, np.full(2, shown.location), np.array(frame.span(1)), theme.faint, 1, 3)
            draw_math(painter, top.px(shown.location), (top.bottom + bottom.top) / 2, "μ", theme, 13, anchor=0.5)
        draw_math(painter, top.left + 4, top.py(0.8), "F(x; μ, γ)", theme, 13, curves[-1][1])
        if len(curves) > 1:
            draw_math(painter, top.left + 4, top.py(0.8) + 16 * scale, "dashed: the model", theme, 11, theme.muted)
        draw_math(painter, bottom.left + 4, bottom.top + 4 * scale, "density f = F′", theme, 13, curves[-1][1])
        height = f"peak 1/(4γ) = {number(0.25 / shown.spread, 3)}"
        draw_math(painter, bottom.right, bottom.top + 4 * scale, height, theme, 11, theme.muted, anchor=1)
        self.draw_points(painter, subject, top.pixels(axis.x.clip(*across), subject.y))
