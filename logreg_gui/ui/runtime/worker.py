"""Runs work off the interface's thread, and hands the result back on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Event, Thread
from time import perf_counter, sleep
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from logreg_gui.core.interrupt import Cancelled, cancellable

T = TypeVar("T")

_interface_rests = Event()
_interface_rests.set()


@contextmanager
def right_of_way() -> Iterator[None]:
    """Workers wait at their next checkpoint until this block is over.

    Each numpy call lets go of Python's lock, and a busy worker would take it every time, stretching the frame.
    """
    is_outermost = _interface_rests.is_set()
    _interface_rests.clear()
    try:
        yield
    finally:
        if is_outermost:
            _interface_rests.set()


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    done: Callable[[Any], object] | None
    failed: Callable[[Exception], object] | None
    cancelled: bool = False
    result: Any = None
    error: Exception | None = None
    yielded_at: float = 0.0

    def give_way(self) -> bool:
        """Called at each checkpoint. Says whether the job is cancelled."""
        if not _interface_rests.is_set():
            _interface_rests.wait(0.05)
        elif perf_counter() > self.yielded_at + 0.003:
            sleep(0)  # a thread that retakes the lock within microseconds is never forced to hand it over
            self.yielded_at = perf_counter()
        return self.cancelled


class Worker(QObject):
    """One job at a time, and only the newest waits. Cancelled work stops at its next `checkpoint()`.

    Make one with `store.worker()`, so that closing the window stops it.
    """

    _ended = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: _Job | None = None
        self._waiting: _Job | None = None
        self._thread: Thread | None = None
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._stopped = False
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        # A job starts once the picture that asked for it is painted, so that the two do not compete.
        self._starter = QTimer(self, singleShot=True, interval=1)
        self._starter.timeout.connect(self._start_next)

    @property
    def busy(self) -> bool:
        return self._running is not None or self._waiting is not None

    def submit(
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        *,
        interrupt: bool = True,
    ) -> None:
        """Without `interrupt` the running job finishes first, so that a stream of requests still gets answers."""
        if interrupt:
            self.cancel()
        self._waiting = _Job(work, done, failed)
        self._starter.start()

    def cancel(self) -> None:
        self._waiting = None
        if self._running is not None:
            self._running.cancelled = True

    def stop(self) -> None:
        """For good. A user's function that never returns is left behind, as the thread is a daemon."""
        self._stopped = True
        self.cancel()
        if self._thread is not None:
            self._jobs.put(None)
            self._thread.join(3)

    def _start_next(self) -> None:
        if self._running is None and self._waiting is not None and not self._stopped:
            self._running, self._waiting = self._waiting, None
            self._jobs.put(self._running)
            if self._thread is None:
                self._thread = Thread(target=self._serve, name="logreg-gui", daemon=True)
                self._thread.start()

    def _serve(self) -> None:
        while self._run(self._jobs.get()):
            pass

    def _run(self, job: _Job | None) -> bool:
        if job is None:
            return False
        try:
            with cancellable(job.give_way):
                job.result = job.work()
        except Cancelled:
            job.cancelled = True
        except Exception as error:
            job.error = error
        except SystemExit as error:  # a user's solver may call exit()
            job.error = RuntimeError(f"it tried to end the program ({error})")
        if not self._stopped:
            self._ended.emit()
        return True

    def _deliver(self) -> None:
        job, self._running = self._running, None
        if self._waiting is not None:
            self._starter.start()
        if job is None or job.cancelled:
            return
        if job.error is None:
            if job.done is not None:
                job.done(job.result)
        elif job.failed is None:
            raise job.error
        else:
            job.failed(job.error)
