"""The statuses keep their promises on the data where the usual libraries go wrong."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import clouds, lattice, plain_cost, rings, scaled_terms, separation_and_limit, sklearn_cost, terms_of

import logreg_gui as lg
from logreg_gui.core.data.shapes import generate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
MODELS = [("binary", 2), ("ovr", 3), ("softmax", 4), ("reference", 3)]


def assert_reaches(result, cost, within=1e-9):
    assert result.status == "converged"
    assert_allclose(result.cost, cost, atol=within, rtol=0)


def assert_agrees_with_the_linear_program(model, X, y, degree):
    separable, limit = separation_and_limit(model, X, y, degree)
    result = lg.fit(X * [3600, 0.25] + [1.8e9, 47], y, model=model, degree=degree)
    assert result.status == ("separable" if separable else "converged")
    assert -1e-7 < result.cost - limit < (min(1e-3, 0.5 / len(y)) if separable else 1e-8)


@pytest.mark.parametrize(("model", "classes"), MODELS)
def test_any_scale_or_offset_gives_the_same_optimum(model, classes):
    X, y = clouds(0, 200, classes)
    best = sklearn_cost(model, X, y)
    for moved in (X * 1e-12, X * 1e12, X * [1e12, 1e-12], X * [3600, 1] + [1.8e9, 0]):
        for standardize in (True, False):
            assert_reaches(lg.fit(moved, y, model=model, standardize=standardize), best)


@pytest.mark.parametrize(("model", "classes"), [*MODELS, ("softmax", 7)])
def test_separation_with_ties_is_told_as_a_linear_program_tells_it(model, classes):
    for seed in range(20):
        assert_agrees_with_the_linear_program(model, *lattice(seed, classes), degree=1 + (seed % 4 == 3))


@pytest.mark.parametrize("model", ["softmax", "reference"])
@pytest.mark.parametrize(("shape", "seed"), [("three-clouds", 32), ("three-in-a-row", 42)])
def test_a_class_apart_is_found_though_every_newton_step_harms_some_far_point(model, shape, seed):
    points = generate(shape, seed=seed)
    assert_agrees_with_the_linear_program(model, points.X, points.y, degree=3)


def test_a_singular_hessian_does_not_pass_for_the_optimum():
    X, y = lattice(1555, 4)  # at θ = 0, LAPACK inverts this one's Hessian to a matrix with an ordinary diagonal
    assert_agrees_with_the_linear_program("binary", X, (y == 2).astype(int), degree=4)


@pytest.mark.parametrize("distance", [1e3, 1e8, 1e15, 1e40])
@pytest.mark.parametrize("standardize", [True, False])
def test_an_outlier_on_its_own_side_changes_nothing(distance, standardize):
    X, y = clouds()
    result = lg.fit([*X, [0.8 * distance, 0.6 * distance]], [*y, 0], standardize=standardize)
    assert_reaches(result, sklearn_cost("binary", X, y) * 200 / 201)


@pytest.mark.parametrize("distance", [1e11, 1e15, 1e40])
@pytest.mark.parametrize("init", ["zeros", "random"])
def test_an_outlier_on_the_wrong_side_turns_the_boundary_to_point_at_it(distance, init):
    from sklearn.linear_model import LogisticRegression

    X, y = clouds()
    across = X @ [[-0.6], [0.8]]
    chances = LogisticRegression(C=np.inf, tol=1e-12).fit(across, y).predict_proba(across)[np.arange(200), y]
    result = lg.fit([*X, [0.8 * distance, 0.6 * distance]], [*y, 1], init=init)
    assert_reaches(result, -np.log(chances).sum() / 201, within=1e-8)


@pytest.mark.parametrize(("model", "classes"), MODELS)
@pytest.mark.parametrize(("degree", "spot"), [(2, [1e9, -3e8]), (3, [0, 4e7]), (6, [999, 999])])
def test_an_outlier_at_a_high_degree_is_not_separation(model, classes, degree, spot):
    X, y = clouds(3, 150 * classes, classes, radius=0.6)
    X, y = np.array([*X, spot]), np.array([*y, 0])
    result = lg.fit(X, y, model=model, degree=degree)
    assert_reaches(lg.fit(3 * X[::-1, ::-1], y[::-1], model=model, degree=degree, init="random"), result.cost, 1e-8)
    assert_allclose(result.classifier.point_costs(X, y).mean(), result.cost, atol=1e-9)


@pytest.mark.parametrize(("model", "classes"), MODELS)
@pytest.mark.parametrize("size", [30, 1e6, 1e100])
def test_the_search_returns_from_far_and_never_raises_the_cost(model, classes, size):
    X, y = clouds(1, 120, classes)
    best = lg.fit(X, y, model=model)
    result = lg.fit(X, y, model=model, init=size * np.random.default_rng(0).normal(size=best.theta.shape))
    assert_reaches(result, best.cost)
    assert (np.diff(result.history.cost) <= 1e-13).all()


def test_the_search_shortens_steps_that_would_overshoot():
    for seed in range(15):
        X, y = clouds(seed, 40, radius=0.7)
        X *= np.exp(2 * np.random.default_rng(seed).normal(size=X.shape))
        result = lg.fit(X, y, init=[1, 2, 2], tol=1e-14)
        assert result.status == "converged" and (np.diff(result.history.cost) <= 1e-13).all()
        assert_allclose(plain_cost("binary", result.theta, terms_of(X), y)[1], 0, atol=1e-5)


SECOND_COLUMNS = {
    "constant": lambda x: 0 * x + 0.1,
    "fahrenheit": lambda x: 1.8 * x + 32,
    "rounded": lambda x: (1.8 * x + 32).round(9),
    "large offset": lambda x: x / 1000 + 1000,
}


@pytest.mark.parametrize(("model", "classes"), MODELS)
@pytest.mark.parametrize("second", SECOND_COLUMNS)
@pytest.mark.parametrize("degree", [1, 3])
def test_a_dependent_column_adds_nothing(model, classes, second, degree):
    X, y = clouds(2, 200, classes)
    alone = lg.fit(X * [1, 0], y, model=model, degree=degree)
    X[:, 1] = SECOND_COLUMNS[second](X[:, 0])
    result = lg.fit(X, y, model=model, degree=degree)
    assert_reaches(result, alone.cost, within=1e-8)
    assert second != "constant" or not result.theta[:, 2].any()


def test_identical_points_give_the_shares_of_their_labels():
    assert_reaches(lg.fit([[1, 2], [1, 2]], ["a", "b"]), np.log(2))
    assert_allclose(lg.fit([[0.1, 3]] * 6, [0, 1, 1, 2, 2, 2]).predict_proba([[0.1, 3]]), [[1 / 6, 1 / 3, 0.5]], 1e-4)


def test_a_class_of_one_point_is_separable_only_on_the_rim():
    X, y = clouds()
    inside = np.array([*X, [0, 0]]), np.array([*y, 2])
    assert_reaches(lg.fit(*inside), sklearn_cost("softmax", *inside))
    assert lg.fit([*X, [9, 0]], [*y, 2]).status == "separable"


def test_degree_six():
    X, y = rings(0, 600)
    assert_reaches(lg.fit(X * [3600, 1e-4] + [1.8e9, 47], y, degree=6), sklearn_cost("binary", X, y, 6), within=1e-8)


@pytest.mark.parametrize(("model", "classes"), MODELS)
@pytest.mark.parametrize(("l1", "l2", "degree"), [(8, 0, 1), (3, 0, 3), (3, 2, 6), (1e6, 0, 1)])
def test_l1_ends_where_no_slope_outweighs_the_penalty(model, classes, l1, l2, degree):
    X, y = clouds(4, 150, classes)
    A = np.c_[np.ones(150), scaled_terms(X, degree)]
    result = lg.fit(X, y, model=model, l1=l1, l2=l2, degree=degree)
    theta = result.classifier.theta_in(result.problem.basis)
    cost, gradient = plain_cost(model, theta, A, y)
    weights = theta[:, 1:]
    assert_reaches(result, cost + (l1 * np.abs(weights).sum() + l2 / 2 * np.square(weights).sum()) / 150)
    pull = 150 * gradient[:, 1:] + l2 * weights
    assert_allclose(pull[weights != 0], -l1 * np.sign(weights[weights != 0]), atol=0.01)
    assert (np.abs(pull[weights == 0]) < l1 + 0.01).all()


def test_l1_has_an_optimum_despite_an_outlier():
    X, y = clouds()
    assert lg.fit([*X, [1e12, 1e12]], [*y, 0], l1=1, standardize=False, steps=0).problem.optimum.exists


@pytest.mark.parametrize(
    ("model", "classes", "degree"), [("binary", 2, 1), ("binary", 2, 4), ("ovr", 3, 1), ("softmax", 3, 2)]
)
def test_a_start_on_samples_ends_at_the_optimum_of_all_the_points(model, classes, degree):
    X, y = clouds(5, 90_000, classes)
    X, y = X[np.argsort(y)], np.sort(y)
    result = lg.fit(X, y, model=model, degree=degree)
    cost, gradient = plain_cost(model, result.theta, terms_of(X, degree), y)
    assert_reaches(result, cost, within=1e-11)
    assert_allclose(gradient, 0, atol=1e-4)
    assert np.isfinite(result.history.cost).all()


def test_what_a_sample_misses_still_decides_separation():
    X, y = clouds(6, 60_000, radius=10)
    assert lg.fit(X, y).status == "separable"
    y[[12_345, 54_320]] ^= 1
    X[[12_345, 54_320]] = X[y == 1].mean(axis=0), X[y == 0].mean(axis=0)
    assert lg.fit(X, y).status == "converged"
    X, y = clouds(6, 60_000)
    X[:, 1] = np.arange(60_000) == 31_337
    assert lg.fit(X, y).status == "separable"


def test_where_rounding_hides_the_optimum_nothing_is_claimed():
    X, y = clouds()
    result = lg.fit(X * [3600, 1] + [1.8e9, 0], y, degree=6, l2=1, standardize=False, steps=2000)
    assert result.status == ("converged" if result.problem.optimum.exists else "max_steps")
    assert np.isfinite(result.history.cost).all()
