import numpy as np
import pytest
from samples import clouds

import logreg_gui as lg
from logreg_gui.core.model.objective import Objective


def effort_of(result):
    return result.run.effort(np.arange(result.steps + 1))


@pytest.mark.parametrize(("options", "passes"), [({"solver": "adam"}, 40), ({"solver": "sgd", "batch_size": 50}, 10)])
def test_a_step_reads_one_batch(options, passes):
    effort = effort_of(lg.fit(*clouds(), steps=40, **options))
    assert effort[-1, 0] == pytest.approx(passes)
    assert (np.diff(effort[:, 1]) > 0).all()


@pytest.mark.parametrize("solver", ["line-search", "bfgs", "lbfgs"])
def test_every_try_of_a_search_is_counted(solver, monkeypatch):
    X, y = clouds()
    evaluate, calls = Objective.evaluate_unguarded, []
    monkeypatch.setattr(Objective, "evaluate_unguarded", lambda *given: calls.append(1) or evaluate(*given))
    result = lg.fit(X * [30, 1], y, solver=solver, standardize=False, init=[5, -4, 3], steps=12, tol=0)
    tries = len(calls) - 1
    assert effort_of(result)[-1, 0] == tries > result.steps


def test_an_own_function_is_not_called_again():
    calls = []
    result = lg.fit(*clouds(), solver=lambda theta, g, lr: calls.append(1) or theta - lr * g, steps=5)
    assert effort_of(result)[-1, 0] == len(calls) == 5
