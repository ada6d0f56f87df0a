"""The lecture's formulas, against finite differences and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import log_loss

from logreg_gui.core.model.models import Binary, OneVsRest, ReferenceClass, Softmax

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(params=[Binary(2), OneVsRest(3), Softmax(2), Softmax(4), ReferenceClass(4)], ids=repr)
def model(request):
    return request.param


def example(model):
    rng = np.random.default_rng(0)
    x, y = np.vstack([np.ones(40), rng.normal(size=(4, 40))]), np.arange(40) % model.classes
    return rng.normal(size=(model.rows, 5)), x, y, rng.integers(0, 4, 40).astype(float)


def slopes(function, theta):
    nudges = 1e-5 * np.eye(theta.size).reshape(-1, *theta.shape)
    return np.array([np.ravel(function(theta + nudge) - function(theta - nudge)) / 2e-5 for nudge in nudges])


def test_the_cost_is_the_log_loss(model):
    theta, x, y, weights = example(model)
    if model.has_independent_rows:
        wanted = sum(log_loss(y == k, h, sample_weight=weights) for k, h in enumerate(model.hypotheses(theta @ x)))
    else:
        wanted = log_loss(y, model.probabilities(theta @ x).T, sample_weight=weights)
    assert_allclose(model.cost(theta, x, y, weights), wanted)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_derivatives_match_finite_differences(model, weighted):
    theta, *data = example(model)[: 3 + weighted]
    assert_allclose(
        model.gradient(theta, *data).ravel(), slopes(lambda t: model.cost(t, *data), theta)[:, 0], atol=1e-8
    )
    assert_allclose(model.hessian(theta, *data), slopes(lambda t: model.gradient(t, *data), theta), atol=1e-8)


def test_a_weight_is_so_many_copies(model):
    theta, x, y, weights = example(model)
    copies = np.repeat(np.arange(len(y)), weights.astype(int))
    for formula in (model.cost, model.gradient, model.hessian):
        assert_allclose(formula(theta, x, y, weights), formula(theta, x[:, copies], y[copies]), atol=1e-14)


def test_huge_scores_do_not_overflow(model):
    theta, x, y, _ = example(model)
    assert all(np.isfinite(f(1e6 * theta, x, y)).all() for f in (model.cost, model.gradient, model.hessian))
    assert_allclose(model.probabilities(1e6 * theta @ x).sum(axis=0), 1)


def test_theta_is_unique_just_where_the_hessian_has_full_rank(model):
    theta, x, y, _ = example(model)
    assert (np.linalg.matrix_rank(model.hessian(theta, x, y), tol=1e-10) == theta.size) == model.theta_is_unique
