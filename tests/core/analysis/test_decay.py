import numpy as np
import pytest
from samples import clouds

import logreg_gui as lg
from logreg_gui.core.analysis.curvature import leading_terms
from logreg_gui.core.analysis.decay import Bowl, contraction, momentum_map, steps_per_tenfold


def near_the_optimum(X, y, **options):
    start = lg.fit(X, y, **{name: options[name] for name in options.keys() & {"model", "l2"}}).theta
    return lg.fit(X, y, init=start + np.random.default_rng(0).normal(0, 1e-3, start.shape), tol=0, **options)


@pytest.mark.parametrize("options", [{}, {"model": "ovr"}, {"l2": 5}, {"solver": "newton"}, {"standardize": False}])
def test_the_shares_add_up_to_the_gap(options):
    result = near_the_optimum(*clouds(classes=3), **{"solver": "gd", "steps": 1} | options)
    shares = Bowl.of(result.problem).shares(result.segment, np.arange(2))
    assert shares.sum(axis=1) == pytest.approx(result.history.cost - result.best_cost, rel=0.01, abs=1e-11)


def test_each_share_decays_at_its_own_rate():
    result = near_the_optimum(*clouds(), solver="gd", lr=1, steps=10)
    bowl = Bowl.of(result.problem)
    first, last = bowl.shares(result.segment, np.array([0, 10]))
    factors = contraction(result.problem, result.options, bowl.curvatures)[0]
    assert factors == pytest.approx(np.abs(1 - bowl.curvatures))
    assert last / first == pytest.approx(0.1 ** (10 / steps_per_tenfold(factors)), rel=0.03)


def test_the_flattest_axis_consists_of_the_correlated_features():
    X, y = clouds()
    noise = np.random.default_rng(1).normal(size=(len(y), 2))
    X = np.column_stack([X, noise[:, 0], X[:, 0] + 0.05 * noise[:, 1]])
    assert leading_terms(Bowl.of(lg.fit(X, y).problem).axes[0]) == (1, 4)


@pytest.mark.parametrize("solver", ["momentum", "nesterov"])
@pytest.mark.parametrize(("lr", "beta", "ripples"), [(0.05, 0.3, False), (0.5, 0.97, True), (60, 0.5, None)])
def test_runs_bear_the_momentum_map_out(solver, lr, beta, ripples):
    result = near_the_optimum(*clouds(), solver=solver, lr=lr, momentum=beta, steps=120)
    factor, rippling = momentum_map(result.problem, result.options, np.array([lr]), np.array([beta]))
    gaps = result.history.cost - result.best_cost
    assert (factor.item() > 1) == (gaps[-1] > gaps[0]) == (ripples is None)
    if ripples is not None:
        assert rippling.item() == (np.diff(gaps) > 0).any() == ripples
        assert gaps[-20:].max() < 2 * gaps[0] * factor.item() ** 200
