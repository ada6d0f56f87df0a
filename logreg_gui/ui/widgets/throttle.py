"""Keeps numbers that change with every step readable."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from logreg_gui.state.pace import is_small
from logreg_gui.state.snapshot import Snapshot


class Throttle(QTimer):
    """Calls `run` at once, but only ten times a second while steps pour in: nobody reads faster.

    On a large problem it is three times a second, because a pass over the points takes as long as a step.
    """

    def __init__(self, parent: QWidget, run: Callable[[], object]) -> None:
        super().__init__(parent, singleShot=True)
        self._run, self._owed = run, False
        self._lineage, self._rest_ms = object(), 0
        self.timeout.connect(self._pay)

    def ask(self, snapshot: Snapshot) -> None:
        before, self._lineage, self._owed = self._lineage, snapshot.document.lineage, True
        self._rest_ms = 100 if snapshot.problem is None or is_small(snapshot.problem) else 333
        if not (self.isActive() and before is self._lineage and (snapshot.playing or snapshot.finishing)):
            self._pay()

    def _pay(self) -> None:
        if self._owed:
            self._owed = False
            self.start(self._rest_ms)
            self._run()
