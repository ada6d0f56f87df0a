"""Keeps numbers that change with every step readable."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from logreg_gui.state.snapshot import Snapshot


class Throttle(QTimer):
    """Calls `run` at once, but only once in `interval` milliseconds while steps pour in: nobody reads faster."""

    def __init__(self, parent: QWidget, run: Callable[[], object], interval: int = 100) -> None:
        super().__init__(parent, singleShot=True, interval=interval)
        self._run, self._owed = run, False
        self._lineage = object()
        self.timeout.connect(self._pay)

    def ask(self, snapshot: Snapshot) -> None:
        before, self._lineage, self._owed = self._lineage, snapshot.document.lineage, True
        if not (self.isActive() and before is self._lineage and (snapshot.playing or snapshot.finishing)):
            self._pay()

    def _pay(self) -> None:
        if self._owed:
            self._owed = False
            self.start()
            self._run()
