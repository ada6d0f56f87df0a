"""A run does not wait for J*, and ends at the same step whenever J* becomes known."""

import pytest
from samples import clouds

import logreg_gui as lg
from logreg_gui.core.run.run import Run


def test_early_steps_need_no_optimum():
    result = lg.fit(*clouds(count=600, classes=12), solver="gd", degree=5, steps=30)
    assert (result.status, result.problem.known_optimum) == ("max_steps", None)


@pytest.mark.parametrize("solver", ["gd", "adam", "sgd", "lbfgs"])
@pytest.mark.parametrize("options", [{}, {"model": "ovr", "l2": 1}, {"tol": 0.02}, {"degree": 4}])
@pytest.mark.parametrize("count", [9, 90])
def test_the_last_step_does_not_depend_on_when_the_optimum_arrives(solver, options, count):
    expected = lg.fit(*clouds(count=count, classes=3), solver=solver, steps=1500, **options)
    segment = Run.fresh(expected.problem.points, expected.options).last
    segment.advance(search=False)
    assert segment.steps <= expected.steps
    if segment.awaits_optimum:
        assert segment.known_status(segment.steps) is None
        assert segment.problem.optimum.cost == expected.problem.optimum.cost
        segment.advance(search=False)
    assert (segment.steps, segment.known_status(segment.steps)) == (expected.steps, expected.status)
