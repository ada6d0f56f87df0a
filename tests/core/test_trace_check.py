import numpy as np
import pytest
from samples import clouds

from logreg_gui.core.trace_check import check_trace
from logreg_gui.files.arrays import as_points

MISTAKES = [
    "wrong_sign",
    "sum_not_mean",
    "sequential_update",
    "intercept_not_updated",
    "no_sigmoid",
    "penalised_intercept",
]
START = (0.5, -0.4, 0.1)


@np.errstate(all="ignore")
def descend(X, y, lr, steps=40, start=START, l2=0.0, mistake=None, from_step=1):
    """Gradient descent as a student writes it, with one mistake from a given step on."""
    A, rows = np.column_stack([np.ones(len(y)), X]), [np.array(start, float)]
    for step in range(1, steps + 1):
        slip, old, new = mistake if step >= from_step else None, rows[-1], rows[-1].copy()
        for j in range(3):
            scores = A @ (new if slip == "sequential_update" else old)
            h = scores if slip == "no_sigmoid" else 1 / (1 + np.exp(-scores))
            total = A[:, j] @ (h - y) + (l2 * old[j] if j or slip == "penalised_intercept" else 0)
            slope = total if slip == "sum_not_mean" else total / len(y)
            if j or slip != "intercept_not_updated":
                new[j] += lr * slope if slip == "wrong_sign" else -lr * slope
        rows.append(new)
    return np.array(rows)


def written(trace, form="%.6g"):
    return np.array([[float(form % value) for value in row] for row in trace])


def tidy(seed=0):
    X, y = clouds(seed, 75)
    return X + np.array([0.8, -0.6]), y


def marks(seed=0):
    """Like exam marks: large, and far from 0."""
    X, y = clouds(seed, 101)
    return 13 * X + 65, y


def verdict(check):
    return check.ok, check.first_bad_step, check.cause


@pytest.mark.parametrize("form", ["%.6g", "%.6f", "%.17g"])
@pytest.mark.parametrize(("data", "lr"), [(tidy, 0.1), (tidy, 2.0), (tidy, 50.0), (marks, 0.001), (marks, 0.1)])
@pytest.mark.parametrize("start", [START, (0, 0, 0)])
def test_a_right_descent_passes_however_it_was_rounded(data, lr, start, form):
    X, y = data()
    trace = written(descend(X, y, lr, 300, start), form)
    assert verdict(check_trace(as_points(X, y), trace, lr)) == (True, None, None)
    inferred = check_trace(as_points(X, y), trace)
    assert inferred.ok
    assert inferred.lr == pytest.approx(lr, rel=1e-3)


@pytest.mark.parametrize("form", ["%.6g", "%.6f"])
@pytest.mark.parametrize(("data", "lr", "start"), [(tidy, 0.1, START), (marks, 0.002, (-3, 0.02, 0.03))])
@pytest.mark.parametrize("mistake", MISTAKES)
def test_each_mistake_is_named(mistake, data, lr, start, form):
    X, y = data()
    trace = written(descend(X, y, lr, start=start, l2=4, mistake=mistake), form)
    assert verdict(check_trace(as_points(X, y), trace, lr, 4)) == (False, 1, mistake)


@pytest.mark.parametrize("mistake", [mistake for mistake in MISTAKES if mistake != "sum_not_mean"])
def test_mistakes_are_named_without_the_rate(mistake):
    X, y = tidy()
    check = check_trace(as_points(X, y), written(descend(X, y, 0.2, l2=4, mistake=mistake)), l2=4)
    assert verdict(check) == (False, 1, mistake)
    assert check.lr == pytest.approx(0.2, rel=1e-3)


def test_without_the_rate_a_sum_has_two_readings():
    X, y = tidy()
    check = check_trace(as_points(X, y), written(descend(X, y, 0.01, mistake="sum_not_mean")))
    assert check.ok
    assert (check.lr, check.lr_if_summed) == pytest.approx((0.75, 0.01), rel=1e-3)
    assert "0.75" in check.message and "0.01" in check.message


@pytest.mark.parametrize("mistake", ["penalised_intercept", "intercept_not_updated"])
def test_from_zeros_some_mistakes_show_only_later(mistake):
    X, y = tidy()
    X, y = (X, y) if mistake == "penalised_intercept" else (X[:74], y[:74])  # equal classes leave θ₀ alone at first
    trace = written(descend(X, y, 0.5, start=(0, 0, 0), l2=10, mistake=mistake))
    assert verdict(check_trace(as_points(X, y), trace, 0.5, 10)) == (False, 2, mistake)


@pytest.mark.parametrize("lr", [0.1, None])
@pytest.mark.parametrize("mistake", ["wrong_sign", "no_sigmoid", "sum_not_mean"])
def test_a_descent_that_goes_wrong_later(mistake, lr):
    X, y = tidy()
    trace = written(descend(X, y, 0.1, mistake=mistake, from_step=23))
    assert verdict(check_trace(as_points(X, y), trace, lr)) == (False, 23, mistake)


