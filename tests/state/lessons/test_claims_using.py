"""What each page of lessons 12 to 16 claims, checked against the engine, numpy, scipy and scikit-learn."""

import numpy as np
import pytest
from claims import Claims, Played, covariance, pages_of, unpenalised
from pytest import approx
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.preprocessing import scale

import logreg_gui as lg
from logreg_gui.core.analysis.refits import refits
from logreg_gui.state.plane import probe_of

claims = Claims()


@pytest.mark.parametrize("place", pages_of(range(12, 17)), ids=str)
def test_what_the_page_claims(place):
    claims.check(place)


def decisions(p, threshold, **settings):
    """Right blue points, false alarms, missed and found."""
    return confusion_matrix(p.y, unpenalised(p.X, p.y, **settings).predict_proba(p.X)[:, 1] >= threshold).ravel()


def with_indicators(p):
    return np.column_stack([p.X[:, 0], p.X[:, 1] == 1, p.X[:, 1] == 2])


def standard_errors(p):
    return np.sqrt(np.diag(covariance(p.A, p.start.theta)))


@claims((12, 1))
def _(p):
    wrong = np.sum(LogisticRegression(tol=1e-8).fit(scale(p.X), p.y).predict(scale(p.X)) != p.y)
    p.says(f"{Played(3, 5).start.accuracy:.0%} were right", f"all {p.X.shape[1]}.", f"Only {wrong} of the 569")


@claims((12, 2))
def _(p):
    axes = list(p.opening.display.axes)
    sliced = np.tile(probe_of(p.opening), (len(p.y), 1))
    sliced[:, axes] = p.X[:, axes]
    looks_blue = p.start.classifier.predict(sliced) == 0
    assert np.sum(looks_blue & (p.y == 1) & (p.start.predictions == 1)) > 10
    p.answer_is("Their other features make them orange")


@claims((12, 3))
def _(p):
    mass, is_gentoo, is_male = p.X[:, 0], Played(12, 4).X[:, 1] == 2, p.y == 1
    p.says(f"{len(p.y)} penguins", f"{np.median(mass[is_gentoo & ~is_male]):,.0f} g")
    p.answer_is("Male")
    assert p.start.class_names[1] == "male" and p.h_at(4700) > 0.5 and p.start.accuracy < 0.65
    assert np.mean(mass[is_male & ~is_gentoo] < 4700) > 0.9


@claims((12, 4))
def _(p):
    assert list(p.start.names) == ["1", "body_mass_g", "species=Chinstrap", "species=Gentoo"]
    p.answer_is(p.start.theta.size, p.start.theta.size + 1)
    p.says(f"{unpenalised(with_indicators(p), p.y).score(with_indicators(p), p.y):.1%}")


@claims((12, 5))
def _(p):
    p.says(f"is −{-unpenalised(with_indicators(p), p.y).coef_[0, 2]:.1f}.")
    p.answer_is("At the same mass, a Gentoo is less often male")
    assert p.h_at(4500, 0) > 0.97 and p.h_at(4500, 2) < 0.03
    assert [p.y[p.X[:, 1] == level].mean() for level in range(3)] == approx([0.5] * 3, abs=0.02)


@claims((12, 6))
def _(p):
    (mass, depth), spreads = unpenalised(p.X, p.y).coef_[0], p.X.std(axis=0)
    p.says(f"{mass:.5f} × {spreads[0]:.0f}", f"{depth:.2f} × {spreads[1]:.2f} = {depth * spreads[1]:.1f}")
    p.answer_is(mass * spreads[0])


@claims((13, 1))
def _(p):
    assert p.start.accuracy < 0.6 and p.end.accuracy > 0.95 and len(p.end.terms) == 6
    *_, a, b, c = p.end.theta[0]
    assert b * b < 4 * a * c  # an ellipse


@claims((13, 2))
def _(p):
    p.answer_is(2, 4)
    assert [p.h_at(2 * np.cos(angle), 2 * np.sin(angle)) for angle in range(6)] == approx([0.5] * 6)


@claims((13, 3))
def _(p):
    p.answer_is("Only the training accuracy")
    p.says(f"{len(p.end.terms)} terms, for {p.end.problem.count} training")
    assert p.start.accuracy < p.end.accuracy == 1 and p.end.test_accuracy < p.start.test_accuracy


@claims((13, 4))
def _(p):
    fits = [p.fit(degree=degree) for degree in range(1, 7)]
    assert (np.diff([fit.cost for fit in fits]) < 1e-3).all()  # the last two both tend to 0
    assert [fit.test_cost < 0.3 for fit in fits] == [False, False, True, False, False, False]


@claims((13, 5))
def _(p):
    timid = p.fit(l2=100)
    assert p.start.test_cost > 0.35 > p.end.test_cost and min(timid.cost, timid.test_cost) > 0.45
    assert np.abs(p.fit(l2=0).theta).max() > 100 * np.abs(p.end.theta).max()


@claims((14, 1))
def _(p):
    p.answer_is("In the middle of the points")
    p.says(f"These {len(p.y)} points")
    far = np.array([1, 0, 5])
    errors = [x @ covariance(p.A, p.start.theta) @ x for x in (p.A.mean(axis=0), far, far * [1, 1, -1])]
    assert 4 * errors[0] < min(errors[1:])


