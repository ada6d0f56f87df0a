import numpy as np
import pytest
from scipy.optimize import linprog

import logreg_gui as lg
from logreg_gui.core.analysis.separation import separating_terms, unbounded


def table(seed, classes=2, count=120):
    """Three noisy features, and three rare indicators that may each happen to miss a class."""
    rng = np.random.default_rng(seed)
    y = np.arange(count) % classes
    X = np.column_stack([rng.normal(size=(count, 3)) + y[:, None] / 2, np.zeros((count, 3))])
    for column in (3, 4, 5):
        X[rng.choice(count, classes + 1, replace=False), column] = 1
    return X * 10.0 ** rng.integers(-2, 3, 6) + rng.integers(0, 2, 6), y


def unbounded_by_linear_program(X, y):
    """Whether each θⱼ of the reference model can move along some direction that lowers no margin."""
    A, rows = np.column_stack([np.ones(len(y)), X]), np.eye(y.max() + 1)[:, :-1]
    slopes = np.array([np.kron(rows[own] - rival, a) for a, own in zip(A, y, strict=True) for rival in rows])
    reach = [
        max(-linprog(sign * axis, -slopes, np.zeros(len(slopes)), bounds=(-1, 1)).fun for sign in (1, -1))
        for axis in np.eye(slopes.shape[1])
    ]
    return np.reshape(reach, (y.max(), -1)) > 1e-6


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(8))
def test_unbounded_entries_agree_with_a_linear_program(seed, classes):
    X, y = table(seed, classes)
    assert (unbounded(lg.fit(X, y, model="reference").problem) == unbounded_by_linear_program(X, y)).all()


def test_one_vs_rest_marks_only_the_class_that_stands_apart():
    X, y = table(0, 3)
    X = X[:, :2] + 50 * (y == 1)[:, None] * [1, 0]
    assert unbounded(lg.fit(X, y, model="ovr").problem).tolist() == [[False] * 3, [True] * 3, [False] * 3]


def test_a_penalty_bounds_everything():
    X, y = table(0)
    assert not unbounded(lg.fit(np.column_stack([X, y]), y, l2=1).problem).any()


@pytest.mark.parametrize("count", [200, 5000])
def test_the_fewest_separating_terms_are_found_among_many(count):
    X = np.random.default_rng(0).normal(size=(count, 25))
    assert separating_terms(lg.fit(X, X[:, 6] > 0.2).problem) == (7,)
    assert separating_terms(lg.fit(X, X[:, 3] + X[:, 19] > 0).problem) == (4, 20)