@pytest.mark.parametrize("lr", [0.5, None])
def test_a_mistake_that_overflows_is_still_named(lr):
    X, y = marks()
    trace = written(descend(X, y, 0.5, 150, mistake="no_sigmoid"))
    assert not np.isfinite(trace[-1]).any()
    check = check_trace(as_points(X, y), trace, lr)
    assert verdict(check) == (False, 1, "no_sigmoid")
    assert np.isfinite(check.expected).all()


def test_a_right_descent_may_overflow():
    X, y = tidy()
    check = check_trace(as_points(X, y), written(descend(X, y, 1e4, 200, l2=100)), 1e4, 100)
    assert check.ok and "overflows" in check.message


def test_a_nan_from_nowhere_is_a_departure():
    X, y = tidy()
    trace = descend(X, y, 0.1)
    trace[7:] = np.nan
    check = check_trace(as_points(X, y), trace, 0.1)
    assert verdict(check) == (False, 7, "unknown")
    assert "finite" in check.message


def test_another_rate_is_pointed_out():
    X, y = tidy()
    check = check_trace(as_points(X, y), written(descend(X, y, 0.3)), 0.1)
    assert verdict(check) == (False, 1, "unknown")
    assert "α = 0.3, not 0.1" in check.message


@pytest.mark.parametrize("lr", [0.1, None])
@pytest.mark.parametrize("trace", [np.random.default_rng(0).normal(size=(20, 3)), np.ones((5, 3)), np.zeros((5, 3))])
def test_nonsense_is_unknown(trace, lr):
    check = check_trace(as_points(*tidy()), trace, lr)
    assert (check.ok, check.cause) == (False, "unknown")
    assert check.lr > 0


def test_expected_is_the_right_descent_from_their_start():
    X, y = tidy()
    trace = descend(X, y, 0.1, mistake="wrong_sign", l2=2)
    check = check_trace(as_points(X, y), trace, 0.1, 2)
    np.testing.assert_array_equal(check.theirs, trace)
    np.testing.assert_allclose(check.expected, descend(X, y, 0.1, l2=2), atol=1e-12)


def test_a_long_trace_passes_through_convergence():
    X, y = tidy()
    assert check_trace(as_points(X, y), written(descend(X, y, 1.0, 4000)), 1.0).ok


def test_more_points_than_one_block():
    X, y = clouds(count=140_000)
    trace = written(descend(X, y, 0.5, 6, mistake="sequential_update", from_step=5))
    assert verdict(check_trace(as_points(X, y), trace, 0.5)) == (False, 5, "sequential_update")


@pytest.mark.parametrize(
    ("trace", "settings", "cause"),
    [
        (np.zeros((4, 2)), {}, "three numbers"),
        (np.zeros(3), {}, "three numbers"),
        ([["a", "b", "c"]], {}, "table of numbers"),
        (np.zeros((1, 3)), {}, "two rows"),
        (np.full((3, 3), np.nan), {}, "first row"),
        (np.zeros((3, 3)), {"lr": 0}, "lr must"),
        (np.zeros((3, 3)), {"l2": -1}, "l2 must"),
    ],
)
def test_bad_input_names_its_cause(trace, settings, cause):
    with pytest.raises(ValueError, match=cause):
        check_trace(as_points(*tidy()), trace, **settings)


def test_three_classes_are_refused():
    with pytest.raises(ValueError, match="two classes, not 3"):
        check_trace(as_points(*clouds(classes=3)), np.zeros((3, 3)))


@pytest.mark.parametrize("lr", [0.001, None])
def test_more_digits_reveal_a_smaller_slip(lr):
    X, y = tidy()
    trace = descend(X, y, 0.001, mistake="sequential_update")
    assert verdict(check_trace(as_points(X, y), trace, lr)) == (False, 1, "sequential_update")


@pytest.mark.parametrize("form", ["%.7g", "%.8g", "%.9g", "%.12g", "%.17g", "%.8f"])
@pytest.mark.parametrize("precision", [np.float32, np.float64])
@pytest.mark.parametrize(("data", "lr"), [(tidy, 0.001), (tidy, 1.0), (marks, 0.001)])
def test_more_digits_never_fail_a_right_descent(data, lr, precision, form):
    X, y = data()
    A, rows = np.column_stack([np.ones(len(y)), X]).astype(precision), [np.array(START, precision)]
    for _ in range(300):
        rows.append(rows[-1] - lr * (1 / (1 + np.exp(-A @ rows[-1])) - y.astype(precision)) @ A / len(y))
    assert check_trace(as_points(X, y), written(rows, form), lr).ok


@pytest.mark.parametrize("lr", [0.001, 0.004])
def test_sequential_updates_on_large_features_are_named_without_the_rate(lr):
    X, y = marks()
    check = check_trace(as_points(X, y), descend(X, y, lr, start=(0, 0, 0), mistake="sequential_update"))
    assert (check.cause, check.lr) == ("sequential_update", pytest.approx(lr))
