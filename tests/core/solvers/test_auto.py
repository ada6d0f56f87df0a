"""`auto` is the search, and `newton` owes it nothing."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import clouds

import logreg_gui as lg

MODELS = [("binary", 2), ("ovr", 3), ("softmax", 4), ("reference", 3)]


@pytest.mark.parametrize(("model", "classes"), MODELS)
@pytest.mark.parametrize("init", ["zeros", "random"])
def test_auto_takes_true_steps_that_any_limit_cuts_short(model, classes, init):
    X, y = clouds(0, 200, classes)
    result = lg.fit(X, y, model=model, init=init)
    assert (result.options.solver, result.status) == ("auto", "converged") and result.steps > 2
    A = np.c_[np.ones(200), X].T
    assert_allclose(result.history.cost, [result.problem.model.cost(theta, A, y) for theta in result.history.theta])
    assert_array_equal(lg.fit(X, y, model=model, init=init, steps=2, tol=0).theta, result.history.theta[2])
    passes = result.run.effort(np.arange(result.steps + 1))[:, 0]
    assert (np.diff(passes) > 0).all()


@pytest.mark.parametrize(("model", "classes"), MODELS)
def test_newton_steps_on_timestamps_and_from_afar_without_the_optimum(model, classes):
    X, y = clouds(0, 200, classes)
    best = lg.fit(X, y, model=model, degree=2).cost
    result = lg.fit(X * [3600, 1] + [1.8e9, 0], y, model=model, degree=2, solver="newton", steps=12, tol=0)
    assert result.problem.known_optimum is None
    assert result.cost == pytest.approx(best, abs=1e-9)
    far = 1e6 * np.random.default_rng(0).normal(size=result.theta.shape)
    result = lg.fit(X, y, model=model, degree=2, solver="newton", init=far)
    assert result.status == "converged" and (np.diff(result.history.cost) <= 0).all()


def test_newton_refuses_a_hessian_that_is_too_large():
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="4,000 coefficients"):
        lg.fit(rng.normal(size=(60, 200)), np.arange(60) % 30, solver="newton")
