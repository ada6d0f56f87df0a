"""The card that is always in sight: J at this step, and its curve."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu

from logreg_gui.state.display import CHARTS, COST_SCALES
from logreg_gui.state.series import Series, wanted_series
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import number, percent, steady
from logreg_gui.ui.charts.run_chart import StepAxis, draw_run_chart
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.widgets.basic import Canvas, Card, Readout, describe, menu_button, on_paper, row


def chart_title(snapshot: Snapshot) -> str:
    chart, problem = snapshot.display.chart, snapshot.problem
    return "Cost J(θ) with penalty" if chart == "cost" and problem and problem.penalised else CHARTS[chart]


class RunChart(Canvas):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.series, self._worker = Series(), store.worker()
        self._mapping: tuple[Frame, StepAxis] | None = None
        self.setObjectName("cost")
        self.setMinimumHeight(84)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        describe(self, "Chart of the run", "Click or drag to go to a step. A dotted line marks a change.")

    def show_snapshot(self, snapshot: Snapshot) -> None:
        result, display, names = snapshot.result, snapshot.display, wanted_series(snapshot)
        if self.is_new(result, names, slot="series") and result is not None and names:

            def fill() -> None:
                self.series.fill(names, result.run, result.steps)

            if not self._worker.try_now(result.problem, fill, 0.004):
                moved_on = self.is_new(snapshot.document.lineage, names, slot="subject")
                self._worker.submit(fill, lambda _: self._filled(), interrupt=moved_on)
        looks = display.chart, display.cost_scale, display.log_steps, snapshot.chosen_code
        if self.is_new(snapshot.document, snapshot.measured, snapshot.optimum, result and result.run.last_step, looks):
            self.update()

    def _filled(self) -> None:
        self.update()
        self.store.publish()

    def draw(self, painter: QPainter, rect: QRectF, snapshot: Snapshot) -> None:
        self._mapping = draw_run_chart(painter, rect, snapshot, self.store.theme, self.series)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._mapping is not None and event.buttons() & Qt.MouseButton.LeftButton:
            frame, axis = self._mapping
            self.store.player.seek(round(float(axis.step(frame.value_at(event.position())[0]))))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


class CostCard(Card):
    def __init__(self, store: Store, charts: QMenu, scales: QMenu) -> None:
        super().__init__(store)
        self._title = menu_button("", "Choose what to plot against the steps", charts, "quiet")
        self._value = on_paper(Readout(store, "The value at this step", 17, bold=True))
        self._value.setObjectName("cost-value")
        self._scale = menu_button("", "Choose the scales of the chart", scales, "quiet")
        self._chart = on_paper(RunChart(store))
        header = row(self._title, self._value, self._scale, spacing=2)
        header.setStretch(1, 1)
        self.body.setContentsMargins(7, 7, 7, 6)
        self.body.setSpacing(0)
        self.body.addLayout(header)
        self.body.addWidget(self._chart, 1)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        display, title = snapshot.display, chart_title(snapshot)
        if self.is_new(title, display.cost_scale):
            self._title.setText(title)
            self._title.setFont(self.store.theme.font(12, bold=True))
            scale = COST_SCALES[display.cost_scale]
            if display.chart != "cost":
                scale = "Log" if display.cost_scale != "linear" and display.chart in ("gradient", "step") else "Linear"
            self._scale.setText(scale)
        value = self._value_text(snapshot)
        # While a worker is catching up the last value stays, greyed, so that nothing flickers.
        self._value.set_text(self._value.text if value is None else value, muted=value is None)

    def _value_text(self, snapshot: Snapshot) -> str | None:
        chart, result = snapshot.display.chart, snapshot.result
        if result is None or chart == "theta":
            return ""
        if chart == "cost":
            return None if snapshot.cost is None else steady(snapshot.cost, 4)
        if chart == "accuracy":
            return percent(snapshot.measured.accuracy) if snapshot.measured else None
        self._chart.show_snapshot(snapshot)
        steps, rows = self._chart.series.known(chart, result.run, result.steps)
        return None if not len(steps) else "" if steps[-1] == 0 and chart == "step" else number(rows[-1, 0], 3)
