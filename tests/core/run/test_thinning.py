"""A long run keeps the steps in which J fell, and never answers for one step with another's values."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from samples import clouds

import logreg_gui as lg
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.run.run import Run
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.run.thinning import ladder, thinned


def capped(steps, **options):
    """A whole run, and the same one with room for some fifty steps."""
    whole = lg.fit(*clouds(count=60, classes=3), degree=2, steps=steps, tol=0, **options)
    segment = Segment(whole.problem, whole.options, whole.segment.init, byte_limit=25_000)
    segment.advance()
    return whole, Run.of(segment)


def test_a_ladder_has_every_early_step_and_stays_put():
    assert ladder(40, 2).tolist() == [0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 40]
    assert ladder(0, 8).tolist() == [0]
    assert set(ladder(1000, 4)[:-1]) < set(ladder(5000, 4)) < set(ladder(5000, 32))


def test_thinning_keeps_both_ends_and_pairs():
    kept = thinned(np.arange(10_000), 200, newest=10, pairs=True).tolist()
    assert len(kept) == 200
    assert {*range(16), 4096, 4097, *range(9990, 10_000)} <= set(kept)


@pytest.mark.parametrize("solver", ["gd", "sgd", "adam", "line-search", "bfgs", "lbfgs"])
@pytest.mark.parametrize("model", ["softmax", "ovr"])
def test_every_step_of_a_thinned_run_has_its_own_values(solver, model):
    whole, run = capped(400, solver=solver, model=model, schedule="cosine")
    assert len(run.last.recorded(400)) < 200 and run.last.recorded(400)[:4].tolist() == [0, 1, 2, 3]
    for step in np.random.default_rng(0).permutation(401)[:25].tolist():
        result = StepResult(run, step)
        assert_array_equal(result.theta, StepResult(whole.run, step).theta)
        assert result.cost == whole.history.cost[step]
    assert_array_equal(StepResult(run, 400).history.theta, whole.history.theta)


@pytest.mark.parametrize("solver", ["momentum", "lbfgs"])
def test_a_frozen_copy_stays_and_can_go_on(solver):
    whole, run = capped(300, solver=solver)
    step = next(step for step in range(300) if run.last.record.row(step) is None)
    frozen, again = run.frozen(step), run.frozen(step)
    again.last.advance()
    assert (frozen.last_step, run.last_step) == (step, 300)
    assert_array_equal(StepResult(frozen, step).history.cost, whole.history.cost[: step + 1])
    assert_array_equal(StepResult(again, 300).theta, whole.theta)


def test_an_own_function_has_only_the_steps_on_record():
    whole, run = capped(400, solver=lambda theta, g, lr: theta - lr * g)
    history = StepResult(run, 400).history
    assert_array_equal(history.theta, whole.history.theta[history.steps])
    lost = min(set(range(400)) - set(history.steps))
    assert run.nearest(lost) < lost < run.nearest(lost, later=True)
    assert set(run.ladder(400, 32)) <= set(history.steps)
    with pytest.raises(LookupError):
        run.classifier(lost)
