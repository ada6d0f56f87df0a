"""Saves the project or the points, and keeps the title's modified mark true."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from logreg_gui.core.interrupt import Cancelled
from logreg_gui.errors import InputError
from logreg_gui.files.opening import Progress, is_project
from logreg_gui.state.display import Display
from logreg_gui.state.document import Document, Source
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import counted
from logreg_gui.ui.files.choosers import ask_where_to_save, remember
from logreg_gui.ui.files.opener import without_function
from logreg_gui.ui.runtime.store import Store

_KINDS = {"logreg": "Project: points, options, run and view", "csv": "The points alone"}


@dataclass(eq=False)
class _Save:
    path: Path
    document: Document
    display: Display
    own_solver: str | None = None
    is_written: bool = False

    def write(self, progress: Progress = lambda share: None) -> None:
        from logreg_gui.files.export.points_csv import write_points
        from logreg_gui.files.project.file import write_project

        if is_project(self.path):
            self.own_solver = write_project(self.path, self.document, self.display, progress)
        elif _has_known_suffix(self.path):
            write_points(self.path, self.document.points)
        else:
            raise InputError(f"{self.path.name}: the name must end in .logreg for a project, or .csv for the points.")
        self.is_written = True


class Saver(QObject):
    saved = Signal(object, object)  # a Source, and its Points that are now in a file
    _given_up = Signal(object)

    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self._under_way: dict[Path, _Save] = {}
        self._source = store.document.source
        # Undo may return to other work, which has its own last save.
        self._saved_editions = WeakKeyDictionary[Source, object]({self._source: store.session.saved_edition})
        self._given_up.connect(self._forget, Qt.ConnectionType.QueuedConnection)
        store.changed.connect(self._follow)

    def save(self, path: Path) -> None:
        """It blocks, and raises."""
        job = self._job(path)
        job.write()
        self._under_way.pop(job.path, None)
        self._record(job)
        if job.own_solver is not None:
            self._store.notify(without_function(job.own_solver))

    def save_again(self) -> None:
        if (path := self._store.document.source.path) is None:
            self.ask_and_save()
        else:
            self.save_in_background(path)

    def ask_and_save(self) -> None:
        source = self._store.document.source
        name = re.sub(r'[\x00-\x1f\\/:*?"<>|]|\.\w{1,6}$', "", source.title[:80]) or "points"
        ask_where_to_save(self._window, "Save as", source.path or Path(f"{name}.logreg"), _KINDS, self._save_chosen)

    def _save_chosen(self, path: Path) -> None:
        """The chooser takes the end of "Week 3.1" for a suffix."""
        completed = path.with_name(f"{path.name}.logreg")
        self.save_in_background(path if _has_known_suffix(path) or completed.exists() else completed)

    def save_in_background(self, path: Path) -> None:
        job = self._job(path)
        self._under_way[job.path] = job
        work, done = partial(self._attempt, job), partial(self._finish, job)
        self._store.run_task(f"save {job.path}", f"Saving {path.name}", work, lambda _: done())

    def mark_saved(self) -> None:
        self._mark(self._store.document)

    def close(self) -> None:
        """Closing has stopped the workers, so a save that was under way is made here."""
        for job in list(self._under_way.values()):
            with suppress(OSError, ValueError):  # the points then count as unsaved, so recovery keeps them
                if not job.is_written:
                    job.write()
                self._record(job)

    def _job(self, path: Path) -> _Save:
        return _Save(path.absolute(), self._store.document, self._store.session.display)

    def _attempt(self, job: _Save, progress: Progress) -> None:
        try:
            job.write(progress)
        except (Cancelled, Exception) as error:
            self._given_up.emit(job)  # queued, so it comes too late for a window that is closing
            if isinstance(error, OSError):
                cause = error.strerror or error
                raise InputError(
                    f"{job.path.name} was not saved: {cause}. Choose another place with Save as."
                ) from error
            raise

    def _forget(self, job: _Save) -> None:
        if self._under_way.get(job.path) is job:
            del self._under_way[job.path]

    def _finish(self, job: _Save) -> None:
        self._record(job)
        what = "" if is_project(job.path) else f"{counted(len(job.document.points), 'point')} to "
        text = f"Saved {what}{job.path.name}."
        self._store.notify(text if job.own_solver is None else without_function(job.own_solver, f"{text} "))

    def _record(self, job: _Save) -> None:
        self._forget(job)
        document = job.document
        if is_project(job.path):
            document.source.title, document.source.path = job.path.name, job.path
            self._mark(document)
            document = document.latest()
        remember(job.path)
        self.saved.emit(document.source, document.points)
        self._store.publish()

    def _mark(self, document: Document) -> None:
        self._saved_editions[document.source] = document.edition
        for session in (self._store.session, self._store.own_session):
            if session.document.source is document.source:
                session.saved_edition = document.edition

    def _follow(self, snapshot: Snapshot) -> None:
        if (source := snapshot.document.source) is not self._source:
            self._source = source
            if source in self._saved_editions:
                self._store.session.saved_edition = self._saved_editions[source]


def _has_known_suffix(path: Path) -> bool:
    return path.suffix.lower().removeprefix(".") in _KINDS
