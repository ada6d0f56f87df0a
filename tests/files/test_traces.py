import numpy as np
import pytest
from samples import clouds

import logreg_gui as lg
from logreg_gui.files.export.history import write_history
from logreg_gui.files.traces import read_trace

THETAS = [[0, 0, 0], [-0.1, 0.25, 1.5], [-0.2, 0.5, 2.5]]


@pytest.mark.parametrize(
    "text",
    [
        "0,0,0\n-0.1,0.25,1.5\n-0.2,0.5,2.5\n",
        "0 0 0\n-1e-1 0.25 1.5\n-0.2 0.5 2.5",
        "theta0;theta1;theta2\n0;0;0\n-0,1;0,25;1,5\n-0,2;0,5;2,5\n",
        "t0,t1,t2\n0,0,0\n-0.1,0.25,1.5\n-0.2,0.5,2.5\n",
        "intercept,w1,w2\n0,0,0\n-0.1,0.25,1.5\n-0.2,0.5,2.5\n",
        "0,0,0,0\n1,-0.1,0.25,1.5\n2,-0.2,0.5,2.5\n",
        "1,0,0,0\n2,-0.1,0.25,1.5\n3,-0.2,0.5,2.5\n",
        "0,0,0,0.693\n-0.1,0.25,1.5,0.6\n-0.2,0.5,2.5,0.7\n",
        "0,0.693,0,0,0\n1,0.6,-0.1,0.25,1.5\n2,0.5,-0.2,0.5,2.5\n",
        "iteration,b,w1,w2,J(θ)\n0,0,0,0,0.693\n1,-0.1,0.25,1.5,0.6\n2,-0.2,0.5,2.5,0.5\n",
        ",a,b,c,Loss\n0,0,0,0,0.693\n1,-0.1,0.25,1.5,0.6\n2,-0.2,0.5,2.5,0.5\n",
        "[0. 0. 0.]\n[-0.1   0.25  1.5 ]\n[-0.2  0.5  2.5]\n",
        "[0, 0, 0]\n[-0.1, 0.25, 1.5]\n[-0.2, 0.5, 2.5]\n",
    ],
)
def test_the_usual_forms(text):
    np.testing.assert_array_equal(read_trace(text), THETAS)


def test_our_own_history(tmp_path):
    result = lg.fit(*clouds(), solver="gd", steps=5, standardize=False)
    write_history(tmp_path / "steps.csv", result)
    np.testing.assert_array_equal(read_trace(tmp_path / "steps.csv"), result.history.theta[:, 0])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_overflowed_values_become_nan(tmp_path, encoding):
    (tmp_path / "trace.csv").write_text("1,2,3\n4e+100,5,6\n-7.5e+200,inf,8\nnan,-inf,NaN\n", encoding=encoding)
    expected = [[1, 2, 3], [4e100, 5, 6], [np.nan, np.nan, 8], [np.nan] * 3]
    np.testing.assert_array_equal(read_trace(tmp_path / "trace.csv"), expected)


def test_an_overflowed_cost_does_not_matter():
    np.testing.assert_array_equal(read_trace(b"0,0,0,0.69\n-0.1,0.25,1.5,inf\n-0.2,0.5,2.5,nan\n"), THETAS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2\n3,4\n", "three numbers.*has 2"),
        ("step,cost,theta0\n0,1,2\n1,2,3\n", "three numbers.*has 1"),
        ("5,2,3,4,5,6\n5,2,3,4,5,6\n", "three numbers.*has 6"),
        ("5,2,3,4\n6,2,3,5\n", "which is the cost"),
        ("1,2,3\n4,oops,6\n7,8,9\n", "oops"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_trace(text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"absent\.csv: there is no such file"):
        read_trace(tmp_path / "absent.csv")
