"""Every tab and chart can show any step of a run that was thinned, and has gaps."""

import numpy as np
import pytest
from samples import clouds

from logreg_gui.core.run import run
from logreg_gui.state import caps, changes, edits
from logreg_gui.state.display import CHARTS, TABS


def own_rule(theta, gradient, lr):
    return theta - lr * gradient


@pytest.mark.parametrize("solver", ["bfgs", own_rule])
def test_any_step_can_be_shown(show, monkeypatch, solver):
    monkeypatch.setattr(changes, "RECORD_BYTES", 3000)
    monkeypatch.setattr(run, "FROZEN_BYTES", 1000)
    monkeypatch.setattr(caps, "MAX_SEGMENTS", 4)
    ui = show(*clouds(count=30, classes=3), solver=solver, model="ovr", tol=0, lr=9)
    for place, steps in enumerate([300, 5, 7, 6, 90, 200]):
        ui.store.edit_points("add", lambda points, x=place: edits.add(points, np.array([[x, 0.0]]), 0))
        goal = ui.result.steps + steps
        ui.store.player.step(steps)
        ui.until(lambda goal=goal: ui.result.steps == goal)
    ui.store.pin()
    rng = np.random.default_rng(0)
    for name, value in [*(("tab", tab) for tab in TABS), *(("chart", chart) for chart in CHARTS)]:
        ui.store.set_display(**{name: value})
        for step in (rng.integers(300), rng.integers(300, 608)):
            ui.store.player.seek(int(step))
            ui.settle()
            ui.window.grab()
            assert ui.messages == []
