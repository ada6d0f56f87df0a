"""Lets a focused widget keep keys that are otherwise the window's shortcuts."""

from collections.abc import Container

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent


def claims(event: QEvent, keys: Container[int]) -> bool:
    """For `event()`: whether this asks about one of the keys, which will then arrive as a key press."""
    if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
        return False
    event.setAccepted(event.key() in keys and not event.modifiers() & Qt.KeyboardModifier.ControlModifier)
    return event.isAccepted()
