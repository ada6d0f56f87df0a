"""What the two views of the bowl around J's minimum share."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.analysis.curvature import MOST_ENTRIES, has_small_hessian
from logreg_gui.core.analysis.decay import Bowl
from logreg_gui.core.run.result import StepResult
from logreg_gui.i18n import _
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.charts.chart import Chart
from logreg_gui.ui.charts.view import View
from logreg_gui.ui.concepts.view import draw_caption
from logreg_gui.ui.theme import Theme


class BowlView(View):
    """A subclass measures the bowl where there is one, and writes a caption."""

    def bowl(self, snapshot: Snapshot, result: StepResult) -> Bowl | None:
        if snapshot.optimum is None or not snapshot.optimum.exists or not has_small_hessian(result.problem):
            return None
        bowl = Bowl.of(result.problem)
        return bowl if len(bowl.curvatures) else None

    def why_no_bowl(self, snapshot: Snapshot, result: StepResult) -> str:
        if not has_small_hessian(result.problem):
            return _("This view needs the Hessian, so θ may have at most {limit:,} entries.").format(limit=MOST_ENTRIES)
        if snapshot.optimum is None or snapshot.optimum.exists:
            return _("Measuring J around its minimum…")
        return _("J has no minimum to measure here. Add a penalty, or a point among the other class.")

    def caption(self, snapshot: Snapshot, result: StepResult) -> str:
        """The sentences under the chart, once something is measured."""
        raise NotImplementedError

    def draw(self, painter: QPainter, rect: QRectF, snapshot: Snapshot, theme: Theme, chart: Chart) -> None:
        if snapshot.result is not None and self.measured is not None:
            taken = draw_caption(painter, rect, self.caption(snapshot, snapshot.result), theme)
            rect = rect.adjusted(0, 4, 0, -taken - 4)
        super().draw(painter, rect, snapshot, theme, chart)
