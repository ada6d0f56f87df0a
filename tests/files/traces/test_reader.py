import json

import numpy as np
import pytest
from samples import clouds

import logreg_gui as lg
from logreg_gui.files import traces
from logreg_gui.files.arrays import as_points
from logreg_gui.files.export.history import write_history

THETAS = [[0, 0, 0], [-0.1, 0.25, 1.5], [-0.2, 0.5, 2.5]]
COSTS = [0.693, 0.6, 0.55]


def read(source):
    return traces.read_trace(source.encode() if isinstance(source, str) else source, as_points(*clouds()))


def read_trace(source):
    return read(source).thetas


@pytest.mark.parametrize(
    "text",
    [
        "0,0,0\n-0.1,0.25,1.5\n-0.2,0.5,2.5\n",
        "0 0 0\n-1e-1 0.25 1.5\n-0.2 0.5 2.5",
        "theta0;theta1;theta2\n0;0;0\n-0,1;0,25;1,5\n-0,2;0,5;2,5\n",
        "t0,t1,t2\n0,0,0\n-0.1,0.25,1.5\n-0.2,0.5,2.5\n",
        "intercept,w1,w2\n0,0,0\n-0.1,0.25,1.5\n-0.2,0.5,2.5\n",
        "z = 0 + 0*x1 + 0*x2\nz = -0.1 + 0.25*x1 + 1.5*x2\nz = -0.2 + 0.5*x1 + 2.5*x2\n",
        "\\begin{tabular}{ccc}\n$b$ & $w_1$ & $w_2$ \\\\\n"
        "0 & 0 & 0 \\\\\n-0,1 & 0,25 & 1,5 \\\\\n-0,2 & 0,5 & 2,5 \\\\\n",
        "t,name,value\n0,a,0\n0,p,0\n0,q,0\n1,a,-0.1\n1,p,0.25\n1,q,1.5\n2,a,-0.2\n2,p,0.5\n2,q,2.5\n",
        "p,q,r,deviance\n0,0,0,99\n-0.1,0.25,1.5,98\n-0.2,0.5,2.5,97\n",
        "0,0,0,0\n1,-0.1,0.25,1.5\n2,-0.2,0.5,2.5\n",
        "1,0,0,0\n2,-0.1,0.25,1.5\n3,-0.2,0.5,2.5\n",
        "0,0,0,0.693\n-0.1,0.25,1.5,0.6\n-0.2,0.5,2.5,0.7\n",
        "0,0.693,0,0,0\n1,0.6,-0.1,0.25,1.5\n2,0.5,-0.2,0.5,2.5\n",
        "iteration,b,w1,w2,J(θ)\n0,0,0,0,0.693\n1,-0.1,0.25,1.5,0.6\n2,-0.2,0.5,2.5,0.5\n",
        ",a,b,c,Loss\n0,0,0,0,0.693\n1,-0.1,0.25,1.5,0.6\n2,-0.2,0.5,2.5,0.5\n",
        "[0. 0. 0.]\n[-0.1   0.25  1.5 ]\n[-0.2  0.5  2.5]\n",
        "0\n0\n0\n-0.1\n0.25\n1.5\n-0.2\n0.5\n2.5",
        str(np.array(THETAS)),
        repr(list(np.array(THETAS))),
        str(THETAS),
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
def test_overflowed_values_are_kept(tmp_path, encoding):
    (tmp_path / "trace.csv").write_text("1,2,3\n4e+100,5,6\n-7.5e+200,inf,8\nnan,-inf,NaN\n", encoding=encoding)
    expected = [[1, 2, 3], [4e100, 5, 6], [-7.5e200, np.inf, 8], [np.nan, -np.inf, np.nan]]
    np.testing.assert_array_equal(read_trace(tmp_path / "trace.csv"), expected)


def test_an_overflowed_cost_does_not_matter():
    np.testing.assert_array_equal(read_trace(b"0,0,0,0.69\n-0.1,0.25,1.5,inf\n-0.2,0.5,2.5,nan\n"), THETAS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Iteration 0: cost 0.69\nIteration 1: cost 0.6\n", "No θ|two rows"),
        ("[1. 2. ... 3.]\n[1. 2. ... 4.]", "tolist"),
        (b"\x93NUMPY broken", "damaged"),
        ("5.5,2,3,4\n6,2,3,5\n", "which is the cost"),
        ("1,2,3\n4,oops,6\n7,8,9\n", "oops"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_trace(text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(lg.InputError, match=r"absent\.csv: there is no such file"):
        read_trace(tmp_path / "absent.csv")


PRINTS = [
    lambda i, J, t: f"Iteration {i}: cost = {J:.4f}, theta = {t}",
    lambda i, J, t: f"Epoch [{i}/500], Loss: {J}, Accuracy: 81.5%, w: {t[:2]}, b: {t[2]}",
    lambda i, J, t: f"Cost after iteration {i}: {J}\ntheta: {t[:, None]}\ngrad: {-t}\n",
    lambda i, J, t: f"step={i} theta0={t[0]} theta1={t[1]} theta2={t[2]} J(θ)={J} lr=0.1",
    lambda i, J, t: f"iter {i} | θ[0] = {t[0]} | θ[1] = {t[1]} | θ[2] = {t[2]} | loss {J}",
    lambda i, J, t: f"{i} {J} {t}",
    lambda i, J, t: f"{i} {list(t)} {J!r}",
    lambda i, J, t: f"iteration {i} cost {J} theta {t[0]} {t[1]} {t[2]}",
    lambda i, J, t: f"2026-03-01 10:15:02,113 INFO [train] epoch {i} loss={J} weights=({t[0]}, {t[1]}, {t[2]})",
    lambda i, J, t: f"epoch {i}: loss tensor({J}, grad_fn=<MeanBackward0>) w tensor({t.tolist()}, requires_grad=True)",
    lambda i, J, t: json.dumps({"step": i, "theta": t.tolist(), "cost": J}),
    lambda i, J, t: f"iter = {i}\ntheta =\n\n   {t[0]}\n   {t[1]}\n   {t[2]}\n\nJ = {J}",
    lambda i, J, t: (
        f"iter =\n\n {i}\n\nJ =\n\n {J}\n\ntheta =\n\n   1.0e+01 *\n\n {t[0] / 10}\n {t[1] / 10}\n {t[2] / 10}\n"
    ),
    lambda i, J, t: f'[1] "step {i} cost {J}"\n[1] {t[0]} {t[1]} {t[2]}',
    lambda i, J, t: f"第{i}次迭代，损失：{J}，参数：{t}",
    lambda i, J, t: f"After {i} iterations, cost is {J} and theta is {t}",
    lambda i, J, t: f"theta after {i} iterations:\n{t[:, None]}\ncost after {i} iterations: {J}",
    lambda i, J, t: f"[{i}/300] loss: {J} params: {t!r}",
]


@pytest.mark.parametrize("form", PRINTS)
def test_a_printed_log_is_read_as_it_comes(form):
    lines = [form(100 * row, COSTS[row], np.array(THETAS[row], float)) for row in range(3)]
    greeting = "Loaded 100 rows, 2 features\nalpha = 0.1\nInitial theta: [0. 0. 0.]"
    trace = read("\r\n".join([greeting, *lines, "Final theta: [9. 9. 9.]", "Training accuracy: 89.0"]))
    np.testing.assert_allclose(trace.thetas, THETAS)
    assert (trace.costs.tolist(), trace.steps.tolist()) == (COSTS, [0, 100, 200])


def test_a_sign_that_stands_apart_in_an_equation_is_kept():
    np.testing.assert_array_equal(read_trace("z = 1 - 2*x1 + 3*x2\nz = 2 + 3 x1 - 4 x2\n"), [[1, -2, 3], [2, 3, -4]])


def test_a_long_theta_that_numpy_wraps():
    thetas = np.random.default_rng(0).normal(size=(4, 31))
    points = as_points(np.random.default_rng(1).normal(size=(9, 30)), np.arange(9) % 2)
    np.testing.assert_allclose(
        traces.read_trace("\n".join(map(str, thetas)).encode(), points).thetas, thetas, atol=1e-8
    )


def test_a_header_survives_a_nan():
    trace = read("iteration,w1,w2,b,cost\n0,0,0,0,0.69\n1,1.5,2,3,nan\n2,nan,nan,nan,nan\n")
    assert trace.thetas.shape == (3, 3) and trace.costs.tolist() == [0.69, np.inf, np.inf] and trace.costs_are_named


def test_an_npy_file(tmp_path):
    np.save(tmp_path / "thetas.npy", np.array(THETAS)[:, :, None])
    np.testing.assert_array_equal(read_trace(tmp_path / "thetas.npy"), THETAS)


def test_any_text_is_read_or_refused():
    rng = np.random.default_rng(0)
    pieces = [*"[]\n\n\n ,:={}*", "1", "-2.5", "0.3 ", "nan", "theta", "cost ", "step ", "b", "1e999", "\t", ";"]
    outcomes = set()
    for _ in range(1500):
        try:
            outcomes.add(read("".join(rng.choice(pieces, rng.integers(0, 12))) * 3).thetas.ndim)
        except lg.InputError:
            outcomes.add("refused")
    assert outcomes == {2, "refused"}
