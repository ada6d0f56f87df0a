"""Opening the window from Python, on points or on a result."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from samples import clouds

import logreg_gui as lg


@pytest.mark.parametrize("solver", ["gd", "adam", "bfgs"])
def test_a_result_opens_at_its_last_step_and_stays_as_it_was(show, monkeypatch, solver):
    X, y = clouds()
    result, other = lg.fit(X, y, solver=solver, steps=4), lg.fit(X, y, l2=5)
    monkeypatch.setattr(lg, "show", lambda block: result.show(block, [other]))
    ui = show()
    assert_array_equal(ui.result.theta, result.theta)
    assert_array_equal(ui.store.document.pins[0].result.theta, other.theta)
    ui.step()
    assert_array_equal(ui.result.theta, lg.fit(X, y, solver=solver, steps=5).theta)
    assert result.run.last_step == 4
    ui.trigger("reset")
    assert not ui.result.theta.any()


def test_the_threshold_is_taken_and_restarts_nothing(show):
    ui = show(*clouds(radius=0.6), threshold=0.9)
    ui.finish()
    strict, document = ui.result, ui.store.document
    ui.window.configure(threshold=0.5)
    assert strict.threshold == 0.9 and strict.accuracy < ui.result.accuracy and ui.store.document is document
    with pytest.raises(ValueError, match="threshold"):
        ui.window.configure(threshold=1)


def test_typing_cv_chooses_the_penalty_in_the_background(show):
    X, y = clouds(radius=0.6)
    ui = show(X, y)
    ui.store.configure(l2="cv")
    assert ui.result.l2 == 0
    ui.settle()
    assert ui.result.l2 == lg.fit(X, y, l2="cv").l2


def test_the_status_line_counts_a_weight_as_copies(show):
    X, y = clouds(radius=0.6)
    weights = np.arange(len(y)) % 4
    lines = []
    for ui in (show(X, y, weights=weights), show(X.repeat(weights, 0), y.repeat(weights))):
        ui.finish()
        ui.settle()
        lines.append(ui.widget("tally").text)
    assert lines[0] == lines[1] and lines[0].startswith(f"{weights.sum()} points")
