"""The keys that views share, and how a focused widget keeps those that are otherwise the window's shortcuts."""

import sys
from collections.abc import Container

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

# The way that each arrow points: to the right, and up.
SIDEWAYS: dict[int, tuple[int, int]] = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0)}
ARROWS = SIDEWAYS | {Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
ZOOMS: dict[int, float] = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def native_keys(text: str) -> str:
    """Messages name shortcuts as Qt does, and on a Mac Qt's Ctrl is the Command key."""
    return text.replace("Ctrl+", "⌘") if sys.platform == "darwin" else text


def claims(event: QEvent, keys: Container[int]) -> bool:
    """For `event()`: whether this asks about one of the keys, which will then arrive as a key press."""
    if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
        return False
    event.setAccepted(event.key() in keys and not event.modifiers() & Qt.KeyboardModifier.ControlModifier)
    return event.isAccepted()
