"""`fit` as a caller meets it."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from samples import clouds, scaled_terms, terms_of

import logreg_gui as lg

pairs = st.tuples(st.integers(-12, 12), st.integers(-12, 12))


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    st.sampled_from(["auto", "ovr", "reference"]),
    st.integers(2, 4),
    st.integers(1, 3),
    pairs,
    pairs,
    st.integers(0, 99),
)
def test_predictions_survive_shifting_scaling_and_reordering(model, classes, degree, powers, shift, seed):
    X, y = clouds(seed, 50 * classes, classes, radius=0.8)
    moved, order = (
        (X + 1e4 * np.array(shift)) * 10.0 ** np.array(powers),
        np.random.default_rng(seed).permutation(len(y)),
    )
    options = {"model": model, "degree": degree, "l2": seed % 2, "tol": 1e-13}
    expected = lg.fit(X, y, **options).predict_proba(X)
    assert_allclose(lg.fit(moved[order], y[order], **options).predict_proba(moved), expected, atol=1e-5)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("classes", [2, 3])
def test_l2_is_scikit_learns_one_over_c(standardize, classes):
    from sklearn.linear_model import LogisticRegression

    X, y = clouds(0, 150, classes)
    features = scaled_terms(X, 3) if standardize else terms_of(X, 3)[:, 1:]
    peer = LogisticRegression(C=0.25, solver="newton-cg", tol=1e-10).fit(features, y)
    result = lg.fit(X, y, degree=3, l2=4, standardize=standardize)
    assert_allclose(result.predict_proba(X), peer.predict_proba(features), atol=1e-4)


@pytest.mark.parametrize(
    "labels",
    [
        (-1, 1),
        (False, True),
        (2, 7, 10),
        ("2", "7", "10"),
        (0.5, 1.5),
        ("None", "cat", "猫"),
        (3, "three"),
        (300, 10**12),
    ],
)
def test_labels_come_back_sorted_and_unchanged(labels):
    X, y = clouds(0, 90, len(labels))
    result = lg.fit(X.tolist(), [labels[index] for index in y])
    assert result.classes == list(labels)
    assert result.predict(X).tolist() == [labels[index] for index in lg.fit(X, y).predict(X)]


@pytest.mark.parametrize("dtype", ["category", "string", object])
def test_a_data_frame_is_read_and_left_alone(dtype):
    X, y = clouds()
    frame = pd.DataFrame(X, columns=["height", "age"], index=np.arange(200)[::-1]).astype({"age": "Float64"})
    before, labels = frame.copy(), pd.Series(np.array(["no", "yes"])[y], dtype=dtype)
    result = lg.fit(frame, labels)
    assert_array_equal(result.theta, lg.fit(X, y).theta)
    assert result.classes == ["no", "yes"] and " age)" in repr(result) and frame.equals(before)


def test_held_out_points_take_no_part():
    X, y = clouds(0, 120, 3)
    result = lg.fit(X, y, test_fraction=0.25, seed=4)
    held_out = result.problem.points.held_out
    assert np.bincount(y[held_out]).tolist() == [10, 10, 10]
    assert_array_equal(result.theta, lg.fit(X[~held_out], y[~held_out]).theta)
    assert result.test_accuracy == np.mean(result.predict(X[held_out]) == y[held_out])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"X": [[0, 1], [2, np.nan]]}, r"X\[1, 1\], in the column 'x₂', is NaN"),
        ({"X": pd.DataFrame({"a": [1, 2], "b": pd.array([1, None], dtype="Int64")})}, "X"),
        ({"X": [[1j, 1], [2, 3]]}, "not a real number"),
        ({"X": [[1, 2], [3]]}, "same number of values"),
        ({"X": [], "y": []}, "there are none"),
        ({"y": ["a", np.nan]}, r"y\[1\] is NaN"),
        ({"y": pd.Series(["a", None], dtype="string")}, "needs a label"),
        ({"y": [4, 4]}, "two classes"),
        ({"y": [0, 1, 0]}, "2 rows but y has 3"),
        ({"solver": "nweton"}, "Did you mean 'newton'"),
        ({"learning_rate": 1}, "Did you mean 'lr'"),
        ({"solver": "adam", "l1": 1}, "gd, sgd, line-search"),
        ({"degree": 2.5}, "whole number from 1 to 6"),
        ({"lr": 0}, "above 0"),
        ({"init": [1, 2]}, "needs 1 × 3"),
        ({"X": [[0, 1], [1e40, 2]], "degree": 6, "standardize": False}, "too large"),
        ({"X": [[0, 1], [1e-40, 2]], "degree": 6, "standardize": False}, "too small"),
        ({"solver": lambda theta, gradient, lr: None}, "must return the new θ"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        lg.fit(**{"X": [[0, 1], [2, 3]], "y": [0, 1]} | change)


def test_a_fit_needs_only_numpy():
    code = "import sys, logreg_gui as lg; repr(lg.fit([[0, 0], [1, 1]], [0, 1])); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"PySide6", "scipy", "pandas"} & set(loaded)


def test_a_gap_in_a_nullable_data_frame_is_named_by_its_place():
    X = pd.DataFrame({"a": pd.array([1, None, 3], dtype="Int64"), "b": [0.5, 1.5, 2.5]})
    with pytest.raises(ValueError, match=r"X\[1, 0\], in the column 'a', is NaN, a missing value"):
        lg.fit(X, [0, 1, 0])
