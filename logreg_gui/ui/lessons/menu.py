"""The Lessons menu."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from logreg_gui.ui.layout import Page
from logreg_gui.ui.store import Store


class LessonMenu(QObject):
    def __init__(self, window: QWidget, store: Store, page: Page) -> None:
        super().__init__(window)
        self.menu = QMenu("&Lessons", window)

    def leave(self) -> None: ...
