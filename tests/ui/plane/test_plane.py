"""The plane, worked with the mouse and the keys."""

import numpy as np
import pytest
from driving import RIGHT, SHIFT
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from samples import clouds, plain_cost, rings, terms_of

from logreg_gui.ui.plane.captions import invitation
from logreg_gui.ui.plane.picture import PlanePicture
from logreg_gui.ui.plane.readout import readout

FEW = np.array([[-2.0, -1.0], [-1.0, -2.0], [2.0, 1.0], [1.0, 2.0]]), [0, 0, 1, 1]


def count_of(ui, colour):
    return int((np.abs(ui.pixels() - QColor(colour).getRgb()[:3]).sum(axis=2) < 30).sum())


def test_clicks_add_points_where_the_pointer_is(show):
    ui = show()
    ui.press("Clear")
    assert ui.result is None
    frame = ui.view.frame
    ui.click(ui.over((-1, 2)))
    assert "second class" in invitation(ui.store.snapshot)
    ui.click(ui.over((1.5, -0.5)), RIGHT)
    assert_allclose(ui.X, [[-1, 2], [1.5, -0.5]], atol=0.02)
    assert ui.y.tolist() == ["A", "B"]
    assert ui.view.frame == frame
    ui.finish()
    assert (ui.result.status, ui.result.accuracy) == ("separable", 1)


def test_a_drag_moves_a_point_and_is_one_undo(show):
    ui = show(*FEW)
    ui.drag(ui.over((2, 1)), ui.over((0, -1)))
    assert_allclose(ui.X[2], (0, -1), atol=0.02)
    ui.key("Ctrl+Z")
    assert_array_equal(ui.X, FEW[0])
    ui.key("Ctrl+Shift+Z")
    assert_allclose(ui.X[2], (0, -1), atol=0.02)


def test_dragging_the_background_pans_and_the_wheel_zooms_about_the_pointer(show):
    ui = show(*FEW)
    start, end = ui.over((0, 0)), ui.over((0, 0)) + QPoint(90, -40)
    ui.drag(start, end)
    assert (ui.over((0, 0)), len(ui.X)) == (end, 4)
    width = ui.view.frame.half[0]
    ui.wheel(end, 3)
    assert (ui.over((0, 0)) - end).manhattanLength() <= 1
    assert ui.view.frame.half[0] < 0.7 * width
    ui.press("Fit view")
    assert ui.over((0, 0)) == start


def test_spray_and_erase_are_one_undo_each(show):
    ui = show(*FEW)
    ui.press("Spray")
    ui.key("2")
    ui.drag(ui.over((-2, 2)), ui.over((-1, 2)))
    sprayed = len(ui.X)
    assert sprayed > 8
    assert set(ui.y[4:]) == {1}
    ui.key("E")
    ui.drag(ui.over((-2.3, -0.7)), ui.over((-0.7, -2.3)), moves=1)
    assert 0 not in ui.y
    ui.key("Ctrl+Z")
    assert len(ui.X) == sprayed
    ui.key("Ctrl+Z")
    assert len(ui.X) == 4


def test_a_selection_can_be_relabelled_moved_and_deleted(show):
    ui = show(*FEW)
    ui.drag(ui.over((0.5, 0.5)), ui.over((2.3, 2.3)), modifier=SHIFT)
    assert ui.store.snapshot.selection.tolist() == [2, 3]
    ui.drag(ui.over((2, 1)), ui.over((2, 0)))
    assert_allclose(ui.X[2:], [[2, 0], [1, 1]], atol=0.02)
    relabel = ui.window.commands.relabel
    relabel.aboutToShow.emit()
    relabel.actions()[0].trigger()
    assert ui.y.tolist() == [0, 0, 0, 0]
    ui.key("Del")
    assert len(ui.X) == 2


def test_the_line_slides_and_turns_by_hand_and_the_cost_follows(show):
    ui = show(*FEW, init=[0, 1, 0], standardize=False)
    ui.press("Move line")
    ui.drag(ui.over((-1, 0)), ui.over((-0.5, 0)))
    assert_allclose(ui.result.theta[0], [-0.5, 1, 0], atol=0.02)
    pivot = ui.over((0.5, 0))
    ui.drag(pivot + QPoint(0, -130), pivot + QPoint(-100, -100))
    assert_allclose(ui.result.theta[0], np.array([-0.5, 1, 1]) / np.sqrt(2), atol=0.03)
    assert ui.result.cost == pytest.approx(plain_cost("binary", ui.result.theta, terms_of(FEW[0]), np.array(FEW[1]))[0])
    ui.key("Ctrl+Z")
    assert_allclose(ui.result.theta[0], [-0.5, 1, 0], atol=0.02)


def test_from_zero_the_line_tool_draws_a_line(show):
    ui = show(*FEW)
    ui.key("L")
    ui.drag(ui.over((-1, 1)), ui.over((2, -1)))
    theta = ui.result.theta[0]
    assert_allclose(terms_of(np.array([[-1, 1], [2, -1]])) @ theta / np.hypot(*theta[1:]), 0, atol=0.02)


def test_the_keyboard_adds_selects_and_moves_a_point(show):
    ui = show(*FEW)
    ui.key("Return")
    ui.key("Return")
    ui.key("Shift+Up")
    assert ui.X[4, 0] == pytest.approx(0, abs=1e-9)
    assert ui.X[4, 1] > 0.05


