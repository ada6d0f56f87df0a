"""The Export menu. All the work is done off the interface's thread, and its modules load on first use."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu, QWidget

from logreg_gui.files.saving import save_history, save_points
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import counted
from logreg_gui.ui.actions import fill_menu, make_action
from logreg_gui.ui.export.design import FORMATS, Design
from logreg_gui.ui.files.choosers import ask_where_to_save
from logreg_gui.ui.runtime.notice import Notice
from logreg_gui.ui.runtime.store import Progress, Store

if TYPE_CHECKING:
    from logreg_gui.ui.export.dialog import ExportDialog


def export_menu(window: QWidget, store: Store) -> QMenu:
    return Exports(window, store).menu


class Exports(QObject):
    """Each export is of what was on screen when it was asked for."""

    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self._dialog: ExportDialog | None = None
        self.design = Design()
        make = partial(make_action, window)
        self._picture = make("export-picture", "&Picture…", partial(self._open_dialog, False), "Ctrl+Shift+E")
        self._animation = make("export-animation", "&Animation…", partial(self._open_dialog, True))
        self._copy = make("copy-picture", "&Copy picture", self.copy_picture, "Ctrl+Shift+C")
        self._points = make("export-points", "P&oints as CSV…", self._save_points)
        self._history = make("export-history", "&Step history as CSV…", self._save_history)
        self._python = make("copy-python", "Copy as P&ython", self._copy_python)
        entries = self._picture, self._animation, self._copy, None, self._points, self._history, None, self._python
        self.menu = fill_menu(QMenu("&Export", window), *entries)
        store.changed.connect(self._follow)
        self._follow(store.snapshot)

    def _follow(self, snapshot: Snapshot) -> None:
        for action in (self._picture, self._copy, self._points):
            action.setEnabled(len(snapshot.points) > 0)
        for action in (self._history, self._python):
            action.setEnabled(snapshot.result is not None)
        self._animation.setEnabled(snapshot.document.step > 0)

    def _open_dialog(self, animated: bool) -> None:
        from logreg_gui.ui.export.dialog import ExportDialog

        self._dialog = self._dialog or ExportDialog(self._window, self._store, self)
        self._dialog.present(animated)

    def save_picture(self) -> None:
        from logreg_gui.ui.export.figure import Figure
        from logreg_gui.ui.export.saving import save_figure

        store, design = self._store, self.design
        if design.format == "gif":
            store.player.set_playing(False)  # a run that went on growing would move the chart's axis
        figure, document, display = Figure(design, store.theme), store.document, store.session.display
        self._save(
            f"{'run' if design.format == 'gif' else 'figure'}.{design.format}",
            FORMATS[design.format],
            lambda path, progress: save_figure(path, figure, document, display, progress),
        )

    def copy_picture(self) -> None:
        from logreg_gui.ui.export.figure import Figure

        store, design = self._store, self.design if self.design.format == "png" else Design(self.design.part)
        figure, document, display = Figure(design, store.theme), store.document, store.session.display

        def copy(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            store.notify(f"Copied the picture, {image.width():,} × {image.height():,} pixels.")

        store.run_task(
            "copy", "Drawing the picture…", lambda _: figure.image(Snapshot.complete(document, display)), copy
        )

    def _save_points(self) -> None:
        from logreg_gui.files.export.python_points import CSV_NAME

        document = self._store.document
        self._save(CSV_NAME, "CSV table", lambda path, _: save_points(path, document))

    def _save_history(self) -> None:
        document = self._store.document
        self._save("steps.csv", "CSV table", lambda path, _: save_history(path, document))

    def _copy_python(self) -> None:
        from logreg_gui.files.export.python_code import as_python
        from logreg_gui.files.export.python_points import CSV_NAME, MOST_WRITTEN_OUT

        store, result = self._store, self._store.document.result
        if result is None:
            return

        def copy(script: str) -> None:
            QGuiApplication.clipboard().setText(script)
            text, count = "Copied a Python script that repeats this run.", result.problem.count
            if count <= MOST_WRITTEN_OUT:
                store.notify(text)
            else:
                text += f" It reads its {counted(count, 'point')} from {CSV_NAME}, so save that file beside it."
                store.notify(Notice(text, buttons=((f"Save {CSV_NAME}…", self._save_points),)))

        store.run_task("copy", "Writing the script…", lambda _: as_python(result), copy)

    def _save(self, name: str, kind: str, write: Callable[[Path, Progress], object]) -> None:
        """Ask where, and then write there."""
        store, suffix = self._store, Path(name).suffix[1:]

        def start(path: Path) -> None:
            store.run_task(
                f"export {path}",
                f"Saving {path.name}…",
                partial(write, path),
                lambda _: store.notify(f"Saved {path.name} in {path.parent}."),
                must_finish=True,
            )

        ask_where_to_save(self._window, "Export", Path(name), {suffix: kind}, start)
