"""What each page of lessons 7 to 11 claims, checked against the engine, numpy, scipy and scikit-learn."""

from itertools import pairwise

import numpy as np
import pytest
from claims import Claims, Played, hessian, pages_of, rises, slope
from pytest import approx
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from logreg_gui.core.diagnoses.bounds import lr_bounds

claims = Claims()


@pytest.mark.parametrize("place", pages_of(range(7, 12)), ids=str)
def test_what_the_page_claims(place):
    claims.check(place)


@claims((7, 1))
def _(p):
    p.says(f"α = {p.start.lr}", "2,324 steps")
    assert rises(p.end) == 0 and p.end.history.cost[-2] - p.after("best_cost") > 1e-6 > p.after("gap")


@claims((7, 2))
def _(p):
    p.says(f"{p.pins[0].steps:,} steps")
    p.answer_is(f"About {round(p.end.steps, -1)}")
    assert p.end.history.theta[50] == approx(p.pins[0].history.theta[500], abs=0.01)


@claims((7, 3))
def _(p):
    assert rises(p.start) == 0 and rises(p.end) == p.after("rises") >= 10 and p.end.steps == 60


@claims((7, 4))
def _(p):
    bound = np.linalg.eigvalsh(hessian(p.A, np.zeros(3)))[-1]
    p.says(f"L = {bound:.2f}", f"= {lr_bounds(p.start.problem, p.start.options).safe:.2f}.")
    p.answer_is(2 / bound)
    assert rises(p.fit(lr=1.58, init=[9, -9, 9])) == 0


@claims((7, 5))
def _(p):
    p.says("at 6 the run never converges")
    assert 6 > 2 / np.linalg.eigvalsh(hessian(p.A, p.end.theta))[-1] > 5 and p.fit(lr=6).status == "max_steps"
    assert p.fit(lr=5).steps < p.end.steps < p.fit(lr=1.59).steps


@claims((8, 1))
def _(p):
    before = Played(7, 3)
    assert approx(before.X * [5, 1]) == p.X and rises(before.fit(lr=0.3, init=p.start.theta * [1, 5, 1])) == 0
    p.says(f"α = {p.start.lr}", f"rose on {rises(p.end)} of the 40")
    p.answer_is("Jump over the minimum")
    distances = np.abs(p.end.history.theta - p.fit(solver="newton").theta).max(axis=(1, 2))
    assert distances.argmax() == 0  # so the landscape, which holds the start, holds the whole path
    assert rises(p.end) > 10


@claims((8, 2))
def _(p):
    theta, along = p.start.theta[0], np.array([0, 1, 0])
    curvature = slope(lambda at: slope(lambda t: p.cost(theta + t * along), at, 1e-4), 0, 1e-4)
    assert curvature == approx(hessian(p.A, theta)[1, 1], rel=1e-4)
    p.answer_is(curvature / hessian(p.A / [1, 5, 1], theta * [1, 5, 1])[1, 1])


@claims((8, 3))
def _(p):
    p.says(f"α is now {p.start.lr}")
    assert p.start.lr < lr_bounds(p.start.problem, p.start.options).safe and p.end.steps > 10 * 46


@claims((8, 4))
def _(p):
    assert (p.X[:, 0].mean(), p.X[:, 0].std()) == approx((2000, 640), rel=0.01)
    p.answer_is((2960 - p.X[:, 0].mean()) / p.X[:, 0].std())


@claims((8, 5))
def _(p):
    assert 1e-6 < lr_bounds(p.start.problem, p.start.options).safe < 2e-6
    assert p.pins[0].steps == 2000 and p.pins[0].cost > 0.65
    assert p.end.theta == approx(p.fit(solver="newton").theta, rel=0.01)


@claims((9, 1))
def _(p):
    (index,) = p.end.segment.solver.batch(0)
    theta = p.start.theta[0]
    assert p.end.history.theta[1, 0] == approx(theta - 0.3 * (expit(p.A[index] @ theta) - p.y[index]) * p.A[index])
    assert p.end.cost < p.start.cost / 2 and len(p.y) == 80