def test_classes_are_added_renamed_and_removed(show):
    ui = show()
    ui.press("+ Class")
    assert ui.result.model == "binary"
    ui.click(ui.at(0.1, 0.1))
    assert (ui.y[-1], ui.result.model) == ("C", "softmax")
    ui.key("F2")
    ui.type("class-name", "<b>age<30")
    assert ui.result.classes == ["A", "B", "<b>age<30"]
    assert "&lt;b&gt;age&lt;30" in ui.widget("chip:3").toolTip()
    ui.trigger("remove-class")
    assert (len(ui.X), ui.result.model) == (80, "binary")


def test_the_readout_stays_true_while_the_run_moves(show):
    ui = show(*clouds(classes=3))
    at = QPointF(ui.over((0.5, 1)))
    for _ in range(2):
        ui.step(3)
        shown = [float(value.split()[-1]) for index, _, value in readout(ui.view.stage.scene, at)[1:]]
        assert_allclose(shown, ui.result.predict_proba([ui.view.frame.value_at(at)])[0], atol=6e-4)


@pytest.mark.parametrize(
    ("classes", "degree", "model"), [(2, 1, "auto"), (5, 1, "softmax"), (4, 1, "ovr"), (3, 3, "reference")]
)
@pytest.mark.parametrize("zoom", [0, 60])
def test_borders_lie_where_the_prediction_changes(show, classes, degree, model, zoom):
    X, y = clouds(classes=classes, radius=2)
    ui = show(X * [3600, 1] + [1.8e9, 0], y, solver="newton", degree=degree, model=model, l2=0.1)
    ui.finish()
    on_border = ui.view.stage.scene.borders(ui.result.classifier)[0]
    middle = (on_border[len(on_border) // 2 - 1] + on_border[len(on_border) // 2]) / 2
    for _ in range(zoom // 5 if degree == 1 else 0):
        ui.wheel(QPointF(*middle), 5)
    frame = ui.view.frame
    lines = ui.view.stage.scene.borders(ui.result.classifier)
    assert lines
    for line in lines:
        centre = (line[len(line) // 2 - 1] + line[len(line) // 2]) / 2
        around = [frame.value_at(QPointF(*(centre + offset))) for offset in ((3, 0), (-3, 0), (0, 3), (0, -3))]
        assert len(set(ui.result.predict(around))) > 1


@pytest.mark.parametrize("layer", ["shading", "boundary", "contours", "trail", "optimum", "rings", "batch", "pull"])
def test_each_layer_can_be_switched(show, layer):
    ui = show(*rings(count=60), solver="sgd", batch_size=5, init="random", degree=2, l2=1)
    ui.step(6)
    ui.settle()
    before = ui.pixels()
    ui.trigger(f"layer:{layer}")
    assert (ui.pixels() != before).any(axis=2).sum() > 100
    ui.trigger(f"layer:{layer}")
    assert_array_equal(ui.pixels(), before)


def test_one_classifier_can_be_seen_alone(show):
    ui = show(*clouds(classes=3), model="ovr", solver="newton")
    ui.finish()
    first, second = ui.store.theme.classes[:2]
    assert count_of(ui, first) > 500
    ui.choose("solo", "1 vs rest")
    assert count_of(ui, first) == 0
    assert count_of(ui, second) > 500


def test_among_many_sorted_points_no_class_hides_another(show):
    X = np.random.default_rng(0).normal(size=(300_000, 2))
    ui = show(X, np.arange(len(X)) >= len(X) // 2)
    first, second = (count_of(ui, colour) for colour in ui.store.theme.classes[:2])
    assert 0.75 < first / second < 1.33


def test_a_point_moved_among_many_leaves_no_trace(show):
    ui = show(*clouds(count=5000))
    ui.trigger("layer:shading")
    ui.view.leaveEvent(None)
    before, spot = ui.pixels(), ui.at(0.05, 0.5)
    ui.click(spot)
    assert (ui.pixels()[spot.y(), spot.x()] != before[spot.y(), spot.x()]).any()
    ui.drag(spot, ui.at(0.05, 0.7))
    ui.view.leaveEvent(None)
    changed = np.argwhere((ui.pixels() != before).any(axis=2))
    assert_allclose(changed.mean(axis=0)[::-1], ui.at(0.05, 0.7).toTuple(), atol=2)


def test_no_dark_line_edges_the_plane_at_a_fractional_scale(show):
    ui = show(*FEW)
    image = QImage(502, 377, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    image.setDevicePixelRatio(1.25)
    with QPainter(image) as painter:
        PlanePicture().paint(painter, QRectF(0, 0, 401.4, 301.4), ui.store.snapshot, ui.store.theme)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(377, 502, 4)
    assert min(pixels[-1].min(), pixels[:, -1].min()) > 200


def test_a_click_among_many_weighted_points_repaints_only_its_patch(show, monkeypatch):
    rng = np.random.default_rng(0)
    ui = show(rng.normal(size=(5000, 2)), np.zeros(5000, int), weights=rng.uniform(1, 3, 5000))
    ui.settle()
    before, spot, drawn = ui.pixels(), ui.at(0.1, 0.5), []
    monkeypatch.setattr("logreg_gui.ui.plane.points_layer.PointsLayer._draw", lambda *details: drawn.append(details))
    ui.click(spot)
    rows, columns = np.nonzero((ui.pixels() != before).any(axis=2)[100:-100, : ui.plane.width() // 2])
    assert not drawn
    assert np.hypot(rows + 100 - spot.y(), columns - spot.x()).max() < 5
