"""Keeps unsaved points through a crash or a close, and offers them back at the next start."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary, ref

from PySide6.QtCore import QDateTime, QLockFile, QObject, QStandardPaths, QTimer
from PySide6.QtWidgets import QMenu, QWidget

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.files.opening import Opened, Progress
from logreg_gui.files.project import recovery
from logreg_gui.state.display import Display
from logreg_gui.state.document import Document, Source
from logreg_gui.ui.files.opener import Opener
from logreg_gui.ui.runtime.notice import Notice
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.widgets.basic import menu_text

_DELAY_MS = 700
Work = tuple[Document, Display]


def recovery_folder() -> Path:
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(data) / "logreg-gui" / "unsaved"


@dataclass(eq=False)
class _Copy:
    """A file that this window alone may write, offer or remove. The lock of a process that died is void."""

    path: Path
    lock: QLockFile
    about: str = ""

    @classmethod
    def claim(cls, path: Path) -> "_Copy | None":
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)
        return cls(path, lock) if lock.tryLock(0) else None

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.lock.unlock()


class Autosave(QObject):
    """Each source of points has its own copy, so that opening something else leaves the last one in place."""

    def __init__(self, window: QWidget, store: Store, opener: Opener) -> None:
        super().__init__(window)
        self.menu = QMenu("Restore &unsaved points", window)
        self._store, self._opener, self._folder = store, opener, recovery_folder()
        self._worker = store.worker()
        self._claimed: list[_Copy] = []  # all that this window has locked
        self._offered: list[_Copy] = []
        self._copies = WeakKeyDictionary[Source, _Copy]()
        self._safe = WeakKeyDictionary[Source, ref[Dataset]]()  # the points that are in a file of the user's
        self._due: dict[Source, Work | None] = {}  # None removes the copy
        self._source, self._edition = store.document.source, object()
        self._offer: Notice | None = None
        self._has_complained = self._is_closed = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._write)
        store.changed.connect(self._follow)
        QTimer.singleShot(0, self, self._begin)

    def mark_safe(self, source: Source, points: Dataset) -> None:
        self._safe[source] = ref(points)
        self._note()

    def close(self) -> None:
        """The worker has stopped, so what is still due is written here."""
        self._is_closed = True
        self._timer.stop()
        self._note()
        for source, work in self._due.items():
            with suppress(OSError, ValueError):
                if work is None:
                    self._remove(source)
                else:
                    recovery.write_copy(self._copy_of(source).path, *work)
        self._due.clear()
        for copy in self._claimed:
            copy.lock.unlock()

    def _follow(self) -> None:
        if self._store.own_session.document.edition is not self._edition:
            self._note()

    def _note(self) -> None:
        session = self._store.own_session
        document, source = session.document, session.document.source
        points = document.latest().points
        past = session.history.past
        is_replacement = source is not self._source and bool(past) and past[-1].before.source is self._source
        if is_replacement and len(points) == 0 and source.path is None:
            self._due[self._source] = None  # Clear removed them on purpose
        self._source, self._edition = source, document.edition
        is_safe = source in self._safe and self._safe[source]() is points
        if document.own_points and session.is_modified and len(points) and not is_safe:
            self._due[source] = document, session.display
        elif source in self._due or source in self._copies:
            self._due[source] = None
        if self._due and not (self._timer.isActive() or self._is_closed):
            self._timer.start()

    def _write(self) -> None:
        """One file at a time, so that a removal never overtakes a write."""
        while self._due and not self._worker.busy:
            source, work = next(iter(self._due.items()))
            try:
                if work is not None:
                    write = partial(recovery.write_copy, self._copy_of(source).path, *work)
                    self._worker.submit(write, partial(self._written, source, work), self._failed)
                    return
                self._remove(source)
                del self._due[source]
            except OSError as error:
                self._failed(error)
                return

    def _written(self, source: Source, work: Work, _: None) -> None:
        if self._due.get(source) is work:
            del self._due[source]
        if self._due and not self._timer.isActive():
            self._timer.start()

    def _failed(self, error: Exception) -> None:
        """It is tried again after the next edit, and at close."""
        if not self._has_complained:
            self._has_complained = True
            cause = getattr(error, "strerror", None) or error
            text = f"Unsaved points will be lost when this window closes, so save them. {self._folder}: {cause}."
            self._store.notify(Notice(text, buttons=(("OK", lambda: None),)))

    def _copy_of(self, source: Source) -> _Copy:
        if source not in self._copies:
            if (copy := _Copy.claim(recovery.new_copy(self._folder))) is None:
                raise OSError("it cannot be written")
            self._claimed.append(copy)
            self._copies[source] = copy
        return self._copies[source]

    def _remove(self, source: Source) -> None:
        if (copy := self._copies.pop(source, None)) is not None:
            self._discard(copy)

    def _discard(self, copy: _Copy) -> None:
        copy.discard()
        self._claimed.remove(copy)

    def _begin(self) -> None:
        if self._is_closed:
            return
        self._follow()
        for path, changed in recovery.copies(self._folder).items():
            if (copy := _Copy.claim(path)) is None:
                continue
            if len(self._offered) == recovery.MAX_COPIES or not path.exists():
                copy.discard()
                continue
            from logreg_gui.files.project.file import read_summary

            when = QDateTime.fromSecsSinceEpoch(int(changed)).toString("d MMM, HH:mm")
            copy.about = f"{read_summary(path)} ({when})"
            self._claimed.append(copy)
            self._offered.append(copy)
        self._offer_newest()

    def _offer_newest(self) -> None:
        self._store.withdrawn.emit(self._offer)
        if self._offered:
            newest, older = self._offered[0], len(self._offered) - 1
            text = f"You left unsaved work: {newest.about}." + f" The File menu has {older} more." * bool(older)
            answers = [("Restore", partial(self._restore, newest)), ("Discard", partial(self._decline, newest))]
            answers += [("Discard all", partial(self._decline, *self._offered))] * bool(older)
            self._offer = Notice(text, buttons=tuple(answers))
            self._store.notify(self._offer)

    def fill_menu(self) -> None:
        self.menu.clear()
        for copy in self._offered:
            self.menu.addAction(menu_text(copy.about), partial(self._restore, copy))
        self.menu.addSeparator()
        self.menu.addAction("&Discard all", partial(self._decline, *self._offered))
        self.menu.menuAction().setVisible(bool(self._offered))

    def _decline(self, *copies: _Copy) -> None:
        for copy in copies:
            self._offered.remove(copy)
            self._discard(copy)
        self._offer_newest()

    def _restore(self, copy: _Copy) -> None:
        from logreg_gui.files.project.file import read_project

        def read(progress: Progress) -> Opened:
            opened = Opened.of(read_project(copy.path, progress))
            return opened._replace(document=replace(opened.document, own_points=True))

        def show(opened: Opened) -> None:
            if copy in self._offered:
                self._offered.remove(copy)
                self._copies[opened.document.source] = copy
            self._opener.show("restore", opened)

        self._store.withdrawn.emit(self._offer)
        self._opener.run("Restoring your points", read, show)
