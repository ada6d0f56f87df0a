"""A value that follows the run: worked out at once where that is quick, else on a worker and a little late."""

from collections.abc import Callable
from typing import Generic, TypeVar

from logreg_gui.ui.runtime.store import Store

T = TypeVar("T")
QUICK_WORK = 400_000  # a problem this small allows a few passes over its points in every frame


class Latest(Generic[T]):
    def __init__(self, store: Store, arrived: Callable[[], object]) -> None:
        self.value: T | None = None
        self._worker, self._arrived = store.worker(), arrived
        self._topic: object = None

    def request(self, topic: object, work: Callable[[], T], *, quick: bool) -> None:
        """The old value stays until the new one comes, unless it was about another `topic`."""
        if topic != self._topic or quick:
            self._worker.cancel()
            self._topic, self.value = topic, work() if quick else None
        if not quick:
            self._worker.submit(work, self._take, interrupt=False)

    def forget(self) -> None:
        self._worker.cancel()
        self._topic = self.value = None

    def _take(self, value: T) -> None:
        self.value = value
        self._arrived()
