"""A lesson given with a clicker, and one studied alone."""

import pytest
from PySide6.QtWidgets import QWidget
from studying import Student

from logreg_gui.files.lessons.loading import bundled_lesson
from logreg_gui.ui.lessons import guide

FIRST = """
[[page]]
title = "Ask"
text = "Read the score, then the sigmoid."
scene = { shape = "two-clouds", add = [[-2, 2, "A"]], select = 81, start = [0, 1, 1] }
question = { ask = "−ln ¼?", answer = 1.386, why = "It is ln 4." }
task = { do = "Move it.", until = "point.x1 > 1", done = "Moved.", show = { move = [2, 2] } }
"""
SECOND = """
[[page]]
title = "Run"
scene = { shape = "moons", count = 50 }
view = { concept = "roc" }
show = { steps = 3 }
"""
THIRD = '\n[[page]]\ntitle = "End"\nscene = { shape = "xor" }\nquestion = { ask = "One?", answer = 1, why = "One." }\n'


@pytest.fixture
def path(tmp_path):
    (tmp_path / "talk.toml").write_text('title = "Talk"' + FIRST + SECOND + THIRD, encoding="utf-8")
    return tmp_path / "talk.toml"


@pytest.fixture
def driver(show, monkeypatch):
    monkeypatch.setattr(guide, "GLIDE_MS", 20)
    return show()


def click(student, key):
    student.driver.key(key)
    student.driver.settle()
    student.driver.until(lambda: not student.guide.is_moving and not student.driver.store.player.is_moving)


def test_two_keys_give_the_talk_and_outside_a_lesson_they_step(driver, path):
    student, page = Student(driver), driver.window.page
    driver.window.open(path)
    driver.key("F5")
    driver.activate()
    assert student.card.isVisible() and student.sheet.measure.scale > 1.2 and not page.tabs.isVisible()
    click(student, "PgDown")
    assert student.sheet.question.reply.text.startswith("Answer: 1.386") and driver.X[80].tolist() == [-2, 2]
    click(student, "PgDown")
    assert driver.X[80].tolist() == [2, 2] and student.sheet.done.text == "→ Moved."
    click(student, "PgDown")
    assert len(driver.X) == 50 and driver.widget("roc").isVisible() and driver.result.steps == 0
    click(student, "PgDown")
    assert driver.result.steps == 3
    click(student, "PgUp")
    assert (student.guide.index, driver.result.steps) == (1, 0)
    click(student, "PgUp")
    assert student.guide.index == 0 and student.guide.attempt.is_asking
    for _ in range(9):
        click(student, "PgDown")
    assert student.guide.index == 2 and "last page" in driver.messages[0]
    driver.trigger("leave-lesson")
    assert driver.messages == []
    click(student, "PgDown")
    assert driver.result.steps == 1


def test_a_run_that_the_clicker_started_pauses_at_its_end(driver, path):
    path.write_text('title = "Talk"' + SECOND.replace("3", '"end"'), encoding="utf-8")
    driver.trigger("speed:Fastest")
    driver.window.open(path)
    driver.key("PgDown")
    driver.until(lambda: driver.result.status == "converged" and not driver.store.player.playing, 10)


def test_without_a_lesson_the_solver_alpha_lambda_and_the_diagnosis_are_at_hand(driver):
    driver.key("F5")
    driver.activate()
    page = driver.window.page
    driver.type(page.lectern.findChild(QWidget, "lr"), "7")
    driver.type(page.lectern.findChild(QWidget, "l2"), "2")
    driver.choose(page.lectern.findChild(QWidget, "solver"), "Adam")
    options = driver.store.document.options
    assert (options.l2, options.solver) == (2, "adam") and page.diagnosis.isVisible()
    driver.trigger("present")
    assert page.lectern is None


def test_a_stray_click_never_loses_the_ringed_point(driver, path):
    driver.window.open(path)
    driver.settle()
    for where in (driver.at(0.9, 0.9), driver.over(driver.X[80]), driver.over(driver.X[3])):
        driver.click(where)
        assert driver.store.snapshot.selected == 80
    for keys in ("Ctrl+A", "Esc", "Esc", "Del", "Ctrl+Z", "F5", "Esc"):
        driver.activate()
        driver.key(keys)
    assert driver.store.session.selection.tolist() == [80] and not driver.store.session.display.presenting


def test_a_lesson_reopens_where_it_was_left_even_if_its_pages_move(driver, show, path):
    driver.window.open(path)
    Student(driver).turn()
    driver.window.close()
    path.write_text('title = "Talk"' + THIRD + FIRST + SECOND, encoding="utf-8")
    again = show()
    again.window.open(path)
    assert Student(again).page.title == "Run"


def test_the_menu_counts_what_was_done_without_show_me(driver):
    student, pages = Student(driver), bundled_lesson(1).pages
    place = next(place for place, page in enumerate(pages, 1) if page.question and not page.task)

    def state():
        student.menu.menu.aboutToShow.emit()
        return driver.action("lesson:1").text().partition("\t")[2]

    student.begin(1, place)
    driver.key("M")
    assert student.guide.attempt.is_complete and state() == ""
    student.turn("Start this page again")
    student.give(student.page.question.right)
    assert state() == f"1 of {len(pages)}"


def test_the_lessons_are_offered_once(driver, show):
    assert driver.widget("lesson-offer").isVisible() and driver.messages == []
    driver.press("New to this? Start the lessons")
    driver.until(lambda: Student(driver).place == (1, 1))
    assert not driver.widget("lesson-offer").isVisible()
    assert show().window.findChild(QWidget, "lesson-offer") is None


def test_the_glossary_leads_with_the_pages_terms_and_finds_others(driver, path):
    driver.window.open(path)
    driver.key("G")
    glossary = driver.window.lessons.glossary
    assert glossary.entries.toPlainText().startswith("Score")
    for typed, first in (("odds", "Odds"), ("w·x", "Notation"), ("outliers", "Outlier"), ("<b>zz", "No term")):
        glossary.search.setText(typed)
        assert glossary.entries.toPlainText().startswith(first)
