"""The cards of the left column, worked with the mouse and the keys."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel
from samples import clouds


def texts(ui):
    return " ".join(label.text() for label in ui.window.findChildren(QLabel) if label.isVisible())


@pytest.mark.parametrize("leave", ["Return", "Tab"])
def test_space_still_plays_after_a_penalty_is_typed_away(show, leave):
    ui = show(*clouds(), l2=1)
    ui.widget("l2").setFocus()
    ui.widget("l2").selectAll()
    QTest.keyClicks(ui.widget("l2"), "0")
    ui.key(leave)
    ui.key("Space")
    assert ui.store.document.options.l2 == 0
    assert ui.store.document.options.standardize
    assert ui.store.player.playing


def test_a_penalty_on_standardized_terms_says_so(show):
    ui = show(*clouds(), l1=1)
    assert "standardized terms" in texts(ui)
    ui.window.configure(standardize=False)
    assert "standardized terms" not in texts(ui)
