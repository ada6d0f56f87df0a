"""Lets a worker have charts drawn on the interface's thread, the only one on which pyqtgraph works."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from logreg_gui.core.interrupt import checkpoint
from logreg_gui.ui.charts.chart import Chart


class Easel(QObject):
    _asked = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._chart = Chart()
        self._asked.connect(self._draw, Qt.ConnectionType.QueuedConnection)

    def use(self, draw: Callable[[Chart], object]) -> None:
        """Call `draw` with a chart on the interface's thread, and wait for it."""
        if self.thread().isCurrentThread():
            draw(self._chart)
            return
        future: Future[Any] = Future()
        self._asked.emit(draw, future)
        try:
            while not wait([future], 0.02).done:
                checkpoint()
        finally:
            future.cancel()
        future.result()

    def _draw(self, draw: Callable[[Chart], object], future: Future[Any]) -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(draw(self._chart))
            except Exception as error:
                future.set_exception(error)


@cache
def easel() -> Easel:
    """The first call has to come from the interface's thread."""
    return Easel()
