"""How far a wheel or a pinch zooms: the factor by which the visible range changes."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QNativeGestureEvent, QWheelEvent


def wheel_factor(event: QWheelEvent) -> float:
    notches = min(max(event.angleDelta().y() / 120, -20), 20)
    return float(0.85**notches)


def pinch_factor(event: QNativeGestureEvent) -> float:
    """The event's value is the share by which the fingers have spread since the last one."""
    return 1 / max(1 + event.value(), 0.1)


def as_pinch(event: QEvent) -> QNativeGestureEvent | None:
    """A Mac's trackpad sends these, as does one under Wayland. Windows sends Ctrl and the wheel instead."""
    if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
        return event
    return None
