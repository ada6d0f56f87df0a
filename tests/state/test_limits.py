import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logreg_gui.state.limits import Limits
from logreg_gui.state.pace import Pace

coordinates = st.floats(-1e150, 1e150)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=5))
def test_fitted_limits_hold_every_point(points):
    X = np.array(points)
    shown = Limits.around(X).filling(700, 500)
    assert min(shown.half) > 0
    assert (np.abs(X - shown.centre) <= shown.half).all()


def test_zooming_keeps_the_point_under_the_pointer_and_stops_before_floats_give_out():
    limits, fixed = Limits((1.8e9, 0.0), (100.0, 100.0)), (1.8e9 + 50, -25.0)
    for _ in range(500):
        limits = limits.zoomed(0.8, fixed)
    assert 1e-5 < limits.half[0] < 1e-3
    assert (fixed[0] - limits.centre[0]) / limits.half[0] == pytest.approx(0.5, abs=0.01)


def test_auto_speed_shows_each_first_step_and_ends_a_long_run_in_about_ten_seconds():
    pace, taken = Pace(), []
    while sum(taken) < 50_000:
        taken.append(pace.due(1 / 60))
        pace.took(taken[-1])
    assert max(taken[:120]) == 1
    assert 8 < len(taken) / 60 < 12
