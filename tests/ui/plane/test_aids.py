import numpy as np
import pytest
from PySide6.QtCore import QPointF
from pytest import approx

import logreg_gui as lg
from logreg_gui.core.analysis.least_squares import straight_line
from logreg_gui.state.plane import usable_layers
from logreg_gui.ui.plane.aids import normal_ends

RNG = np.random.default_rng(0)
X = RNG.normal(size=(40, 2))
Y = (X @ [1, 1] + RNG.normal(size=40) > 0).astype(int)


@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_the_straight_line_is_that_of_weighted_least_squares(offset):
    weights, at = np.arange(40) % 3 + 1, np.array([-5.0, 5.0])
    problem = lg.fit(X[:, 0] + offset, Y, weights=weights).problem
    expected = np.polyval(np.polyfit(X[:, 0], Y, 1, w=np.sqrt(weights)), at)
    assert straight_line(problem, at + offset) == approx(expected, rel=1e-5)


def test_the_plane_makes_room_for_the_straight_line(show):
    ui = show(X[:, :1], Y)
    ui.trigger("layer:least-squares")
    low, high = ui.view.stage.scene.frame.span(1)
    assert low < -0.5 and high > 1.75


def test_the_arrow_is_theta_and_stands_on_the_boundary(show):
    theta = np.array([0.5, 0.8, -0.6])
    scene = show(X, Y, init=theta.tolist(), standardize=False).view.stage.scene
    tail, tip = (np.array(scene.frame.value_at(QPointF(*end))) for end in normal_ends(scene, theta))
    assert theta @ [1, *tail] == approx(0, abs=1e-9) and tip - tail == approx(theta[1:])
    assert scene.frame.rect.contains(QPointF(*normal_ends(scene, 1000 * theta)[1]))
    assert normal_ends(scene, np.zeros(3)) is None


@pytest.mark.parametrize(("width", "layer", "other"), [(2, "normal", "least-squares"), (1, "least-squares", "normal")])
def test_each_aid_is_drawn_only_where_it_has_a_meaning(show, width, layer, other):
    ui = show(X[:, :width], Y)
    ui.step(20)
    ui.settle()
    before = ui.pixels()
    ui.trigger(f"layer:{layer}")
    assert (ui.pixels() != before).any(axis=2).sum() > 100
    assert other not in usable_layers(ui.store.snapshot)
