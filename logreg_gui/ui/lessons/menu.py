"""The Lessons menu. Nothing else of the lessons is loaded until it is opened."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from logreg_gui.i18n import _
from logreg_gui.ui.actions import fill_menu, make_action
from logreg_gui.ui.layout import Workspace
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.widgets.basic import menu_text

if TYPE_CHECKING:
    from logreg_gui.ui.lessons.guide import Guide


class LessonMenu(QObject):
    def __init__(self, window: QWidget, store: Store, page: Workspace) -> None:
        super().__init__(window)
        self._window, self._store, self._page = window, store, page
        self._lessons: list[QAction] = []
        make = partial(make_action, window)
        self._pages = QMenu(_("&Go to page"), window)
        self._pages.aboutToShow.connect(self._list_pages)
        self._in_a_lesson = [
            make("next-page", _("&Next page of the lesson"), lambda: self.guide.forward(), "N Ctrl+PgDown"),
            make("previous-page", _("&Previous page of the lesson"), lambda: self.guide.back(), "Shift+N Ctrl+PgUp"),
            self._pages.menuAction(),
            make("show-me", _("Show &me the answer or the task"), lambda: self.guide.show_me(), "M"),
            make("leave-lesson", _("&Leave the lesson"), self.leave),
        ]
        opening = make("open-lesson", _("&Open a lesson…"), self._ask_and_open, tip=_("Open a lesson file of your own"))
        self.menu = fill_menu(QMenu(_("&Lessons"), window), None, opening, None, *self._in_a_lesson)
        self.menu.aboutToShow.connect(self._list_lessons)
        self._offer_commands(False)

    @cached_property
    def guide(self) -> "Guide":
        from logreg_gui.ui.lessons.card import LessonCard
        from logreg_gui.ui.lessons.guide import Guide

        guide = Guide(self._store, self)
        self.card = LessonCard(self._store, guide, self._page)
        guide.turned.connect(lambda: self._offer_commands(guide.lesson is not None))
        return guide

    def leave(self) -> None:
        if "guide" in vars(self):
            self.guide.leave()

    def _offer_commands(self, offered: bool) -> None:
        for action in self._in_a_lesson:
            action.setVisible(offered)

    def _list_lessons(self) -> None:
        from logreg_gui.files.lessons.loading import bundled_titles

        if not self._lessons:
            for number, title in enumerate(bundled_titles(), 1):
                self._lessons.append(QAction(menu_text(f"{number}. {title}"), self.menu))
                self._lessons[-1].setObjectName(f"lesson:{number}")
                self._lessons[-1].triggered.connect(lambda checked=False, number=number: self.guide.begin(number))
            self.menu.insertActions(self.menu.actions()[0], self._lessons)

    def _list_pages(self) -> None:
        guide = self.guide
        self._pages.clear()
        for index, page in enumerate(guide.lesson.pages if guide.lesson else ()):
            entry = self._pages.addAction(menu_text(f"{index + 1}. {page.title}"))
            entry.triggered.connect(lambda checked=False, index=index: guide.turn_to(index))

    def _ask_and_open(self) -> None:
        from logreg_gui.ui.files.choosers import ask_for_file

        ask_for_file(self._window, _("Open a lesson"), [_("Lessons (*.toml)"), _("All files (*)")], self.open)

    def open(self, path: Path) -> None:
        self.guide.open(path)
