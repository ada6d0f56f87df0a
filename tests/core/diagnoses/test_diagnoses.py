import gc
import json
import weakref

import numpy as np
import pytest
from samples import clouds, rings, sklearn_cost

import logreg_gui as lg
from logreg_gui.core.interrupt import Cancelled, cancellable
from logreg_gui.core.solvers import SOLVERS


def codes(result):
    return [diagnosis.code for diagnosis in result.diagnoses]


def stretched():
    X, y = clouds()
    return X * [3, 5000] + [20, 9000], y


def on_a_line():
    X, y = clouds()
    return np.column_stack([X[:, 0], 3 - 0.7 * X[:, 0]]), y


def one_apart():
    X, y = clouds(classes=3)
    return X + 30 * (y == 2)[:, None], y


def named(X, y, code, **options):
    """The diagnosis, and the run that its fix gives. As in the window, α stays unless the fix names it."""
    before = lg.fit(X, y, **options)
    assert code in codes(before)
    diagnosis = before.diagnoses[codes(before).index(code)]
    assert len(diagnosis.title) <= 45 and len(diagnosis.message) <= 170 and len(diagnosis.why) <= 420
    assert bool(diagnosis.fix) == bool(diagnosis.fix_label)
    json.dumps(diagnosis.fix, allow_nan=False)
    after = lg.fit(X, y, **options | {"lr": before.lr} | diagnosis.fix)
    assert not diagnosis.fix or code not in codes(after)
    return diagnosis, after


def plain_step(theta, gradient, lr):
    return theta - lr * gradient


@pytest.mark.parametrize("model", ["binary", "ovr", "softmax", "reference"])
@pytest.mark.parametrize("solver", ["gd", "momentum", "nesterov", plain_step])
@pytest.mark.parametrize(("code", "lr"), [("lr_too_high", 300), ("lr_too_low", 2e-5)])
def test_a_bad_rate_is_named_and_mended(code, lr, solver, model):
    X, y = clouds(classes=2 if model == "binary" else 3)
    diagnosis, after = named(X, y, code, solver=solver, model=model, lr=lr, steps=200)
    assert "solver" not in diagnosis.fix
    assert codes(after) == []
    assert after.cost < sklearn_cost(model, X, y) + 0.005


@pytest.mark.parametrize(
    ("code", "options"),
    [
        ("lr_too_high", {"solver": "rmsprop", "lr": 3}),
        ("lr_too_high", {"solver": "adagrad", "lr": 1e4}),
        ("lr_too_high", {"solver": "sgd", "lr": 50}),
        ("lr_too_high", {"solver": "gd", "lr": 1e200}),
        ("lr_too_low", {"solver": "adam", "lr": 1e-5}),
        ("lr_too_low", {"solver": "adagrad", "lr": 1e-3}),
        ("lr_too_low", {"solver": "sgd", "lr": 1e-5}),
        ("lr_too_low", {"solver": "gd", "lr": 1e-3, "schedule": "inverse"}),
        ("noise_floor", {"solver": "sgd", "lr": 0.6, "steps": 3000}),
        ("noise_floor", {"solver": "adam", "lr": 0.5, "batch_size": 4, "steps": 1000}),
    ],
)
def test_other_solvers_and_batches(code, options):
    X, y = clouds()
    _, after = named(X, y, code, **{"steps": 200} | options)
    assert codes(after) == []
    assert after.cost < sklearn_cost("binary", X, y) + 0.005


def test_the_same_rate_is_judged_by_the_curvature():
    X, y = clouds()
    verdicts = [codes(lg.fit(X, y, solver="gd", lr=8, l2=l2, steps=300, standardize=False)) for l2 in (0, 200)]
    assert verdicts == [[], ["lr_too_high", "penalty_too_strong"]]


@pytest.mark.parametrize(
    "options",
    [{"solver": "gd", "lr": 0.01}, {"solver": "gd", "lr": 1e-12}, {"solver": "momentum"}, {"solver": "line-search"}],
)
def test_bad_scales_take_the_place_of_the_rate(options):
    X, y = stretched()
    options = options | {"standardize": False, "steps": 300}
    assert codes(lg.fit(X, y, **options)) == ["ill_conditioned"]
    diagnosis, after = named(X, y, "ill_conditioned", **options)
    assert diagnosis.fix["standardize"] is True
    assert after.cost < sklearn_cost("binary", X, y) + 0.005


def test_nearly_equal_features_need_another_solver():
    X, y = clouds()
    X = np.column_stack([X[:, 0], X[:, 0] + 1e-4 * X[:, 1]])
    diagnosis, after = named(X, y, "ill_conditioned", solver="gd", steps=200)
    assert diagnosis.fix == {"solver": "newton"}
    assert after.status == "converged"


def test_a_fix_respects_l1():
    _, after = named(*stretched(), "ill_conditioned", solver="gd", lr=0.01, l1=1, standardize=False, steps=300)
    assert after.status == "converged"


def test_a_function_that_climbs_is_told_so():
    diagnosis, after = named(*clouds(), "wrong_update", solver=lambda theta, g, lr: theta + lr * g, lr=0.1, steps=100)
    assert "uphill" in diagnosis.title
    assert after.cost < sklearn_cost("binary", *clouds()) + 0.005


