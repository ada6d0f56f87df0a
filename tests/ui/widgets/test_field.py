"""Typing never reaches the window's shortcuts, and a field that is done with does not keep them."""

import pytest
from PySide6.QtTest import QTest
from studying import Student


def test_a_wrong_answer_can_be_erased_without_erasing_the_points(show):
    ui = show()
    student = Student(ui)
    student.begin(5)
    student.guide.turn_to(1)
    ui.settle()
    count, field = len(ui.X), ui.widget("answer")
    ui.type(field, "77")
    ui.key("Ctrl+A")
    ui.key("Backspace")
    assert (len(ui.X), field.hasFocus(), field.text()) == (count, True, "")


def test_after_enter_a_digit_is_a_correction_and_other_keys_run_the_solver(show):
    ui = show()
    ui.type("lr", "0.1")
    ui.key("Right")
    assert ui.result.steps == 1
    ui.key("R")
    assert ui.result.steps == 0
    QTest.keyClicks(ui.window.focusWidget(), "2e-2\r")
    assert (ui.result.lr, ui.store.session.display.tool) == (0.02, "point")
    ui.key("Space")
    assert ui.action("play").isChecked()


def test_a_field_that_hides_hands_space_to_no_other_control(show):
    ui = show(l2=1)
    before = ui.result.options.standardize
    ui.type("l2", "0")
    ui.key("Space")
    assert ui.action("play").isChecked() and ui.result.options.standardize == before


def test_a_button_uses_what_was_typed_without_enter(show):
    ui = show()
    field = ui.widget("lr")
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "0.05")
    ui.press("Step")
    assert (ui.result.lr, ui.result.steps) == (0.05, 1)


@pytest.mark.parametrize("key", ["R", "Backspace"])
def test_typing_in_a_list_is_no_command(show, key):
    ui = show()
    ui.step(2)
    ui.trigger("select-all")
    ui.widget("speed").setFocus()
    ui.key(key)
    assert (ui.result.steps, len(ui.X)) == (2, 80)
