"""A result in words."""

import numpy as np
import pandas as pd
import pytest
from samples import clouds, terms_of
from sklearn.metrics import recall_score, roc_auc_score
from statsmodels.discrete.discrete_model import Logit

import logreg_gui as lg
from logreg_gui.text.coefficients import coefficient_table
from logreg_gui.text.ending import ending
from logreg_gui.text.numbers import number, percent, polynomial
from logreg_gui.text.summary import equations, summarise


@pytest.mark.parametrize(
    ("radius", "options", "headline", "reason"),
    [
        (1, {}, "Converged", "within 1e−10"),
        (9, {}, "Separable", "Every point"),
        (1, {"solver": "gd", "steps": 3}, "Stopped at the limit of 3 steps", "above its minimum"),
        (9, {"solver": "gd", "steps": 1}, "Stopped at the limit of 1 step", "separable"),
        (1, {"solver": "gd", "steps": 3, "tol": 0}, "Stopped", "of the points are right"),
        (1, {"solver": "gd", "lr": 1e3, "l2": 1e3}, "Diverged", "last finite step"),
    ],
)
def test_the_ending_says_why(radius, options, headline, reason):
    title, sentence = ending(lg.fit(*clouds(radius=radius), **options))
    assert title.startswith(headline) and reason in sentence and len(sentence) <= 150


def test_one_class_apart_is_not_called_perfect():
    X, y = clouds(0, 90, 3)
    result = lg.fit(X + 30 * (y == 0)[:, None], y)
    assert percent(result.accuracy) in ending(result)[1] and len(ending(result)[1]) <= 150


def test_a_run_in_progress():
    run = lg.fit(*clouds(), solver="gd").run
    assert [ending(lg.Result(run, step))[0] for step in (0, 2)] == ["At the start", "At step 2"]


@pytest.mark.parametrize(
    ("model", "lines"),
    [
        ("binary", ["P(b) = g(1.000 − 2.000 x₁ + 0.500 x₂)"]),
        ("reference", ["score(a) = 1.000 − 2.000 x₁ + 0.500 x₂", "score(b) = 0"]),
    ],
)
def test_equations_name_their_class(model, lines):
    assert equations(lg.fit([[0, 1], [2, 3]], ["a", "b"], model=model, init=[1, -2, 0.5], steps=0)) == lines


def test_a_result_prints_its_numbers_and_its_fix():
    result = lg.fit(*clouds(), test_fraction=0.2)
    text = repr(result)
    assert all(part in text for part in (number(result.cost, 6), number(result.stderr[0, 1]), "40 held-out points"))
    assert "Try: lr=" in repr(lg.fit(*clouds(), solver="gd", lr=500, steps=50))


@pytest.mark.parametrize("solver", ["gd", "adam", "line-search", "newton", "bfgs"])
def test_every_printed_digit_of_a_converged_theta_is_the_optimums(solver):
    X, y = clouds()
    best = Logit(y, terms_of(X)).fit(disp=0, tol=1e-14).params
    for row, value in zip(coefficient_table(lg.fit(X, y, solver=solver)).rows, best, strict=True):
        assert row[1].replace("−", "-") == f"{value:.{len(row[1].partition('.')[2])}f}"


def test_the_summary_speaks_in_the_datas_words_and_gives_the_baseline():
    X, y = clouds()
    frame, labels = pd.DataFrame({"age": X[:, 0], "<b>$x$": X[:, 1] > 0}), np.where(y & (X[:, 1] > -1), "ill", "well")
    result = lg.fit(frame, labels, threshold=0.4)
    chances, text = result.predict_proba(frame)[:, 1], repr(result)
    assert f"“well” would give an accuracy of {percent(np.mean(labels == 'well'))}" in text
    assert f"{percent(recall_score(labels, result.predict(frame), pos_label='ill'))} of “ill”" in text
    assert f"(AUC) is {number(roc_auc_score(labels == 'well', chances))}" in text and "<b>$x$=True" in text
    assert "<table>" in summarise(result).html() and "<b>" not in summarise(result).html()


def test_a_wide_table_lists_the_coefficients_that_matter_most():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 150))
    text = repr(lg.fit(X, X[:, -1] > 0, l2=10))
    assert "x₁₅₀" in text and "50 coefficients with less effect" in text


def test_a_coefficient_that_grows_for_ever_gets_no_number():
    X, y = clouds()
    text = repr(lg.fit(np.c_[X[:, 0], (y == 1) & (np.arange(200) < 20)], y))
    assert "+ ∞ x₂" in text and text.count("unbounded") == 1


def test_labels_cannot_break_the_lines():
    X, y = clouds(0, 60, 3)
    text = repr(lg.fit(X, np.array(["two\nlines", "\x1b[2J", "猫 a\u00a0b"])[y]))
    assert "two\\nlines" in text and "\x1b" not in text and "猫 a\u00a0b" in text


def test_numbers_as_people_write_them():
    assert [number(value) for value in (0, -1.23456, 1500.0, 2.5e-7, np.inf)] == ["0", "−1.235", "1500", "2.5e−7", "∞"]
    assert [percent(share) for share in (1, 0.99999, 0.5)] == ["100%", "99.9%", "50.0%"]
    assert polynomial(np.ones(3), ["1", "x₁", "x₂"], 2) == "1.000 + 1.000 x₁ + …"
