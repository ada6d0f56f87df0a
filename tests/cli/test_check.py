import csv
import io
import json
import sys

import numpy as np
import pytest
from samples import clouds, write_csv

import logreg_gui as lg
from logreg_gui.cli import main


@pytest.fixture
def data(tmp_path):
    return write_csv(tmp_path / "points.csv", *clouds(count=50))


def trace_file(folder, rule):
    path = folder / "trace.csv"
    result = lg.fit(*clouds(count=50), solver=rule, lr=0.2, steps=12, standardize=False, init=[0.3, -0.2, 0.1])
    np.savetxt(path, result.history.theta[:, 0], fmt="%.6g")
    return path


def check(capsys, *words):
    status = main(["check", *map(str, words)])
    return status, *capsys.readouterr()


def test_the_history_of_our_own_descent_passes(capsys, data, tmp_path):
    history = tmp_path / "steps.csv"
    flags = ["--lr", "0.4", "--l2", "2"]
    main(["fit", str(data), "--solver", "gd", "--no-standardize", "--history", str(history), *flags])
    capsys.readouterr()
    status, out, _ = check(capsys, data, history, *flags, "--json")
    report = json.loads(out)
    assert (status, report["ok"], report["first_bad_step"], report["cause"]) == (0, True, None, None)


def test_a_mistake_is_explained_with_both_thetas(capsys, data, tmp_path):
    trace = trace_file(tmp_path, lambda theta, gradient, lr: theta + lr * gradient)
    status, out, _ = check(capsys, data, trace, "--lr", 0.2)
    assert status == 0
    assert "wrong sign" in out and "yours at step 1" in out and "right at step 1" in out


def test_without_the_rate_both_readings_are_given(capsys, data, tmp_path):
    report = json.loads(check(capsys, data, trace_file(tmp_path, "gd"), "--json")[1])
    assert (report["lr"], report["lr_if_summed"]) == pytest.approx((0.2, 0.004), rel=1e-3)


def test_the_trace_may_be_piped_in(capsys, data, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(trace_file(tmp_path, "gd").read_bytes())))
    assert "Your descent is right" in check(capsys, data, "-", "--lr", 0.2)[1]


def test_bad_input_is_refused_with_its_cause(capsys, data, tmp_path):
    trace = trace_file(tmp_path, "gd")
    for words, cause in [
        ((data, tmp_path / "absent.csv"), "no such file"),
        ((data, trace, "--lr", "-1"), "--lr"),
        (("three-clouds", trace), "two classes"),
        (("-", "-"), "Only one"),
    ]:
        status, out, error = check(capsys, *words)
        assert (status, out) == (2, "")
        assert cause in error


def test_a_class_is_marked_even_if_one_file_cannot_be_read(capsys, data, tmp_path):
    right = trace_file(tmp_path, "gd").rename(tmp_path / "ann, b.csv")
    wrong = trace_file(tmp_path, lambda theta, gradient, lr: theta + lr * gradient)
    status, out, _ = check(capsys, data, right, tmp_path / "absent.txt", wrong, "--lr", 0.2, "--csv")
    rows = [(row["file"], row["ok"], row["cause"]) for row in csv.DictReader(io.StringIO(out))]
    assert status == 0 and [row[1:] for row in rows] == [("true", ""), ("false", "unreadable"), ("false", "wrong_sign")]
    assert rows[0][0] == str(right)
    lines = check(capsys, data, right, wrong, "--lr", 0.2, "--json")[1].splitlines()
    assert [json.loads(line)["causes"] for line in lines] == [[], ["wrong_sign"]]


def test_the_history_of_a_standardized_fit_passes(capsys, data, tmp_path):
    main(["fit", str(data), "--solver", "gd", "--history", str(tmp_path / "steps.csv")])
    capsys.readouterr()
    assert "Your descent is right" in check(capsys, data, tmp_path / "steps.csv")[1]
