"""How far the learner has come on one page: first its question, then its task."""

from dataclasses import dataclass

from logreg_gui.state.lessons.lesson import Answer, LessonPage
from logreg_gui.state.snapshot import Snapshot


@dataclass(eq=False)
class Attempt:
    """A task stays done. `proof` is the newest snapshot that met it, and `holds` whether that is the one on screen."""

    page: LessonPage
    answer: Answer | None = None
    proof: Snapshot | None = None
    holds: bool = False

    @property
    def is_asking(self) -> bool:
        return self.page.question is not None and not (self.answer and self.answer.right)

    @property
    def is_complete(self) -> bool:
        return not self.is_asking and (self.page.task is None or self.proof is not None)

    def notice(self, snapshot: Snapshot) -> None:
        task = self.page.task
        self.holds = task is not None and not self.is_asking and task.is_met(snapshot)
        if self.holds:
            self.proof = snapshot
