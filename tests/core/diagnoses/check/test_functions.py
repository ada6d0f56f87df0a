import numpy as np
import pytest
from samples import clouds

import logreg_gui as lg

X, y = clouds(0, 80)


def h(theta, A):
    return 1 / (1 + np.exp(-A @ theta))


def gradient(theta, A, y):
    return A.T @ (h(theta, A) - y) / len(y)


def cost(theta, A, y):
    return -np.mean(y * np.log(h(theta, A) + 1e-8) + (1 - y) * np.log(1 - h(theta, A) + 1e-8))


def penalised(theta, A, y):
    slopes = np.append(0, theta[1:])
    return cost(theta, A, y) + 3 * slopes @ slopes / (2 * len(y)), gradient(theta, A, y) + 3 * slopes / len(y)


@pytest.mark.parametrize("scale", [1, 1e5, 1e-4])
def test_right_functions_pass_at_any_scale(scale):
    features = X * [scale, 1] + [5 * scale, 0]
    assert lg.check(features, y, gradient=gradient, cost=cost)
    assert lg.check(features, y, gradient=lambda *call: gradient(*call)[:, None].astype(np.float32).tolist())
    assert not lg.check(features, y, gradient=lambda *call: gradient(*call) * [1, 1, 1.01])


@pytest.mark.parametrize(
    "given", [{"gradient": penalised}, {"cost": penalised}, {"gradient": penalised, "cost": penalised}]
)
def test_a_penalty_is_inferred_or_held_to_what_was_stated(given):
    check = lg.check(X, y, **given)
    assert check.ok and check.l2 == pytest.approx(3, rel=1e-3)
    assert "λ = 3, not 1" in lg.check(X, y, l2=1, **given).message


def test_the_cost_needs_the_penalty_that_the_gradient_has():
    assert "leaves out the penalty" in lg.check(X, y, gradient=penalised, cost=cost).message


@pytest.mark.parametrize(
    ("wrong", "causes", "words"),
    [
        (lambda t, A, y: -len(y) * gradient(t, A, y), ("wrong_sign", "sum_not_mean"), "80 times"),
        (lambda t, A, y: A.T @ (h(t, A)[:, None] - y) / len(y), ("broadcast",), "240 numbers"),
        (lambda t, A, y: gradient(t, A, y)[1:], ("no_intercept",), "2 numbers"),
        (lambda t, A, y: gradient(t, A, y) + t / len(y), ("penalised_intercept",), "λ = 1"),
        (lambda t, A, y: gradient(t, A, y) / 2, ("unknown",), "whole gradient is 0.5 times"),
        (lambda t, A, y: gradient(t, A, y) * [1, 3, 1], ("unknown",), "θ₁ is 3 times"),
        (lambda t, A, y: gradient(t, A, y)[[0, 1, 1]], ("unknown",), "θ₂ alone"),
        (lambda t, A, y: np.cos(t), ("unknown",), "At one θ"),
        (lambda t, A, y: t * np.nan, ("unknown",), "finite"),
    ],
)
def test_a_wrong_gradient_is_named_or_described(wrong, causes, words):
    check = lg.check(X, y, gradient=wrong)
    assert check.causes == causes and words in check.message


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (lambda t, A, y: -np.mean(y * np.log(h(t, A))), "lacks the term"),
        (lambda t, A, y: np.mean((h(t, A) - y) ** 2) / 2, "squared error"),
        (lambda t, A, y: cost(t, A, 1 - y), "wrong way round"),
        (lambda t, A, y: -y * np.log(h(t, A)), "80 numbers"),
        (lambda t, A, y: cost(t, A, y) + 1, "At one θ"),
        (lambda t, A, y: np.nan, "finite"),
    ],
)
def test_a_wrong_cost_is_described(wrong, words):
    check = lg.check(X, y, gradient=gradient, cost=wrong)
    assert check.causes == ("wrong_cost",) and words in check.message


@pytest.mark.parametrize(
    ("broken", "words"),
    [(lambda t, A, y: None, "returned None"), (lambda t, A, y: t @ A, "raised ValueError"), (3, "function")],
)
def test_a_function_that_gives_no_answer_is_refused(broken, words):
    with pytest.raises(lg.InputError, match=words):
        lg.check(X, y, gradient=broken)
