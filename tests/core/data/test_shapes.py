import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from logreg_gui.core.data.shapes import SHAPES, generate


def is_separable(X, inside):
    signed = np.c_[np.ones(len(X)), X] * np.where(inside, 1, -1)[:, None]
    return -linprog(-signed.sum(0), A_ub=-signed, b_ub=np.zeros(len(X)), bounds=(-1, 1)).fun > 1e-7


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("count", [None, 2, 3, 1001])
def test_a_shape_has_the_count_asked_for_and_no_empty_class(name, count):
    points = generate(name, count)
    assert points.X.shape == (count or SHAPES[name].count, 2)
    assert points.classes == tuple("ABCDE"[: len(points.classes)])
    assert len(points.classes) >= 2 and points.counts.min() > 0


@pytest.mark.parametrize("name", SHAPES)
def test_the_seed_decides_the_points(name):
    assert_array_equal(generate(name, seed=4).X, generate(name, seed=4).X)
    assert not np.array_equal(generate(name, seed=4).X, generate(name, seed=5).X)


@pytest.mark.parametrize("name", SHAPES)
def test_noise_moves_the_same_points_in_proportion(name):
    none, usual, double = (generate(name, noise=noise).X for noise in (0, 1, 2))
    assert_allclose(double - none, 2 * (usual - none), atol=1e-9)


@pytest.mark.parametrize("name", sorted(set(SHAPES) - {"badly-scaled"}))
def test_shapes_are_well_scaled(name):
    X = generate(name).X
    assert np.abs(X).max() < 4 and np.abs(X.mean(0)).max() < 0.6


@pytest.mark.parametrize("name", sorted(set(SHAPES) - {"separable"}))
def test_no_line_parts_a_class_from_the_rest(name):
    points = generate(name)
    assert not any(is_separable(points.X, points.y == k) for k in range(len(points.classes)))


@pytest.mark.parametrize("seed", range(5))
def test_separable_stays_so_however_many_points(seed):
    points = generate("separable", 50_000, seed=seed)
    assert_array_equal(points.X @ [4, 3] > 0, points.y == 1)


def test_the_start_scene_overlaps_a_little():
    points = generate("two-clouds")
    model = LogisticRegression(C=1e9).fit(points.X, points.y)
    assert 0.15 < log_loss(points.y, model.predict_proba(points.X)) < 0.25
    assert (model.coef_ > 0).all()


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"name": "cubes"}, "two-clouds"),
        ({"count": 1}, "count"),
        ({"count": 2_000_001}, "count"),
        ({"count": 2.5}, "count"),
        ({"noise": -1}, "noise"),
        ({"noise": float("nan")}, "noise"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_bad_value_is_named(arguments, named):
    with pytest.raises(ValueError, match=named):
        generate(**{"name": "moons", **arguments})
