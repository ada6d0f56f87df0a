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
    answer_was_shown: bool = False  # by Show me
    moves_were_shown: bool = False

    @property
    def is_asking(self) -> bool:
        return self.page.question is not None and not (self.answer and self.answer.right)

    @property
    def is_complete(self) -> bool:
        return not self.is_asking and (self.page.task is None or self.proof is not None)

    @property
    def is_earned(self) -> bool:
        """Whether the learner completed the page without Show me."""
        return self.is_complete and not self.answer_was_shown and not (self.moves_were_shown and self.page.task)

    @property
    def has_more_to_show(self) -> bool:
        return self.is_asking or (self.page.moves is not None and not self.moves_were_shown and self.proof is None)

    @property
    def is_begun(self) -> bool:
        return self.answer is not None or self.proof is not None or self.moves_were_shown

    def notice(self, snapshot: Snapshot) -> None:
        task = self.page.task
        self.holds = task is not None and not self.is_asking and task.is_met(snapshot)
        if self.holds:
            self.proof = snapshot
