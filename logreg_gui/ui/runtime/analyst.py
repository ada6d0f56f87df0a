"""Works out what the views want to know of the step on screen: at once where that is quick, else on workers."""

from time import thread_time
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from logreg_gui.core.problem import Problem
from logreg_gui.core.run.result import StepResult
from logreg_gui.state.document import Document
from logreg_gui.state.snapshot import Findings, measure

if TYPE_CHECKING:
    from logreg_gui.ui.runtime.store import Store

_DIAGNOSE_EVERY_MS = 200
_FIRST_DIAGNOSIS_MS = 60


class Analyst(QObject):
    def __init__(self, store: "Store") -> None:
        super().__init__(store)
        self._store = store
        self.measured: StepResult | None = None
        self.findings: Findings | None = None
        self._document: Document | None = None
        self._pause_ms = _DIAGNOSE_EVERY_MS  # longer where examining is slow, to leave the solver most of the time
        self._preferred = ""  # the code of the diagnosis that the user has turned to
        self._measurer, self._searcher, self._examiner = store.worker(), store.worker(), store.worker()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._examine)

    def follow(self, document: Document) -> None:
        before, self._document = self._document, document
        if before is document:
            return
        result = document.result
        if before is None or before.lineage is not document.lineage:
            self.findings, self._preferred = None, ""
        if before is None or before.problem is not document.problem:
            self.measured = None
            self._measurer.cancel()
            self._searcher.cancel()
            self._examiner.cancel()
            if result is not None:
                self._find_optimum(result.problem)
        if result is not None:
            self._measure(result)
            if not self._timer.isActive():
                self._timer.start(self._pause_ms if self.findings else _FIRST_DIAGNOSIS_MS)

    def rotate(self) -> None:
        """Put the next diagnosis first."""
        if self.findings is not None and len(self.findings.diagnoses) > 1:
            self._preferred = self.findings.diagnoses[1].code
            self.findings = self.findings.leading_with(self._preferred)

    @property
    def is_waiting(self) -> bool:
        return self._timer.isActive()

    def stop(self) -> None:
        self._timer.stop()

    def _find_optimum(self, problem: Problem) -> None:
        self._searcher.ask(problem, problem, lambda: problem.optimum, self._found_optimum)

    def _found_optimum(self) -> None:
        self._timer.start(0)
        self._store.publish()

    def _measure(self, result: StepResult) -> None:
        if self._measurer.try_now(result.problem, lambda: measure(result)):
            self.measured = result
        elif self.measured is not None and self._store.player.is_moving:
            return  # a pass for every step would halve the solver's pace, so the examination brings it along
        else:
            self._measurer.submit(lambda: measure(result), self._take_measurement, interrupt=False)

    def _take_measurement(self, result: StepResult) -> None:
        self.measured = result
        self._store.publish()

    def _examine(self) -> None:
        document = self._store.document
        if document.result is not None and not self._searcher.busy:
            self._examiner.submit(lambda: _findings(document), self._take_findings, interrupt=False)

    def _take_findings(self, timed: tuple[Findings, float]) -> None:
        findings, seconds = timed
        self._pause_ms = min(max(_DIAGNOSE_EVERY_MS, round(8000 * seconds)), 1000)
        result, now = findings.document.result, self._store.document
        if result and result.problem is now.problem and self.measured is not now.result:
            self.measured = result
        if findings.document.lineage is now.lineage:
            self.findings = findings.after(self.findings).leading_with(self._preferred)
            self._store.publish()


def _findings(document: Document) -> tuple[Findings, float]:
    """And the seconds that they took."""
    from logreg_gui.core.diagnoses import diagnose, lr_bounds
    from logreg_gui.state.review import verdicts
    from logreg_gui.text.ending import ending

    result = document.result
    assert result is not None
    began = thread_time()
    diagnoses = (*verdicts(document), *diagnose(measure(result)))
    findings = Findings(document, diagnoses, lr_bounds(result.problem, result.options), ending(result))
    return findings, thread_time() - began
