"""The steps that each α needs. A click runs with that α."""

from math import ceil, floor, log10

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from logreg_gui.state import changes
from logreg_gui.state.comparison import Sweep, Trial
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import counted, number
from logreg_gui.text.runs import solver_label
from logreg_gui.ui.drawing.axes import LegendEntry, draw_axes, draw_legend
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.markers import Look, draw_marker
from logreg_gui.ui.drawing.paint import draw_dot, draw_lines, pen
from logreg_gui.ui.drawing.ticks import step_label
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.widgets.basic import Canvas, describe
from logreg_gui.ui.widgets.keys import claims

_CROSS = 7
_WORDS = {"slow": "too slow", "unsettled": "never settles"}
_ARROWS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class SweepPlot(Canvas):
    pointed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.sweep: Sweep | None = None
        self.trial: Trial | None = None  # the one under the pointer, or reached with the arrows
        self._frame = Frame.between(QRectF(), (0, 1), (0, 1))
        self.setObjectName("sweep")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        describe(self, "Steps needed against α", "Click an α to run with it, or use the arrows and Enter")

    def show_sweep(self, sweep: Sweep | None) -> None:
        self.sweep, self.trial = sweep, None
        self.update()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if self.is_new(snapshot.options):
            self.update()

    def caption(self) -> str:
        sweep, trial = self.sweep, self.trial
        if sweep is None:
            return ""
        if not sweep.holds_for(self.store.document):
            return "Stale: the points, settings or start have changed. Sweep again."
        if trial is not None:
            outcome = _WORDS.get(trial.outcome) or counted(trial.steps, "step")
            return f"α = {number(trial.lr)}: {outcome}. Click to run with it."
        if sweep.best is None:
            advice = "Try another solver." if sweep.options.standardize else "Try Standardize."
            return f"No α gets there in {counted(sweep.budget, 'step')}. {advice}"
        return (
            f"α = {number(sweep.best.lr)} is quickest, with {counted(sweep.best.steps, 'step')}. Click an α to use it."
        )

    def position(self, trial: Trial) -> QPointF:
        """Those that never got there sit in a row above the budget."""
        frame = self._frame
        return frame.point(
            log10(trial.lr), log10(max(trial.steps, 1)) if trial.outcome == "arrived" else frame.span(1)[1]
        )

    def draw(self, painter: QPainter, rect: QRectF, snapshot: Snapshot) -> None:
        sweep, theme = self.sweep, self.store.theme
        if sweep is None:
            return
        scale, trials = theme.scale, sweep.trials
        across = log10(trials[0].lr) - 0.1, log10(trials[-1].lr) + 0.1
        low, limit = floor(log10(max(sweep.best.steps, 1))) if sweep.best else 0, log10(max(sweep.budget, 2))
        top = limit + 0.16 * max(limit - low, 0.5)
        y_ticks = [(float(power), step_label(10**power)) for power in range(low, ceil(limit - 0.2))]
        y_ticks += [(limit, step_label(sweep.budget)), (top, "never")]
        x_ticks = [(float(power), number(10.0**power)) for power in range(ceil(across[0]), floor(across[1]) + 1)]
        goal = "J's limit" if sweep.problem.optimum.separable else f"J* + {number(sweep.tolerance)}"
        title = f"Steps of {solver_label(sweep.options)} to {goal}, against α"
        self._frame = frame = draw_axes(
            painter, rect, theme, across, (low, top), x_ticks=x_ticks, y_ticks=y_ticks, x_title=title
        )
        lr, now = snapshot.options.lr, []
        if lr and snapshot.options.solver == sweep.options.solver and across[0] < log10(lr) < across[1]:
            now = [LegendEntry("α now", theme.muted, dash=3)]
            painter.setPen(pen(theme.muted, scale, 3 * scale))
            painter.drawLine(QLineF(frame.px(log10(lr)), frame.top, frame.px(log10(lr)), frame.bottom))
        looks = {
            "arrived": Look(0, theme.accent_ink, theme.card, 8 * scale, scale),
            "slow": Look(0, theme.card, theme.muted, 6 * scale, 1.3 * scale),
            "unsettled": Look(_CROSS, theme.bad, theme.card, 8 * scale, 0),
        }
        arrived = [self.position(trial) for trial in trials if trial.outcome == "arrived"]
        draw_lines(painter, [np.array([(at.x(), at.y()) for at in arrived])], pen(theme.accent_ink, 1.8 * scale))
        seen = {trial.outcome for trial in trials}
        entries = [LegendEntry(words, theme.ink, looks[name]) for name, words in _WORDS.items() if name in seen]
        corner = QRectF(frame.left - 60 * scale, frame.top, 156 * scale, frame.height - 3)  # ends near the left edge
        draw_legend(painter, corner, theme, entries + now, low=True)
        for trial in trials:
            draw_marker(painter, self.position(trial), looks[trial.outcome])
        if self.trial is not None:
            draw_dot(painter, self.position(self.trial), 6.5 * scale, None, pen(theme.ink, 1.3 * scale))

    def _point_at(self, trial: Trial | None) -> None:
        self.trial = trial
        self.update()
        self.pointed.emit()

    def _use(self) -> None:
        if self.sweep is not None and self.trial is not None:
            values = {"solver": self.sweep.options.solver, "lr": self.trial.lr}
            self.store.edit("choice of α", lambda document: changes.rerun(document, values))
            self.store.player.set_playing(True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.sweep is not None:
            x = event.position().x()
            self._point_at(min(self.sweep.trials, key=lambda trial: abs(self.position(trial).x() - x)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.mouseMoveEvent(event)
            self._use()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut) and self.sweep is not None:
            self._point_at((self.sweep.best or self.sweep.trials[0]) if event.type() == QEvent.Type.FocusIn else None)
        return claims(event, _ARROWS) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ARROWS and self.sweep is not None:
            trials = self.sweep.trials
            self._point_at(trials[(trials.index(self.trial or trials[0]) + _ARROWS[key]) % len(trials)])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._use()
        else:
            event.ignore()
