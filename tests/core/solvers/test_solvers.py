"""Each solver's steps, its default α, and the limits of α."""

from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import clouds, plain_cost, sklearn_cost, terms_of

import logreg_gui as lg
from logreg_gui.core.solvers import SOLVERS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
MODELS = [("binary", 2), ("ovr", 3), ("softmax", 3), ("reference", 3)]
WITH_RATE = [name for name, solver in SOLVERS.items() if solver.has_lr]


def fading_sum(gradients, keep):
    return sum(keep**age * g for age, g in enumerate(reversed(gradients)))


def fading_mean(gradients, keep):
    return fading_sum(gradients, keep) / fading_sum([1] * len(gradients), keep)


# Each rule in closed form over all the gradients so far, so that it shares no recurrence with the solver.
MOVES = {
    "gd": lambda gs: gs[-1],
    "momentum": lambda gs: fading_sum(gs, 0.9),
    "nesterov": lambda gs: gs[-1] + 0.9 * fading_sum(gs, 0.9),
    "adagrad": lambda gs: gs[-1] / (np.linalg.norm(gs, axis=0) + 1e-10),
    "rmsprop": lambda gs: gs[-1] / (np.sqrt(fading_sum(np.square(gs), 0.99) / 100) + 1e-8),
    "adam": lambda gs: fading_mean(gs, 0.9) / (np.sqrt(fading_mean(np.square(gs), 0.999)) + 1e-8),
}


@pytest.mark.parametrize("solver", MOVES)
@pytest.mark.parametrize(("model", "classes"), MODELS)
def test_steps_follow_the_formulas(solver, model, classes):
    X, y = clouds(0, 60, classes)
    history = lg.fit(X, y, model=model, solver=solver, lr=0.03, steps=12, standardize=False, init="random").history
    costs, gradients = zip(*(plain_cost(model, theta, terms_of(X), y) for theta in history.theta), strict=True)
    assert_allclose(history.cost, costs, atol=1e-12)
    moves = [MOVES[solver](gradients[:step]) for step in range(1, 13)]
    assert_allclose(np.diff(history.theta, axis=0), -0.03 * np.array(moves), atol=1e-10)


def test_a_newton_step_is_the_plain_one():
    X, y = clouds()
    A, thetas = terms_of(X), lg.fit(X, y, solver="newton").history.theta[:, 0]
    for theta, after in pairwise(thetas):
        h = 1 / (1 + np.exp(-A @ theta))
        assert_allclose(after, theta - np.linalg.solve(A.T * (h * (1 - h)) @ A, A.T @ (h - y)), atol=1e-9)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(("model", "classes"), MODELS)
def test_the_default_rate_works(solver, model, classes):
    X, y = clouds(1, 120, classes)
    result = lg.fit(X * [12, 4000] + [50, 90_000], y, model=model, solver=solver, steps=2000)
    gap = np.median(result.history.cost[-1 if result.status == "converged" else -100 :]) - sklearn_cost(model, X, y)
    assert -1e-10 < gap < {"sgd": 0.04, "rmsprop": 1e-3}.get(solver, 1e-9)


@pytest.mark.parametrize("solver", WITH_RATE)
@pytest.mark.parametrize("lr", [1e-9, 1e3, 1e9])
def test_any_rate_leaves_a_finite_record(solver, lr):
    for (model, classes), l2 in zip(MODELS, (1, 0, 1, 0), strict=True):
        X, y = clouds(2, 45, classes)
        result = lg.fit(X * 1e3, y, model=model, solver=solver, lr=lr, l2=l2, steps=40, standardize=False)
        assert result.status in ("max_steps", "diverged")
        assert np.isfinite(
            [*result.history.theta.ravel(), *result.history.cost, *result.predict_proba(X).ravel()]
        ).all()


@pytest.mark.parametrize("solver", ["gd", "adam", "line-search", "bfgs", "lbfgs"])
def test_a_flat_looking_cost_is_not_convergence(solver):
    X, y = clouds()
    result = lg.fit(X * [1, 1e-9], y, solver=solver, standardize=False, steps=300)
    assert result.status == "max_steps" or result.cost < sklearn_cost("binary", X, y) + 1e-9


@pytest.mark.parametrize("solver", ["line-search", "bfgs", "lbfgs"])
def test_a_searching_solver_only_goes_down(solver):
    result = lg.fit(*clouds(3, 150, 5, radius=2), solver=solver, degree=2, l2=0.1, init="random")
    assert result.status == "converged" and (np.diff(result.history.cost) < 0).all()


def test_an_epoch_sees_each_point_once_and_the_seed_decides_the_order():
    X, y = clouds(0, 50)
    first, again, other = (lg.fit(X, y, solver="sgd", batch_size=16, steps=8, seed=seed) for seed in (1, 1, 2))
    epochs = [np.concatenate([first.segment.solver.batch(start + turn) for turn in range(4)]) for start in (0, 4)]
    assert sorted(epochs[0]) == sorted(epochs[1]) == list(range(50)) and (epochs[0] != epochs[1]).any()
    assert_array_equal(first.theta, again.theta)
    assert (first.theta != other.theta).any()


@pytest.mark.parametrize(("schedule", "share"), [("constant", 1), ("inverse", 0.25), ("sqrt", 0.5), ("cosine", 0.5)])
def test_a_function_of_your_own_gets_the_scheduled_rate(schedule, share):
    rates = []

    def rule(theta, gradient, lr):
        rates.append(lr)
        theta -= lr * gradient
        return theta

    X, y = clouds(0, 30)
    options = {"lr": 0.2, "steps": 600, "tol": 0, "schedule": schedule}
    assert_array_equal(
        lg.fit(X, y, solver=rule, **options).history.theta, lg.fit(X, y, solver="gd", **options).history.theta
    )
    assert_allclose([rates[0], rates[300]], [0.2, 0.2 * share])


@pytest.mark.parametrize(("model", "classes"), MODELS)
def test_bfgs_steps_along_the_textbook_direction_and_meets_the_wolfe_conditions(model, classes):
    X, y = clouds(0, 60, classes)
    thetas = lg.fit(X, y, model=model, solver="bfgs", steps=8, tol=0, standardize=False).history.theta
    costs, gradients = zip(*(plain_cost(model, theta, terms_of(X), y) for theta in thetas), strict=True)
    gradients, moves = np.reshape(gradients, (9, -1)), np.diff(thetas, axis=0).reshape(8, -1)
    B = unit = np.eye(moves.shape[1])
    for k, s in enumerate(moves):
        direction, change = -B @ gradients[k], gradients[k + 1] - gradients[k]
        assert_allclose(s / np.linalg.norm(s), direction / np.linalg.norm(direction), atol=1e-7)
        assert costs[k + 1] <= costs[k] + 1e-4 * gradients[k] @ s and gradients[k + 1] @ s >= 0.9 * gradients[k] @ s
        B = B if k else unit * (s @ change) / (change @ change)
        projection = unit - np.outer(s, change) / (s @ change)
        B = projection @ B @ projection.T + np.outer(s, s) / (s @ change)


@pytest.mark.parametrize("name", SOLVERS)
def test_a_solver_accepts_its_own_memory_and_no_other(name):
    segment = lg.fit(*clouds(), solver=name, steps=3, tol=0, init="random").segment
    memory = segment.state.memory
    assert not memory or (segment.solver.accepts(memory) and not segment.solver.accepts((*memory, np.zeros((7, 7)))))
