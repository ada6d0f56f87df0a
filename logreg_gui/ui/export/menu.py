"""The Export menu."""

from PySide6.QtWidgets import QMenu, QWidget

from logreg_gui.ui.store import Store


def export_menu(window: QWidget, store: Store) -> QMenu:
    return QMenu("&Export", window)