@claims((9, 2))
def _(p):
    p.answer_is("It keeps moving around the minimum")
    gaps = p.fit(steps=3000).history.cost - p.after("best_cost")
    assert 0.03 < gaps[2000:].mean() < 0.2 and 0.03 < gaps[100:300].mean() < 0.2 and p.end.steps == 300


@claims((9, 3))
def _(p):
    def floor(result):
        return result.history.cost[-50:].mean() - p.after("best_cost")

    assert floor(p.start) > 0.03 and max(floor(p.end), floor(p.fit(schedule="cosine"))) < 0.001


@claims((9, 4))
def _(p):
    crawl = p.fit(solver="momentum", momentum=0.9, lr=1e-9, steps=200)
    strides = np.diff(crawl.history.theta[:, 0, 2])
    p.answer_is(strides[-1] / strides[0])


@claims((9, 5))
def _(p):
    p.says(f"its {p.fit(solver='gd').steps} steps")
    heavy = p.fit(momentum=0.99)
    assert p.pins[0].steps == p.start.steps and heavy.steps > p.start.steps and rises(heavy) > 100


@claims((10, 1))
def _(p):
    p.answer_is(10 - slope(lambda theta: (theta - 3) ** 2, 10) / 2)
    step = np.linalg.solve(hessian(p.A, np.zeros(3)), p.A.T @ (0.5 - p.y) / len(p.y))
    p.says(f"from 0.693 to {p.cost(-step):.3f}")


@claims((10, 2))
def _(p):
    assert p.fit().steps == 7 and p.pins[0].status == "converged"
    errors = np.linalg.norm(p.end.history.theta[:, 0] - p.fit(tol=0, steps=12).theta[0], axis=1)
    assert all(after < before**2 for before, after in pairwise(errors[4:7]))


@claims((10, 3))
def _(p):
    p.answer_is("Seven again")
    before = Played(10, 2)
    assert p.end.history.theta[:, 0] @ p.A.T == approx(before.end.history.theta[:, 0] @ before.A.T, abs=1e-6)
    assert p.pins[0].cost > 0.65


@claims((10, 4))
def _(p):
    size = p.start.theta.size
    p.says(f"has {size} unknowns")
    p.answer_is(size**2, size * (size + 1) / 2)


@claims((10, 5))
def _(p):
    descent, newton = p.pins
    assert newton.steps == 7 < p.end.steps < 15 and descent.steps > 200


@claims((11, 1))
def _(p):
    p.answer_is("Keep falling")
    assert p.start.accuracy == 1 and (np.diff([p.turned("length", size).cost for size in range(1, 30)]) < 0).all()


@claims((11, 2))
def _(p):
    growth = np.diff(np.linalg.norm(p.end.history.theta[[10, 100, 1000, 10_000], 0], axis=1))
    assert 0 < growth.max() < 2 * growth.min() and p.end.accuracy == 1


@claims((11, 3))
def _(p):
    assert (p.before("separable"), p.after("separable")) == ("true", "false")
    best = LogisticRegression(C=np.inf, tol=1e-10).fit(p.closing.points.X, p.y)
    p.says(f"with length {np.linalg.norm(best.coef_):.2f}")


@claims((11, 4))
def _(p):
    assert p.end.theta[0, 1:] == approx(LogisticRegression(C=1 / 30, tol=1e-10).fit(p.X, p.y).coef_[0], rel=1e-4)
    angles = [np.degrees(np.arctan2(*result.theta[0, 1:])) for result in (p.start, p.end)]
    assert angles[0] == approx(angles[1], abs=5) and p.end.accuracy == 1


@claims((11, 5))
def _(p):
    fits = [p.fit(l1=strength).theta[0] for strength in (1, 3, 10, 30, 100)]
    assert not any(theta[1] == 0 and theta[2] != 0 for theta in fits)  # it is always x₂ that goes first
    assert p.end.theta[0, 2] == 0 != p.fit(l1=0, l2=1000).theta[0, 2]
