import numpy as np
import pytest
from samples import clouds, terms_of

import logreg_gui as lg
from logreg_gui.core.diagnoses.bounds import lr_bounds


def bounds_of(X, y, **options):
    result = lg.fit(X, y, **{"solver": "gd", "steps": 0} | options)
    return lr_bounds(result.problem, result.options)


@pytest.mark.parametrize("count", [200, 20_000])
def test_the_textbook_values(count):
    X, y = clouds(count=count)
    X = X * [1, 4] + 2
    A, h = terms_of(X), lg.fit(X, y).predict_proba(X)[:, 1]
    bounds = bounds_of(X, y, standardize=False)
    assert bounds.safe == pytest.approx(8 / np.linalg.eigvalsh(A.T @ A / count)[-1])
    exact = 2 / np.linalg.eigvalsh(A.T * (h * (1 - h)) @ A / count)[-1]
    assert exact * (1 - 1e-6) <= bounds.unstable <= exact * 1.01


@pytest.mark.parametrize(
    "options",
    [
        {"solver": "gd"},
        {"solver": "gd", "l2": 30},
        {"solver": "gd", "l1": 25},
        {"solver": "gd", "model": "ovr"},
        {"solver": "gd", "model": "reference", "standardize": False},
        {"solver": "momentum", "momentum": 0.5},
        {"solver": "nesterov", "momentum": 0.5},
    ],
)
def test_runs_bear_the_bounds_out(options):
    X, y = clouds(classes=3)
    bounds = bounds_of(X, y, **options)
    assert bounds.safe < bounds.unstable
    safe = lg.fit(X, y, **options, lr=0.99 * bounds.safe, init="random", steps=3000)
    assert safe.status == "converged"
    assert options["solver"] != "gd" or (np.diff(safe.history.cost) < 0).all()
    nearby = safe.theta * 1.002
    assert lg.fit(X, y, **options, lr=0.95 * bounds.unstable, init=nearby, steps=1500).status == "converged"
    assert lg.fit(X, y, **options, lr=1.05 * bounds.unstable, init=nearby, steps=1500).status == "max_steps"


@pytest.mark.parametrize(
    "options",
    [
        {"solver": "sgd"},
        {"batch_size": 10},
        {"solver": "adam"},
        {"solver": "newton"},
        {"solver": "nesterov", "schedule": "sqrt"},
        {"solver": lambda theta, gradient, lr: theta},
    ],
)
def test_no_bound_is_made_up(options):
    assert bounds_of(*clouds(), **options) is None


def test_no_rate_is_unstable_without_an_optimum_or_with_a_schedule():
    for bounds in (bounds_of(*clouds(radius=10)), bounds_of(*clouds(), schedule="inverse")):
        assert bounds.safe > 0 and bounds.unstable is None
