"""The File menu."""

import os
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from logreg_gui.files.bundled import DATASETS, read_bundled
from logreg_gui.files.tables import Table, read_table
from logreg_gui.state import scenes
from logreg_gui.state.document import Source
from logreg_gui.ui.store import Store


class FileMenu(QObject):
    def __init__(self, window: QWidget, store: Store, export: QMenu) -> None:
        super().__init__(window)
        self._store = store
        self.menu = QMenu("&File", window)
        self.menu.addMenu(export)

    def open(self, path: str | os.PathLike[str]) -> None:
        self._show(read_table(Path(path)), Source(Path(path).name))

    def open_dataset(self, name: str) -> None:
        self._show(read_bundled(name), Source(DATASETS[name].title, dataset=name))

    def _show(self, table: Table, source: Source) -> None:
        source.table, source.choice = table, table.choose()
        points, source.dropped = table.points(table.choose())
        self._store.load("open", scenes.of_data(self._store.document, points, source))

    def ask_and_open(self) -> None: ...

    def switch_columns(self, choice: tuple[int, int, int]) -> None: ...

    def save(self, path: str | os.PathLike[str]) -> None: ...

    def close(self) -> None: ...
