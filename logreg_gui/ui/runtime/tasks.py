"""Long work that the user has asked for, with a progress bar and Cancel."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from logreg_gui.files.opening import Progress
from logreg_gui.i18n import _
from logreg_gui.ui.runtime.hub import Hub
from logreg_gui.ui.runtime.notice import Notice
from logreg_gui.ui.runtime.scheduler import Worker

T = TypeVar("T")


@dataclass(eq=False)
class BackgroundTask:
    """One kind of task. It runs once at a time, and has one banner: its progress, or else why it failed."""

    store: Hub
    worker: Worker
    notice: Notice | None = None
    share: float | None = None
    must_finish: bool = False

    def start(self, title: str, work: Callable[[Progress], T], done: Callable[[T], object], must_finish: bool) -> None:
        def succeeded(result: T) -> None:
            self._show(None)
            done(result)

        self.share, self.must_finish = None, must_finish
        self._show(Notice(title, buttons=((_("Cancel"), self.cancel),), progress=lambda: self.share))
        self.worker.submit(lambda: work(self._report), succeeded, self._failed)

    def cancel(self) -> None:
        self.must_finish = False
        self.worker.cancel()
        self._show(None)

    def _report(self, share: float) -> None:
        self.share = share

    def _failed(self, error: Exception) -> None:
        self._show(replace(Notice.of_error(error), lasting=self.must_finish))

    def _show(self, notice: Notice | None) -> None:
        self.store.withdraw(self.notice)
        self.notice = notice
        if notice is not None:
            self.store.notify(notice)
