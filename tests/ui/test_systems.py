"""What Windows and macOS do differently, with their events made by hand."""

import sys

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication

from logreg_gui.ui.charts.canvas import ChartCanvas
from logreg_gui.ui.status import hint
from logreg_gui.ui.widgets.basic import plain_tip


def pinch(widget, at, spread):
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(
        widget, QNativeGestureEvent(kind, device, 2, at, at, widget.mapToGlobal(at), spread, QPointF())
    )
    QApplication.processEvents()


def test_a_pinch_zooms_the_plane_about_the_fingers(show):
    driver = show()
    before = driver.window.positions
    pinch(driver.plane, QPointF(*before[0]), 0.25)
    driver.settle()
    np.testing.assert_allclose(driver.window.positions - before[0], 1.25 * (before - before[0]), atol=0.5)


def test_a_pinch_zooms_a_chart(show, monkeypatch):
    driver, zooms = show(), []
    chart = next(chart for chart in driver.window.findChildren(ChartCanvas) if chart.isVisible())
    monkeypatch.setattr(chart, "zoom", lambda factor, at: zooms.append((factor, at)))
    pinch(chart, QPointF(90, 40), -0.5)
    assert zooms == [(2, QPointF(90, 40))]


@pytest.mark.parametrize(("system", "undo"), [("darwin", "⌘Z"), ("win32", "Ctrl+Z")])
def test_a_hint_names_the_systems_own_key(show, monkeypatch, system, undo):
    driver = show()
    driver.key("E")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        assert f"{undo} brings them back" in hint(driver.window.store.snapshot)[0]
        assert f"({undo})" in plain_tip("Undo  (Ctrl+Z)")
