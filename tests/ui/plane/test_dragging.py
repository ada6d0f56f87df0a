"""A drag moves only the point that it took hold of."""

import numpy as np
from driving import LEFT, PLAIN
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtTest import QTest
from samples import write_csv

from logreg_gui.state import edits

X, Y = np.array([[-2.0, -1.0], [-1.0, -2.0], [2.0, 1.0], [1.0, 2.0], [-2.0, 2.0]]), [0, 0, 1, 1, 0]


def test_a_file_that_arrives_in_mid_drag_is_left_alone(show, tmp_path):
    ui = show(X, Y)
    QTest.mousePress(ui.plane, LEFT, PLAIN, ui.over(X[2]))
    ui.window.open(write_csv(tmp_path / "other.csv", X + 0.25, Y))
    QTest.mouseMove(ui.plane, ui.at(0.5, 0.5))
    QTest.mouseRelease(ui.plane, LEFT, PLAIN, ui.at(0.5, 0.5))
    assert_array_equal(ui.X, X + 0.25)


def test_a_drag_at_an_earlier_step_follows_the_pointer_among_the_newest_points(show):
    ui = show(X, Y)
    ui.step(2)
    ui.store.edit_points("delete", lambda points: edits.remove(points, [0]))
    ui.trigger("back")
    ui.drag(ui.over(X[2]), ui.over((0, 0)))
    assert_allclose(ui.X, [X[1], [0, 0], X[3], X[4]], atol=0.05)
