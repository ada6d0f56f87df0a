"""What each page of lessons 1 to 6 claims, checked against the engine, numpy, scipy and scikit-learn."""

from math import exp, log

import numpy as np
import pytest
from claims import Claims, covariance, pages_of, rises, slope, unpenalised
from pytest import approx
from scipy import stats
from scipy.special import expit

claims = Claims()


@pytest.mark.parametrize("place", pages_of(range(1, 7)), ids=str)
def test_what_the_page_claims(place):
    claims.check(place)


@claims((1, 1), (1, 6))
def _(p):
    assert not p.start.problem.optimum.separable  # no line gets them all
    right = np.sum((p.A @ p.end.theta[0] >= 0) == p.y)
    assert p.start.correct < 72 <= right
    p.says(f"{right} ")
    assert rises(p.end) == 0


@claims((1, 2))
def _(p):
    p.says("θ = (−1, 2, 1)", "x₁ = 2 and x₂ = −1.5")
    assert (*p.start.theta[0], p.before("point.x1"), p.before("point.x2")) == (-1, 2, 1, 2, -1.5)
    p.answer_is(p.before("point.z"), p.before("point.z") + 1)


@claims((1, 3))
def _(p):
    assert (p.start.predictions[p.opening.selected], p.end.predictions[p.opening.selected]) == (1, 0)


@claims((1, 4))
def _(p):
    p.answer_is("Move towards the blue side")
    assert (p.end.predictions >= p.start.predictions).all() and p.end.predictions.sum() > p.start.predictions.sum()
    assert (p.end.theta[0, 1:] == p.start.theta[0, 1:]).all() and "normal" in p.opening.display.layers


@claims((1, 5))
def _(p):
    p.answer_is("Blue")
    p.says(f"y = {p.before('point.y'):g}. The surface under it has h = {p.before('point.h'):.2g}.")
    assert p.start.predictions[p.opening.selected] == 0


@claims((2, 1))
def _(p):
    p.answer_is("Nothing")
    nudged = p.at(p.start.theta + 1e-3)
    assert (nudged.predictions == p.start.predictions).all() and nudged.cost != p.start.cost


@claims((2, 2))
def _(p):
    p.says("about 2.2")
    assert p.h_at(2.2, 0) == approx(0.9, abs=1e-3) and p.after("point.h") == approx(expit(p.after("point.z")))


@claims((2, 3))
def _(p):
    p.answer_is("The colours change more sharply")
    doubt = [np.abs(result.classifier.probabilities(p.X).T - 0.5) for result in (p.start, p.end)]
    assert (p.end.predictions == p.start.predictions).all() and (doubt[1] > doubt[0]).all()


@claims((2, 4))
def _(p):
    p.answer_is(slope(expit, log(9)))
    assert p.before("point.slope") == approx(slope(expit, p.before("point.z")))
    assert (p.after("point.z"), p.after("point.slope")) == approx((0, 0.25))


@claims((2, 5))
def _(p):
    mu, gamma = p.after("location"), p.after("spread")
    assert stats.logistic.cdf(1, mu, gamma) == approx(expit((1 - mu) / gamma))
    assert stats.logistic.cdf(mu, mu, gamma) == 0.5 and stats.logistic.pdf(mu, mu, gamma) > stats.logistic.pdf(0)


@claims((2, 6))
def _(p):
    p.says("θ = (−1, 1.6, 1.2)", "μ stays at 0.5")
    walk = np.linspace(-2, 2, 9)
    for result, gamma in ((p.start, 0.5), (p.at(2 * p.start.theta), 0.25)):
        assert result.classifier.probabilities(np.asarray(np.outer(walk, [0.8, 0.6]))).T[:, 1] == approx(
            stats.logistic.cdf(walk, 0.5, gamma)
        )
    p.answer_is(0.25, 0.5)


@claims((3, 1))
def _(p):
    p.answer_is(0.9 / (1 - 0.9))
    assert (p.before("point.h"), p.before("point.odds")) == approx((0.8, 4), rel=1e-3)


@claims((3, 2), (3, 3))
def _(p):
    h = p.end.classifier.probabilities(p.closing.points.X).T[p.closing.selected, 1]
    assert (p.after("point.odds"), p.after("point.z")) == approx((h / (1 - h), log(h / (1 - h))))


@claims((3, 4))
def _(p):
    p.says("θ₁ = 0.693", "from 0.5 to 0.67, 0.8 and 0.89")
    assert [round(p.h_at(x, 2), 2) for x in range(4)] == [0.5, 0.67, 0.8, 0.89]
    p.answer_is(p.after("point.odds"), 6)


@claims((3, 5))
def _(p):
    theta = unpenalised(p.X, p.y).coef_[0, 0]
    assert p.start.theta[0, 1] == approx(theta, rel=1e-4) and p.start.class_names[1] == "malignant"
    p.says(f"{len(p.y)} breast", f"θ₁ = {theta:.3f}", f"= {exp(theta):.2f}")
    p.says(f"0.5 to {expit(theta):.2f}", f"from 0.9 only to {expit(log(9) + theta):.2f}")
    p.answer_is("2.88 times the odds")


@claims((4, 1))
def _(p):
    cold = p.X[:, 0] < 65
    p.answer_is("All had damage")
    p.says(f"All {cold.sum()} had", f"Of the {(~cold).sum()} warmer launches, only {p.y[~cold].sum()} had")
    assert p.y[cold].all() and len(p.y) == 23 and p.start.class_names[1] == "yes" and p.h_at(60) == 0.5


