"""Room: dividers, filling the window, the size of text, and the height of the diagnosis."""

import pytest
from driving import LEFT
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from samples import clouds
from studying import Student


@pytest.mark.parametrize(
    ("divider", "by"), [("columns", QPoint(90, 0)), ("right-share", QPoint(-90, 0)), ("tabs-share", QPoint(0, -50))]
)
def test_a_divider_can_be_dragged_and_stays_there(show, divider, by):
    ui = show()
    ui.settle()
    before, handle = ui.widget(divider).sizes()[0], ui.widget(divider).handle(1)
    QTest.mousePress(handle, LEFT, pos=QPoint(4, 4))
    QTest.mouseMove(handle, QPoint(4, 4) + by)
    QTest.mouseRelease(handle, LEFT, pos=QPoint(4, 4))
    again = show()
    again.settle()
    for window in (ui, again):
        assert window.widget(divider).sizes()[0] == pytest.approx(before + by.x() + by.y(), abs=3)


@pytest.mark.parametrize(("key", "view"), [("F6", "plane"), ("F7", "cost"), ("F8", "tabs")])
def test_a_view_fills_the_window_and_gives_it_back(show, key, view):
    ui = show()
    ui.settle()
    card = getattr(ui.window.page, view)
    before = card.size()
    for leave in (lambda: ui.key("Esc"), lambda: ui.press("Show all views"), lambda: ui.key(key)):
        ui.key(key)
        ui.settle()
        assert card.width() > 1340 and card.height() > 620
        ui.step()
        leave()
        ui.trigger("reset")
        ui.settle()
        assert card.width() == before.width() and abs(card.height() - before.height()) < 3


def test_choosing_a_view_while_another_fills_the_window_shows_it(show):
    ui = show()
    ui.key("F6")
    ui.trigger("concept:sigmoid")
    assert ui.window.page.tabs.isVisible() and not ui.window.page.plane.isVisible()


def test_text_grows_everywhere_and_the_window_still_fits_a_laptop(show):
    ui = show()
    student = Student(ui)
    student.begin(1)
    before = student.sheet.text.height(), ui.button("Play").font().pixelSize()
    for _ in range(4):
        ui.key("Ctrl+=")
    ui.settle()
    assert student.sheet.text.height() > 1.4 * before[0] and ui.button("Play").font().pixelSize() > 1.4 * before[1]
    assert ui.window.width() == 1366
    assert show().store.theme.scale == 1.5


def test_the_diagnosis_is_as_tall_as_its_text(show):
    ui = show(*clouds(), lr=90, steps=300)
    card, heights = ui.window.page.diagnosis, []
    for act in (ui.settle, ui.finish, lambda: ui.press("Why?"), lambda: ui.trigger("reset")):
        act()
        ui.settle()
        assert 0 <= card.message.height() - card.message.heightForWidth(card.message.width()) < 8
        heights.append(card.height())
    assert heights[0] == heights[3] < 90 < heights[1]
