"""What the confusion matrix and the ROC chart have in common."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.analysis.metrics import Assessment
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import printable
from logreg_gui.ui.drawing.paint import draw_text
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.widgets.basic import Canvas

SETS = ("training", "held out")


class AssessmentView(Canvas):
    """Draws the newest assessment. With many points that comes from a worker, a few steps late."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.assessment: Assessment | None = None
        self.held_out = False
        self.names: list[str] = []  # of the classes that take part
        self.styles: list[int] = []

    def set_assessment(self, assessment: Assessment | None) -> None:
        self.assessment = assessment
        if assessment is not None:
            points, active = assessment.problem.points, assessment.problem.active
            self.names = [printable(points.names[index]) for index in active]
            self.styles = [points.styles[index] for index in active]
        self.update()

    @property
    def chosen_set(self) -> int:
        """Its place in an assessment's lists."""
        return int(self.held_out and self.assessment is not None and len(self.assessment.confusions) > 1)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if self.is_new(id(snapshot.selection)):
            self.update()

    def draw_waiting(self, painter: QPainter, rect: QRectF) -> None:
        theme, middle = self.store.theme, rect.center()
        draw_text(painter, middle.x(), middle.y(), "Going through the points…", theme.font(12), theme.muted, anchor=0.5)