@claims((4, 2))
def _(p):
    line = np.polyfit(p.X[:, 0], p.y, 1)
    assert f"{line[1]:.3f} - {-line[0]:.4f}" in p.page.formulas[0][1]
    p.answer_is(np.polyval(line, 31))
    p.says(f"cannot be {np.polyval(line, 31):.2f}", f"below 0 at {np.ceil(np.roots(line)[0]):g} °F")


@claims((4, 3))
def _(p):
    best = unpenalised(p.X, p.y)
    p.says(f"{-best.intercept_[0] / best.coef_[0, 0]:.1f} °F", f"θ₁ = −{-best.coef_[0, 0]:.3f}")


@claims((4, 4))
def _(p):
    colder = -unpenalised(p.X, p.y).coef_[0, 0]
    p.says(f"exp({colder:.3f}) = {exp(colder):.2f}")
    p.answer_is(exp(10 * colder), 10 * colder, 10 * exp(colder))


@claims((4, 5))
def _(p):
    x, theta = np.array([1, 31]), p.start.theta[0]
    error = np.sqrt(x @ covariance(p.A, theta) @ x)
    low, h = expit(x @ theta - 1.96 * error), expit(x @ theta)
    p.says(f"At 31 °F, h = {h:.4f}", f"{low:.2f} to 1", f"below {p.X.min():g} °F")
    assert h > 0.99 and low < 0.5


@claims((5, 1))
def _(p):
    blue = 1 - expit(p.start.theta[0] @ [1, *p.page.task.show.move])
    p.says(f"costs {-log(blue):.2f}", f"only {blue:.3f}")


@claims((5, 2))
def _(p):
    p.says(f"= {p.start.cost:.3f}")
    p.answer_is(-log(0.25), -log(0.75), -np.log10(0.25), log(0.25))


@claims((5, 3))
def _(p):
    p.says(f"J is {p.cost(p.end.theta):.4f}")
    assert np.median(p.end.classifier.point_costs(p.X, p.y)) < 0.05


@claims((5, 4))
def _(p):
    assert p.start.classifier.probabilities(p.X).T[:, 1] == approx([0.8, 0.5, 0.25], abs=1e-3) and p.y.tolist() == [
        1,
        1,
        0,
    ]
    p.says(f"= {p.before('likelihood'):.2g}.")
    p.answer_is(0.8 * 0.5 * 0.9, 0.8 * 0.5 * 0.1)


@claims((5, 5))
def _(p):
    p.answer_is("Rise")
    chances = [stats.bernoulli.pmf(p.y, expit(p.A @ theta[0])).prod() for theta in p.end.history.theta]
    assert (np.diff(chances) > 0).all() and p.after("likelihood") == approx(chances[-1]) and len(p.y) == 80


@claims((6, 1))
def _(p):
    strides = np.linalg.norm(np.diff(p.end.history.theta[:, 0], axis=0), axis=1)
    assert (np.diff(strides) < 0).all() and rises(p.end) == 0


@claims((6, 2), (6, 3), (6, 4))
def _(p):
    theta, x, h = p.end.theta[0], np.array([1, p.after("point.x1"), p.after("point.x2")]), p.after("point.h")
    assert slope(lambda h: -log(h), h) == approx((h - 1) / (h * (1 - h)))
    for j, along in enumerate(np.eye(3)):
        change = slope(lambda t, along=along: -log(expit((theta + t * along) @ x)), 0)
        assert change == approx(p.after("point.error") * x[j])
    assert (p.before("point.x1"), p.before("point.h"), p.before("point.y")) == approx((2, 0.2, 1), rel=1e-4)
    worked = slope(lambda t: -log(expit((p.start.theta[0] + [0, t, 0]) @ [1, 2, 1])), 0)
    if p.page.task:
        p.says(f"× 2 = −{-worked:.1f}.")
    elif p.page.question.right.value is None:
        p.answer_is("x₁")
    else:
        p.answer_is(worked, -worked)
        p.says(f"{slope(expit, p.before('point.z')):.2f} × 2", f"falls by about {-0.01 * worked:.3f}")


@claims((6, 5))
def _(p):
    p.answer_is("Each cost matches its own h")
    theta, along, x = p.start.theta[0], np.array([0, 1, 0]), p.A[:, 1]

    def squared(link):
        return slope(lambda t: np.mean((link(p.A @ (theta + t * along)) - p.y) ** 2) / 2, 0)

    h = expit(p.A @ theta)
    assert p.before("gradient1") == approx(np.mean((h - p.y) * x))
    assert squared(lambda z: z) == approx(np.mean((p.A @ theta - p.y) * x))
    assert squared(expit) == approx(np.mean((h - p.y) * h * (1 - h) * x))


@claims((6, 6))
def _(p):
    p.says("(3, 1) and (1, 2)", "(−2, 1) and (0, −2)", "0 for θ₀ and −0.5 for θ₂")
    assert (p.X.tolist(), p.y.tolist()) == ([[3, 1], [1, 2], [-2, 1], [0, -2]], [1, 1, 0, 0])
    assert (p.before("gradient0"), p.before("gradient2")) == (0, -0.5)
    p.answer_is(*p.before("gradient1") * np.array([1, 4, -1]))


@claims((6, 7))
def _(p):
    p.answer_is(p.end.theta[0, 1], -p.end.theta[0, 1])
    p.says(f"α = {p.start.lr}", "θ = (0, 0.3, 0.2)", f"from {p.start.cost:.3f} to {p.cost([0, 0.3, 0.2]):.3f}")
