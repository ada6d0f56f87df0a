"""The chart of a run against its steps, for the screen and for exports alike: the cost, or another measure."""

from dataclasses import dataclass, field
from itertools import product
from math import ceil, floor, log10

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.arrays import Floats
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.run.run import Run
from logreg_gui.state.limits import Pair
from logreg_gui.state.series import Series, wanted_series
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import number, steady, subscript
from logreg_gui.text.runs import pin_labels
from logreg_gui.ui.drawing.axes import LEGEND_ROW, LegendEntry, draw_axes, draw_legend, thinned
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.paint import (
    clipped,
    draw_box,
    draw_dot,
    draw_lines,
    draw_text,
    faded,
    mixed,
    pen,
    text_width,
)
from logreg_gui.ui.drawing.ticks import linear_ticks, log_ticks, step_label
from logreg_gui.ui.theme import Theme

_SMALLEST_GAP = 1e-16
_MOST_THETAS = 9


@dataclass(frozen=True)
class StepAxis:
    first: int
    last: float
    logarithmic: bool

    def place(self, steps: Floats | float) -> Floats:
        return np.log10(1.0 + np.asarray(steps)) if self.logarithmic else np.asarray(steps, dtype=float)

    def step(self, place: Floats | float) -> Floats:
        return 10.0 ** np.minimum(place, 12) - 1 if self.logarithmic else np.asarray(place, dtype=float)

    @property
    def span(self) -> Pair:
        return float(self.place(self.first)), float(self.place(self.last))

    def ticks(self, most: float) -> list[tuple[float, str]]:
        if not self.logarithmic or self.last < 10 * self.first:
            steps = [step for step, _ in linear_ticks(self.first, self.last, most, whole=True)]
        else:
            steps = [step for step in (0, *(10**power for power in range(9))) if self.first <= step <= self.last]
        return [(float(self.place(step)), step_label(step)) for step in steps]


@dataclass(eq=False)
class Curve:
    steps: Floats
    values: Floats
    colour: str
    name: str = ""
    width: float = 1.5
    dash: float = 0
    ringed: int = 0  # a step to draw attention to


@dataclass(eq=False)
class _Plot:
    """What to draw, before any scale is applied."""

    curves: list[Curve] = field(default_factory=list)
    best: float | None = None
    best_name: str = ""
    tip: float | None = None  # the value at the step on screen
    logarithmic: bool = False


def draw_run_chart(
    painter: QPainter, rect: QRectF, snapshot: Snapshot, theme: Theme, series: Series
) -> tuple[Frame, StepAxis] | None:
    """Draws what `series` knows already. Returns the mapping, for turning a click into a step."""
    result = snapshot.result
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if result is None:
        text = "J appears here once two classes have points."
        draw_text(painter, rect.center().x(), rect.center().y(), text, theme.font(12), theme.muted, anchor=0.5)
        return None
    run, display = result.run, snapshot.display
    pinned = [pin.step for pin in snapshot.document.pins if display.chart == "cost"]
    # A long pinned run may not squeeze this one's first steps out of sight, except on the log axis.
    reach = max([run.last_step, *(step if display.log_steps else min(step, 3 * run.last_step + 60) for step in pinned)])
    axis = StepAxis(run.first_step, run.first_step + _roomy(reach - run.first_step), display.log_steps)
    if display.chart == "cost":
        plot = _cost_plot(snapshot, result, theme, series, axis, round(rect.width()))
    else:
        plot = _measure_plot(snapshot, result, theme, series)
    frame = _draw(painter, rect, theme, plot, axis, result)
    return frame, axis


def _roomy(steps: int) -> float:
    """The axis grows in jumps, so that the curve is seen to advance."""
    power = 10.0 ** floor(log10(max(steps, 20)))
    return next(factor * power for factor in (1, 1.5, 2, 3, 4, 6, 8, 10) if factor * power >= max(steps, 20))


