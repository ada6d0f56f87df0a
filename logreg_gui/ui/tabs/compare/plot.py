"""How far each run is above its least J, against steps, passes over the data, or time."""

from math import ceil, floor, log10

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.arrays import Floats
from logreg_gui.core.run.result import StepResult
from logreg_gui.state.comparison import Entrant
from logreg_gui.state.document import Pin
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.runs import solver_label
from logreg_gui.ui.charts.run_chart import StepAxis
from logreg_gui.ui.drawing.axes import draw_axes, thinned
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.paint import CachedLayer, clipped, draw_dot, draw_lines, draw_text, elided, mixed, pen
from logreg_gui.ui.drawing.ticks import Ticks, log_ticks
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.theme import Theme
from logreg_gui.ui.widgets.basic import Canvas, describe

MEASURES = {"steps": "Steps", "passes": "Passes", "time": "Time"}
_TITLES = {"steps": "steps", "passes": "passes over the data", "time": "time"}
_TICK = 1e-5  # the unit of the time axis, in seconds
_DURATIONS = ("10 µs", "0.1 ms", "1 ms", "10 ms", "0.1 s", "1 s", "10 s", "100 s", "1,000 s")
_LOWEST_POWER = -12
_KEY_WIDTH = 86

Line = tuple[Floats, Floats]  # the amounts along the axis, and log₁₀ (J − J*)


def entrant_colour(entrant: Entrant, theme: Theme) -> str:
    return theme.accent_ink if entrant.pin is None else theme.pin_colour(entrant.pin.colour)


@np.errstate(all="ignore")
def gap_line(result: StepResult, measure: str) -> Line:
    """What is known already, thinned to a few hundred points."""
    run, optimum = result.run, result.problem.known_optimum
    if optimum is None or not (optimum.exists or optimum.separable):
        return np.zeros(0), np.zeros(0)
    costs = run.known_costs()[: result.steps + 1 - run.first_step]
    places, costs = thinned(costs, np.geomspace(1, len(costs) + 1, 110).astype(np.intp) - 1)
    amounts = places + run.first_step
    if measure != "steps":
        effort = run.effort(amounts.astype(np.intp))
        amounts = effort[:, 0] if measure == "passes" else effort[:, 1] / _TICK
    known = ~np.isnan(amounts)
    return amounts[known], np.log10(np.clip(costs[known] - optimum.cost, 10.0**_LOWEST_POWER, 1e300))


class GapPlot(Canvas):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.measure, self.has_key = "steps", False
        self.chosen: Pin | None = None
        self._pinned: list[tuple[Entrant, Line]] = []
        self._edition = object()
        self._behind, self._frame = CachedLayer(), Frame.between(QRectF(), (0, 1), (0, 1))
        self.setObjectName("gaps")
        describe(self, "Chart of the runs", "J − J*: how far each run still is above the least J that it could reach")

    def show_runs(self, pinned: list[Entrant], measure: str) -> None:
        self.measure, self._edition = measure, object()
        self._pinned = [(entrant, gap_line(entrant.result, measure)) for entrant in pinned]
        self.update()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if self.is_new(snapshot.document, snapshot.measured, snapshot.optimum):
            self.update()

    def draw(self, painter: QPainter, rect: QRectF, snapshot: Snapshot) -> None:
        theme, result = self.store.theme, snapshot.result
        own = gap_line(result, self.measure) if result else (np.zeros(0), np.zeros(0))
        lines = [line for line in (own, *(line for _, line in self._pinned)) if len(line[0])]
        # Both axes grow by whole powers of ten, so they seldom change during Play.
        axis = StepAxis(0, 10.0 ** ceil(log10(max([10, *(line[0][-1] for line in lines)]))), True)
        low = floor(min([-1, *(line[1].min() for line in lines)]))
        high = ceil(max([low + 1, *(min(line[1].max(), line[1][0] + 4) for line in lines)]))
        key = self._edition, axis, low, high, theme, self.chosen, self.has_key
        self._behind.draw(painter, rect, key, lambda layer: self._draw_behind(layer, rect, axis, (low, high)))
        self._draw_line(painter, axis, own, theme.accent_ink, 2.4)

    def _draw_behind(self, painter: QPainter, rect: QRectF, axis: StepAxis, up: tuple[float, float]) -> None:
        theme = self.store.theme
        area = rect.adjusted(0, 0, -_KEY_WIDTH * theme.scale * self.has_key, 0)
        x_ticks, y_ticks = self._ticks(axis, area.width()), log_ticks(*up, rect.height() / (30 * theme.scale))
        title = f"J − J* against {_TITLES[self.measure]}"
        self._frame = draw_axes(painter, area, theme, axis.span, up, x_ticks=x_ticks, y_ticks=y_ticks, x_title=title)
        for entrant, line in sorted(self._pinned, key=lambda pair: pair[0].pin is self.chosen):
            colour, is_chosen = entrant_colour(entrant, theme), entrant.pin is self.chosen
            if self.chosen is not None and not is_chosen:
                colour = mixed(theme.card, colour, 0.35).name()
            self._draw_line(painter, axis, line, colour, 2.4 if is_chosen else 1.5, 3 * entrant.stale)
        if self.has_key:
            self._draw_key(painter, rect.adjusted(area.width() + 6, 0, 0, 0))
        if self.store.snapshot.result is None and not self._pinned:
            middle = self._frame.rect.center()
            draw_text(painter, middle.x(), middle.y(), "No run yet.", theme.font(12), theme.muted, anchor=0.5)

    def _draw_key(self, painter: QPainter, rect: QRectF) -> None:
        """In place of the table. Its rows close up, so that every run is named."""
        theme = self.store.theme
        named = [(_short(entrant, self._pinned), entrant_colour(entrant, theme)) for entrant, _ in self._pinned]
        row = min(15 * theme.scale, rect.height() / (len(named) + 1))
        font = theme.font(min(11, max(row / theme.scale - 1.5, 8)))
        for place, (name, colour) in enumerate([("this run", theme.accent_ink), *named]):
            x, y = rect.left() + 13 * theme.scale, rect.top() + (place + 0.5) * row
            draw_dot(painter, QPointF(x - 8 * theme.scale, y), 3.2 * theme.scale, colour)
            draw_text(painter, x, y, elided(name, font, rect.right() - x), font, theme.ink)

    def _ticks(self, axis: StepAxis, width: float) -> Ticks:
        if self.measure != "time":
            return axis.ticks(width / 50)
        ticks = [
            (float(axis.place(10**power)), text) for power, text in enumerate(_DURATIONS) if 10**power <= axis.last
        ]
        return [(0, "0"), *ticks[1:]] if len(ticks) > 2 else ticks

    def _draw_line(
        self, painter: QPainter, axis: StepAxis, line: Line, colour: str, width: float, dash: int = 0
    ) -> None:
        scale, frame = self.store.theme.scale, self._frame
        pixels = frame.pixels(axis.place(line[0]), line[1])
        with clipped(painter, frame.rect.adjusted(-4, -4, 4, 4)):
            draw_lines(painter, [pixels], pen(colour, width * scale, dash * scale))
            if len(pixels):
                draw_dot(painter, QPointF(*pixels[-1]), (width + 1) * scale, colour)


def _short(entrant: Entrant, pinned: list[tuple[Entrant, Line]]) -> str:
    """Its solver alone, where no other pinned run has the same."""
    name = solver_label(entrant.result.options)
    alike = sum(solver_label(other.result.options) == name for other, _ in pinned)
    if alike == 1 and entrant.label.startswith(name):
        return name
    return entrant.label.removeprefix(f"{name}, " * (alike == len(pinned)))
