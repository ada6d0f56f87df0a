"""Light or dark, following the system unless the user has chosen; and large type while presenting."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QActionGroup, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from logreg_gui.i18n import N_, _
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.actions import make_action
from logreg_gui.ui.runtime.settings import settings
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.theme import DARK, LIGHT, Theme

_CHOICES = {"system": N_("As the &system"), "light": N_("&Light"), "dark": N_("&Dark")}


class Appearance(QObject):
    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self._window, self._store = window, store
        self._choice = str(settings().value("appearance", "system"))
        self._presenting = False
        self._applied: Theme | None = None
        self.menu, group = QMenu(_("&Appearance"), window), QActionGroup(self)
        for name, text in _CHOICES.items():
            action = group.addAction(make_action(window, f"appearance:{name}", _(text), partial(self._choose, name)))
            action.setCheckable(True)
            action.setChecked(name == self._choice)
            self.menu.addAction(action)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply)
        store.changed.connect(self._follow)

    def _choose(self, name: str) -> None:
        self._choice = name
        settings().setValue("appearance", name)
        self.apply()

    def _follow(self, snapshot: Snapshot) -> None:
        if snapshot.display.presenting != self._presenting:
            self._presenting = snapshot.display.presenting
            self.apply()

    def apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = DARK if self._choice == "dark" or (self._choice != "light" and system_is_dark) else LIGHT
        if theme is not self._applied:
            self._applied = theme
            self._window.setPalette(theme.palette())
            self._window.setStyleSheet(theme.style_sheet())
        if self._presenting:
            theme = replace(theme, scale=min(max(self._window.screen().size().height() / 520, 1.4), 2.6))
        if theme != self._store.theme:
            self._store.set_theme(theme)