def _costs(run: Run, start: int, end: int, axis: StepAxis, pixels: int) -> tuple[Floats, Floats]:
    """The recorded costs from one step to another, thinned to the pixels there are."""
    start = max(start, run.first_step)
    costs = run.known_costs()[start - run.first_step : max(int(min(end, axis.last + 1)) + 1 - run.first_step, 0)]
    edges = axis.step(np.linspace(*axis.span, max(pixels // 2, 2))).astype(np.intp) - start
    places, values = thinned(costs, edges)
    return places + start, values


def _cost_plot(
    snapshot: Snapshot, result: StepResult, theme: Theme, series: Series, axis: StepAxis, pixels: int
) -> _Plot:
    run, optimum, scale, pins = result.run, snapshot.optimum, snapshot.display.cost_scale, snapshot.document.pins
    plot = _Plot(tip=snapshot.cost, logarithmic=scale != "linear")
    names = pin_labels(result, pins) if pins else [""]
    for pin, name in zip(pins, names[1:], strict=True):
        stale = pin.is_stale(snapshot.points)
        steps, costs = _costs(pin.run, axis.first, pin.step, axis, pixels)
        own = pin.result.problem.known_optimum
        if scale != "gap" or own is not None:
            costs = np.maximum(costs - own.cost, _SMALLEST_GAP) if own and scale == "gap" else costs
            colour = theme.pin_colour(pin.colour)
            plot.curves.append(
                Curve(steps, costs, colour, name + " (stale)" * stale, dash=3 * stale, ringed=pin.departs)
            )
    for name in wanted_series(snapshot):
        steps, rows = series.known(name, run, result.steps)
        if name == "held-out":
            plot.curves.append(Curve(steps, rows[:, 0], theme.bad, "held out", dash=5))
        else:
            for values, index in reversed(list(zip(rows.T, result.problem.active, strict=False))):
                colour = theme.class_colour(snapshot.points.styles[index])
                plot.curves.append(Curve(steps, values, colour, f"J of {snapshot.points.names[index]}"))
    title = f"this run, {names[0]}" if pins else "sum J" if result.model == "ovr" else "training"
    title = "the right descent" if snapshot.document.replayed else title
    ahead = Curve(
        *_costs(run, result.steps, run.last_step, axis, pixels), mixed(theme.card, theme.accent_ink, 0.3).name()
    )
    ink = theme.ink if result.model == "ovr" and not pins else theme.accent_ink  # the first class is blue too
    so_far = Curve(*_costs(run, axis.first, result.steps, axis, pixels), ink, title * bool(plot.curves), 2.4)
    known = optimum is not None and (optimum.exists or optimum.separable)
    if scale == "gap":
        if optimum is None or not known:
            return _Plot(logarithmic=True)
        for curve in (ahead, so_far):
            curve.values = np.maximum(curve.values - optimum.cost, _SMALLEST_GAP)
        plot.tip = plot.tip and max(plot.tip - optimum.cost, _SMALLEST_GAP)
    elif optimum is not None and known and (optimum.cost > 0 or scale == "linear"):
        plot.best = optimum.cost
        plot.best_name = (
            f"best possible {steady(optimum.cost, 4)}" if optimum.exists else f"tends to {number(optimum.cost)}"
        )
    plot.curves += [ahead, so_far]
    return plot


def _measure_plot(snapshot: Snapshot, result: StepResult, theme: Theme, series: Series) -> _Plot:
    chart = snapshot.display.chart
    steps, rows = series.known(chart, result.run, result.steps)
    if chart == "theta":
        return _Plot(_theta_curves(snapshot, result, theme, steps, rows)[::-1])
    plot = _Plot(logarithmic=chart != "accuracy" and snapshot.display.cost_scale != "linear")
    has_held_out = chart == "accuracy" and snapshot.points.held_out is not None and len(rows) > 0
    if has_held_out:
        plot.curves.append(Curve(steps, rows[:, 1], theme.bad, "held out", dash=5))
    plot.curves.append(Curve(steps, rows[:, 0], theme.accent_ink, "training" * has_held_out, 2.4))
    if len(steps) and steps[-1] == result.steps and np.isfinite(rows[-1, 0]):
        plot.tip = float(rows[-1, 0])
    return plot


def _theta_curves(snapshot: Snapshot, result: StepResult, theme: Theme, steps: Floats, thetas: Floats) -> list[Curve]:
    """Every θⱼ, or where that would be a tangle, those of the chosen class."""
    problem, colours = result.problem, (theme.accent_ink, *theme.pins)
    rows, terms = problem.shape
    shown = range(rows) if rows * terms <= _MOST_THETAS else [min(snapshot.chosen_code, rows - 1)]
    curves: list[Curve] = []
    for row, term in product(shown if len(steps) else [], range(terms)):
        name = f"θ{subscript(term)}" + f" of {result.class_names[row]}" * (rows > 1)
        curves.append(Curve(steps, thetas[:, row * terms + term], colours[len(curves) % len(colours)], name, 1.8))
    return curves


def _value_span(plot: _Plot) -> Pair:
    values = np.concatenate(
        [[np.nan if v is None else v for v in (plot.best, plot.tip)], *(c.values for c in plot.curves)]
    )
    values = values[np.isfinite(values) & (values > 0 if plot.logarithmic else True)].clip(-1e300, 1e300)
    if len(values) == 0:
        return 0.0, 1.0
    low, high = float(values.min()), float(values.max())
    if not plot.logarithmic:
        return min(1.06 * low, 0), 1.06 * high if high > 0 else float(low == 0)
    low, high = log10(low), log10(high)
    return (floor(low), ceil(high)) if high - low > 2 else (low - 0.14 * (high - low) - 0.02, high + 0.05)


def _label_level(painter: QPainter, frame: Frame, theme: Theme, y: float, text: str, lines: list[Floats]) -> None:
    """Name a level line, at whichever end and side of it the curves leave freest."""
    font, scale = theme.font(11), theme.scale
    width = text_width(text, font)
    left, right, under, over = frame.left + 4, frame.right - width, y + 9 * scale, y - 10 * scale
    spots = [(left, under), (right, under)] * (frame.bottom - y > 13 * scale) + [(right, over), (left, over)]

    def crossings(spot: Pair) -> int:
        along = np.linspace(spot[0], spot[0] + width, 12)
        curves = (np.interp(along, line[:, 0], line[:, 1], np.nan, np.nan) for line in lines if len(line))
        return sum(int(np.count_nonzero(np.abs(curve - spot[1]) < 6 * scale)) for curve in curves)

    x, y = next((spot for spot in spots if not crossings(spot)), None) or min(spots, key=crossings)
    draw_box(painter, QRectF(x - 2, y - 6 * scale, width + 4, 12 * scale), faded(theme.card, 0.85), radius=3)
    draw_text(painter, x, y, text, font, theme.muted)


def legend_room(frame: Frame, lines: list[Floats], height: float) -> QRectF:
    """At the top, unless a curve stays up there and a lower place is free.

    A curve counts by the level of its later half, so that the legend does not hop about as it advances.
    """
    long = (line for line in lines if len(line) and line[-1, 0] > frame.left + 0.55 * frame.width)
    levels = [np.sort(line[len(line) // 2 :, 1])[len(line) // 4] for line in long]
    tops = (frame.top + share * frame.height for share in (0, 0.2, 0.4, 0.6))
    free = (top for top in tops if top + height < frame.bottom and not any(-8 < y - top < height + 4 for y in levels))
    return QRectF(frame.left, next(free, frame.top), frame.width, 0.6 * frame.height)


@np.errstate(all="ignore")
def _draw(painter: QPainter, rect: QRectF, theme: Theme, plot: _Plot, axis: StepAxis, result: StepResult) -> Frame:
    scale, up = theme.scale, _value_span(plot)
    y_ticks = log_ticks(*up, rect.height() / (32 * scale)) if plot.logarithmic else None
    frame = draw_axes(
        painter, rect, theme, axis.span, up, x_ticks=axis.ticks(rect.width() / (62 * scale)), y_ticks=y_ticks
    )

    def height(values: Floats | float) -> Floats:
        return np.log10(np.maximum(values, 1e-300)) if plot.logarithmic else np.asarray(values)

    with clipped(painter, frame.rect.adjusted(-1, -3, 2, 2)):
        painter.setPen(pen(theme.faint, scale, 2 * scale))
        marks = {round(float(frame.px(axis.place(span.start)))) for span in result.run.spans if span.marked}
        for mark in marks:
            painter.drawLine(QLineF(mark + 0.5, frame.top, mark + 0.5, frame.bottom))
        if plot.best is not None:
            y = float(frame.py(height(plot.best)))
            painter.setPen(pen(theme.muted, scale, 5 * scale))
            painter.drawLine(QLineF(frame.left, y, frame.right, y))
        lines = []
        for curve in plot.curves:
            known = ~np.isnan(curve.values)
            line = frame.pixels(axis.place(curve.steps[known]), height(curve.values[known]))
            lines.append(line)
            draw_lines(painter, [line], pen(curve.colour, curve.width * scale, curve.dash * scale))
            if curve.ringed and len(line):
                at = QPointF(*line[np.abs(curve.steps[known] - curve.ringed).argmin()])
                draw_dot(painter, at, 7 * scale, None, pen(theme.bad, 1.6 * scale))
    if plot.best is not None:
        _label_level(painter, frame, theme, y, plot.best_name, lines)
    entries = [LegendEntry(curve.name, curve.colour, dash=curve.dash) for curve in plot.curves[::-1] if curve.name]
    if entries:
        draw_legend(painter, legend_room(frame, lines, LEGEND_ROW * scale * len(entries)), theme, entries)
    if plot.tip is not None:
        y = min(max(float(frame.py(height(plot.tip))), frame.top), frame.bottom)
        draw_dot(painter, QPointF(float(frame.px(axis.place(result.steps))), y), 4.5 * scale, theme.accent_ink)
    return frame
