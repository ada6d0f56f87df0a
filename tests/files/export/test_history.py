"""A run's steps as CSV."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from samples import clouds

import logreg_gui as lg
from logreg_gui.files.export.history import write_history


@pytest.mark.parametrize(
    ("model", "header"),
    [("binary", "step,cost,theta0,theta1,theta2"), ("reference", "step,cost,theta0 (0),theta1 (0),theta2 (0)")],
)
def test_every_step_up_to_the_one_shown_reads_back_exactly(model, header, tmp_path):
    result = lg.Result(lg.fit(*clouds(), model=model, solver="sgd", steps=9).run, 6)
    write_history(tmp_path / "steps.csv", result)
    assert (tmp_path / "steps.csv").read_text(encoding="utf-8").splitlines()[0] == header
    expected = np.column_stack([range(7), result.history.cost, result.history.theta[:, 0]])
    assert_array_equal(np.loadtxt(tmp_path / "steps.csv", delimiter=",", skiprows=1), expected)