def test_a_function_that_returns_theta_as_it_was_is_told_so():
    assert "does not move" in named(*clouds(), "wrong_update", solver=lambda theta, g, lr: theta, steps=100)[0].title


def test_a_function_is_never_called_to_diagnose_and_keeps_its_own_scale():
    calls = []

    def summing(theta, gradient, lr):
        calls.append(lr)
        return theta - lr * 200 * gradient

    result = lg.fit(*clouds(), solver=summing, lr=1, steps=100)
    assert codes(result) == ["lr_too_high"] and len(calls) == 100
    assert (
        lg.fit(*clouds(), **{"solver": summing} | result.diagnoses[0].fix).cost
        < sklearn_cost("binary", *clouds()) + 0.005
    )


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("classes", [2, 3])
def test_default_runs_are_healthy(solver, classes):
    assert codes(lg.fit(*clouds(classes=classes), solver=solver, steps=8000 if solver == "sgd" else 1500)) == []


def test_complete_separation_is_a_calm_note():
    diagnosis, after = named(*clouds(count=30, radius=10), "separable", solver="gd", steps=100)
    assert diagnosis.tone == "note" and "all 30 points" in diagnosis.message
    assert codes(after) == []


@pytest.mark.parametrize("model", ["softmax", "reference", "ovr"])
def test_the_class_that_stands_apart_is_named(model):
    X, y = one_apart()
    diagnosis, _ = named(X, np.array(["a", "b", "far " * 20])[y], "separable", model=model)
    assert diagnosis.title == "One class stands apart" and diagnosis.message.startswith("“far far")


def test_dependent_terms():
    X, y = clouds()
    assert "x₂" in named(*on_a_line(), "collinear")[0].message
    assert "x₂ is the same" in named(X * [1, 0] + 0.1, y, "collinear")[0].message
    assert named(np.column_stack([X[:, 0], X[:, 1] > 0]), y, "collinear", degree=2)[0].fix == {"degree": 1}


def test_offsets_and_outliers_are_not_dependence():
    X, y = clouds()
    assert "collinear" not in codes(lg.fit(X + 1.7e9, y, degree=3))
    assert "collinear" not in codes(lg.fit(np.vstack([X[1:], [1e6, 1e6]]), np.roll(y, -1), degree=3))


def test_a_point_outside_the_sample_can_break_a_dependence():
    X, y = clouds(count=9000)
    X[:, 1] = 2 * X[:, 0]
    assert "collinear" in codes(lg.fit(X, y))
    X[4001:4003, 1] += 1
    assert "collinear" not in codes(lg.fit(X, y))


def test_underfit_raises_the_degree_and_keeps_the_descent_sound():
    diagnosis, after = named(*rings(), "underfit", solver="gd", lr=2, standardize=False, init=[1, 1, 1], steps=2000)
    assert (diagnosis.fix["degree"], diagnosis.fix["standardize"], diagnosis.fix["init"]) == (2, True, "zeros")
    assert codes(after) == []


def test_random_labels_are_not_underfit():
    rng = np.random.default_rng(0)
    assert "underfit" not in codes(lg.fit(rng.normal(size=(30, 2)), np.arange(30) % 2))


def test_overfit():
    X, y = clouds(count=70, radius=0.6)
    _, after = named(X, y, "overfit", degree=6, test_fraction=0.5)
    assert after.test_cost < 1
    assert codes(lg.fit(*clouds(count=600), test_fraction=0.3)) == []


def test_a_class_that_never_wins():
    X, y = clouds(count=300, radius=0.1)
    assert named(X, np.arange(300) < 9, "never_predicted")[0].fix == {"class_weight": "balanced"}
    X, y = clouds(count=300, radius=2)
    rare = (y == 0) | (np.arange(300) < 60)
    assert named(X[rare], y[rare], "never_predicted", l2=1e4)[0].fix == {"l2": 1.0}


def test_many_points_are_judged_from_a_sample():
    X, y = clouds(count=30_000)
    assert named(X, y, "lr_too_high", solver="gd", lr=200, steps=40)[1].cost < sklearn_cost("binary", X, y) + 0.005


@pytest.mark.parametrize("X", [[[0, 0], [1, 1]], [[5, 5], [5, 5]], [[1e140, 0], [0, 1e-140]]])
@pytest.mark.parametrize("solver", ["gd", "adam", "newton"])
def test_two_points_are_enough(X, solver):
    assert "collinear" in codes(lg.fit(X, [0, 1], solver=solver, steps=20, standardize=False))


def test_it_can_be_cancelled_and_asked_again():
    result = lg.fit(*clouds(), solver="gd", lr=1e-4, steps=50)
    with cancellable(lambda: True), pytest.raises(Cancelled):
        _ = result.diagnoses
    assert codes(result) == ["lr_too_low"]


def test_the_caches_do_not_keep_a_run_alive():
    result = lg.fit(*rings(), solver="adam", lr=1e-5, steps=50, init="random")
    assert codes(result) == ["lr_too_low", "underfit"]
    problem = weakref.ref(result.problem)
    del result
    gc.collect()
    assert problem() is None
