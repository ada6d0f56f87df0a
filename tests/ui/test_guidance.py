"""What the window shows so that nobody has to guess: hints, units, and things brought into view."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QDialog, QTextBrowser
from samples import clouds

from logreg_gui.state.subject import Subject
from logreg_gui.ui.plane.captions import invitation

MORE = "More: start, stopping, test split"


def test_unfolding_more_scrolls_it_into_view(show):
    ui = show()
    ui.window.resize(1280, 690)
    ui.press(MORE)
    last = ui.widget("test_fraction")
    ui.until(lambda: last.visibleRegion().boundingRect() == last.rect(), 5)


@pytest.mark.parametrize("typed", ["20%", "20", "0.2", "0,2"])
def test_the_held_out_share_is_a_percentage(show, typed):
    ui = show()
    ui.press(MORE)
    ui.type("test_fraction", typed)
    assert (ui.result.options.test_fraction, ui.widget("test_fraction").text()) == (0.2, "20%")


def test_an_empty_batch_field_names_the_batch_that_sgd_takes(show):
    ui = show(*clouds(), solver="sgd")
    assert ui.widget("batch_size").placeholderText() == str(ui.result.segment.solver.batch_size)


def test_space_still_plays_after_typing_a_number_and_closing_a_dialog(show):
    ui = show()
    ui.type("lr", "0.5")
    ui.trigger("shortcuts")
    dialog = ui.window.findChild(QDialog, "help")
    ui.until(dialog.isActiveWindow)
    assert "option change" not in dialog.findChild(QTextBrowser).toPlainText()
    dialog.close()
    ui.activate()
    ui.key("Space")
    assert ui.store.player.playing


def test_a_plane_without_a_boundary_says_how_to_get_one(show):
    ui = show(*clouds(), init="zeros")
    assert "Press Play" in invitation(ui.store.snapshot)
    ui.step()
    assert invitation(ui.store.snapshot) == ""
    assert invitation(show().store.snapshot) == ""


def test_the_card_tells_how_the_run_ended_beside_a_diagnosis(show):
    ui = show(*clouds(), lr=1e-5, steps=300)
    ui.finish()
    ui.settle()
    card = ui.window.page.diagnosis
    assert ui.store.snapshot.diagnosis is not None
    assert (card.ending.text, card.ending.isVisible()) == ("At the step limit", True)
    ui.press("Why?")
    ui.settle()
    spare = card.message.height() - card.message.heightForWidth(card.message.width())
    assert 0 <= spare < card.message.fontMetrics().height()


def test_the_point_that_the_math_tab_follows_is_ringed_on_the_plane(show):
    ui = show()
    ui.settle()
    before = ui.pixels()
    ui.key("Ctrl+3")
    ui.settle()
    rows, columns = np.nonzero((ui.pixels() != before).any(axis=2))
    followed = ui.over(ui.X[Subject.of(ui.store.snapshot).followed])
    assert (QPoint(round(columns.mean()), round(rows.mean())) - followed).manhattanLength() <= 2


def test_while_presenting_a_tab_comes_up_by_its_key_in_large_type(show):
    ui = show()
    ui.key("F5")
    ui.key("Ctrl+2")
    ui.settle()
    assert ui.button("Race solvers").font().pixelSize() >= 18
    assert ui.widget("runs").font().pixelSize() > 12
    ui.key("Esc")
    ui.settle()
    assert (ui.button("Race solvers").font().pixelSize(), ui.widget("runs").font().pixelSize()) == (12, 12)