@claims((14, 2))
def _(p):
    theta, error = unpenalised(p.X, p.y).coef_[0, 1], standard_errors(p)[2]
    p.says(f"θ₂ = {theta:.2f}, with SE = {error:.2f}")
    p.says(f"from −{1.96 * error - theta:.2f} to {theta + 1.96 * error:.2f}")
    p.answer_is("We do not know its sign")


@claims((14, 3))
def _(p):
    p.says(f"{len(p.y)} points", f"from {standard_errors(Played(14, 2))[2]:.2f} to {standard_errors(p)[2]:.2f}")
    p.answer_is(4 * len(p.y), 2 * len(p.y))
    assert lg.fit(p.X, p.y, weights=np.full(len(p.y), 4)).stderr[0] == approx(standard_errors(p) / 2, rel=1e-3)


@claims((14, 4))
def _(p):
    def variance(result):
        return np.var([refit.probabilities(p.X)[1] for refit in refits(result.problem, 0)], axis=0).mean()

    assert variance(p.end) < variance(p.start) / 3 and p.end.accuracy < p.start.accuracy


@claims((14, 5))
def _(p):
    assert 0.3 <= p.fit(l2="cv").l2 <= 3 and p.X.shape[1] == 30
    assert max(p.fit(l2=strength).test_cost for strength in (0.3, 1, 3)) < p.start.test_cost / 3


@claims((15, 1))
def _(p):
    p.says(f"Only {p.y.sum()} of these {len(p.y):,}", f"only {decisions(p, 0.5)[3]} of the 50")
    p.answer_is(100 * np.mean(p.y == 0), np.mean(p.y == 0))


@claims((15, 2))
def _(p):
    _, alarms, _, found = decisions(p, p.after("threshold"))
    p.says(f"find {found} of", f"False alarms: {alarms}")
    assert alarms > p.before("false_alarms") and (p.end.theta == p.start.theta).all()


@claims((15, 3))
def _(p):
    _, alarms, missed, found = decisions(p, p.before("threshold"))
    p.says(f"find {found} orange points, with {alarms} false")
    p.answer_is(*100 * found / np.array([found + alarms, found + missed, alarms]))


@claims((15, 4))
def _(p):
    p.answer_is(1 / (1 + 9))
    prices = [decisions(p, threshold) @ [0, 1, 9, 0] for threshold in (0.1, 0.5)]
    p.says(f"price is {prices[0]}.", f"it was {prices[1]}.")


@claims((15, 5))
def _(p):
    p.answer_is(0.2 * 50, 0)
    h = expit(p.A @ p.start.theta[0])
    for group in (np.digitize(h, [0.03, 0.1, 0.3]) == place for place in range(4)):
        assert abs(np.sum(p.y[group] - h[group])) < 2 * np.sqrt(np.sum(h[group] * (1 - h[group])))


@claims((15, 6))
def _(p):
    h = unpenalised(p.X, p.y, class_weight="balanced").predict_proba(p.X)[:, 1]
    p.says(f"as {np.sum(p.y == 0) / p.y.sum():g} blue", f"{p.y.mean():.0%} of", f"Average h: {h.mean():.2f}")
    assert p.before("mean_h") == approx(0.05) and h.mean() > 0.25 and p.after("recall") > 3 * p.before("recall")


@claims((16, 1))
def _(p):
    assert p.start.theta[1] == approx(lg.fit(p.X, p.y == 1).theta[0], rel=1e-4)


@claims((16, 2))
def _(p):
    h = expit(p.end.theta @ [1, *p.page.task.show.move])
    assert h.max() < 0.5 and p.after("point.h_sum") == approx(h.sum()) != approx(1, abs=0.1)


@claims((16, 3))
def _(p):
    p.answer_is(softmax([1, 0, 0])[0])
    errors = softmax(p.A @ p.start.theta.T, axis=1)[:, 0] - (p.y == 0)
    assert (p.before("gradient1"), p.before("point.h_sum")) == approx((np.mean(errors * p.A[:, 1]), 1))


@claims((16, 4))
def _(p):
    assert p.before("point.y") == 2 and 2 not in p.start.predictions and p.start.accuracy < 0.85
    assert p.start.classifier.model.hypotheses(p.start.classifier.scores(p.X))[2].max() < 0.5
    assert p.end.accuracy == 1 and p.after("point.h3") > 0.9


@claims((16, 5))
def _(p):
    p.answer_is("Nothing")
    assert p.opening.chosen_code == 2
    assert (
        approx(p.start.classifier.probabilities(p.X).T) == p.end.classifier.probabilities(p.X).T
        and not p.end.theta[-1].any()
    )


@claims((16, 6))
def _(p):
    p.answer_is("The sigmoid g(z)")
    assert p.start.theta.shape == (2, 3) and p.start.cost == approx(p.pins[0].cost)
    two = lg.fit(p.X, p.y == 0, model="reference")
    assert two.classifier.probabilities(p.X).T[:, 0] == approx(expit(p.A @ two.theta[0]))
