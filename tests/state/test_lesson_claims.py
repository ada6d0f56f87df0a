"""What each page of each lesson claims, checked against the engine, and that against plain numpy or scikit-learn."""

from itertools import pairwise
from math import exp, log

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

import logreg_gui as lg
from logreg_gui.core.diagnoses import rate_bounds
from logreg_gui.files.lessons import bundled_lesson, bundled_titles
from logreg_gui.state.lessons import staging
from logreg_gui.state.lessons.knobs import turned, with_theta
from logreg_gui.state.lessons.quantities import value_of
from logreg_gui.state.lessons.text import plain

PLACES = [(n, p + 1) for n in range(1, len(bundled_titles()) + 1) for p in range(len(bundled_lesson(n).pages))]
CLAIMS = {}


class Played:
    """A page as it opens (`start`), and after Show me (`end`)."""

    def __init__(self, number, place):
        lesson = bundled_lesson(number)
        self.page, session = lesson.pages[place - 1], staging.staged(lesson, place - 1)
        self.opening = staging.seen(session)
        staging.perform(lesson, place - 1, session)
        self.closing = staging.seen(session)
        self.start, self.end = self.opening.result, self.closing.result
        self.X, self.y = self.opening.points.X, self.opening.points.y
        self.A = np.column_stack([np.ones(len(self.y)), self.X])
        self.pins = [pin.result for pin in self.opening.document.pins]

    def says(self, *phrases):
        page, question = self.page, self.page.question
        texts = [page.text, page.live, *((page.task.do, page.task.done) if page.task else ())]
        texts += [question.ask, *(answer.why for answer in question.answers)] if question else []
        words = " ".join(plain(text, self.closing) for text in texts)
        assert [phrase for phrase in phrases if phrase not in words] == []

    def answer_is(self, right, *slips):
        question = self.page.question
        if isinstance(right, str):
            assert plain(question.right.text, self.opening) == right
        else:
            assert [question.answer_for(value) for value in (right, *slips)] == list(question.answers)

    def before(self, name):
        return value_of(name, self.opening)

    def after(self, name):
        return value_of(name, self.closing)

    def fit(self, **changes):
        """The page's run from its start to its end, with other options."""
        return lg.fit(self.X, self.y, **vars(self.opening.options) | changes)

    def turned(self, knob, value):
        return turned(self.opening.document, knob, value).result

    def at(self, theta):
        return with_theta(self.opening.document, np.array(theta, float)).result

    def h_at(self, *x):
        return self.start.predict_proba([x])[0, 1]

    def cost(self, theta):
        h = expit(self.A @ np.ravel(theta))
        return -np.mean(self.y * np.log(h) + (1 - self.y) * np.log(1 - h))


def claims(*places):
    return lambda check: CLAIMS.update(dict.fromkeys(places, check))


def slope(function, at, nudge=1e-5):
    return (function(at + nudge) - function(at - nudge)) / (2 * nudge)


def rises(result):
    return int(np.sum(np.diff(result.history.cost) > 1e-9))


def hessian(A, theta):
    h = expit(A @ np.ravel(theta))
    return A.T * (h * (1 - h)) @ A / len(A)


@pytest.mark.parametrize("place", PLACES, ids=lambda place: "{}.{}".format(*place))
def test_what_the_page_claims(place):
    CLAIMS[place](Played(*place))


@pytest.mark.parametrize("number", range(1, 13))
def test_no_task_is_done_on_arrival_and_show_me_does_each(number):
    staging.rehearse(bundled_lesson(number))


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
    p.answer_is("Slide towards the blue side")
    assert (p.end.predictions >= p.start.predictions).all() and p.end.predictions.sum() > p.start.predictions.sum()
    assert (p.end.theta[0, 1:] == p.start.theta[0, 1:]).all()


@claims((1, 5))
def _(p):
    p.answer_is("Where the ramp is at height ½")
    assert p.h_at(1.6, -2.4) == approx(0.5) and p.start.theta[0] @ [1, 1.6, -2.4] == approx(0)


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
    p.answer_is("The pale band narrows")
    doubt = [np.abs(result.predict_proba(p.X) - 0.5) for result in (p.start, p.end)]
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
        assert result.predict_proba(np.outer(walk, [0.8, 0.6]))[:, 1] == approx(stats.logistic.cdf(walk, 0.5, gamma))
    p.answer_is(0.25, 0.5)


@claims((3, 1))
def _(p):
    p.answer_is(0.9 / (1 - 0.9))
    assert (p.before("point.h"), p.before("point.odds")) == approx((0.8, 4), rel=1e-3)


@claims((3, 2), (3, 3))
def _(p):
    h = p.end.predict_proba(p.closing.points.X)[p.closing.selected, 1]
    assert (p.after("point.odds"), p.after("point.z")) == approx((h / (1 - h), log(h / (1 - h))))


@claims((3, 4))
def _(p):
    p.says("θ₁ = 0.693", "from 0.5 to 0.67, 0.8 and 0.89")
    assert [round(p.h_at(x, 2), 2) for x in range(4)] == [0.5, 0.67, 0.8, 0.89]
    p.answer_is(p.after("point.odds"), 6)


@claims((3, 5))
def _(p):
    theta = LogisticRegression(C=np.inf, tol=1e-10, max_iter=1000).fit(p.X, p.y).coef_[0, 0]
    assert p.start.theta[0, 1] == approx(theta, rel=1e-4) and p.start.class_names[1] == "malignant"
    p.says(f"{len(p.y)} breast", f"θ₁ = {theta:.3f}", f"= {exp(theta):.2f}")
    p.says(f"0.5 to {expit(theta):.2f}", f"0.9 only to {expit(log(9) + theta):.2f}")
    p.answer_is("2.88 times the odds")


@claims((4, 1))
def _(p):
    blue = 1 - expit(p.start.theta[0] @ [1, *p.page.task.show.move])
    p.says(f"costs {-log(blue):.2f}", f"only {blue:.3f}")


@claims((4, 2))
def _(p):
    p.says(f"= {p.start.cost:.3f}")
    p.answer_is(-log(0.25), -log(0.75), -np.log10(0.25), log(0.25))


@claims((4, 3))
def _(p):
    p.says(f"J is {p.cost(p.end.theta):.4f}")
    assert np.median(p.end.classifier.point_costs(p.X, p.y)) < 0.05


@claims((4, 4))
def _(p):
    assert p.start.predict_proba(p.X)[:, 1] == approx([0.8, 0.5, 0.25], abs=1e-3) and p.y.tolist() == [1, 1, 0]
    p.says(f"= {p.before('likelihood'):.2g}.")
    p.answer_is(0.8 * 0.5 * 0.9, 0.8 * 0.5 * 0.1)


@claims((4, 5))
def _(p):
    p.answer_is("Rise")
    chances = [stats.bernoulli.pmf(p.y, expit(p.A @ theta[0])).prod() for theta in p.end.history.theta]
    assert (np.diff(chances) > 0).all() and p.after("likelihood") == approx(chances[-1]) and len(p.y) == 80


@claims((5, 1))
def _(p):
    strides = np.linalg.norm(np.diff(p.end.history.theta[:, 0], axis=0), axis=1)
    assert (np.diff(strides) < 0).all() and rises(p.end) == 0


@claims((5, 2), (5, 3))
def _(p):
    theta, x, h = p.end.theta[0], np.array([1, p.after("point.x1"), p.after("point.x2")]), p.after("point.h")
    assert slope(lambda h: -log(h), h) == approx((h - 1) / (h * (1 - h)))
    for j, along in enumerate(np.eye(3)):
        change = slope(lambda t, along=along: -log(expit((theta + t * along) @ x)), 0)
        assert change == approx(p.after("point.error") * x[j])
    if p.page.question:
        p.answer_is("x₁")


@claims((5, 4))
def _(p):
    p.answer_is("Each cost suits its own h")
    theta, along, x = p.start.theta[0], np.array([0, 1, 0]), p.A[:, 1]

    def squared(link):
        return slope(lambda t: np.mean((link(p.A @ (theta + t * along)) - p.y) ** 2) / 2, 0)

    h = expit(p.A @ theta)
    assert p.before("gradient1") == approx(np.mean((h - p.y) * x))
    assert squared(lambda z: z) == approx(np.mean((p.A @ theta - p.y) * x))
    assert squared(expit) == approx(np.mean((h - p.y) * h * (1 - h) * x))


@claims((5, 5))
def _(p):
    p.says("(3, 1) and (1, 2)", "(−2, 1) and (0, −2)", "0 for θ₀ and −0.5 for θ₂")
    assert (p.X.tolist(), p.y.tolist()) == ([[3, 1], [1, 2], [-2, 1], [0, -2]], [1, 1, 0, 0])
    assert (p.before("gradient0"), p.before("gradient2")) == (0, -0.5)
    p.answer_is(*p.before("gradient1") * np.array([1, 4, -1]))


@claims((5, 6))
def _(p):
    p.answer_is(p.end.theta[0, 1], -p.end.theta[0, 1])
    p.says(f"α = {p.start.lr}", "θ = (0, 0.3, 0.2)", f"from {p.start.cost:.3f} to {p.cost([0, 0.3, 0.2]):.3f}")


@claims((6, 1))
def _(p):
    p.says(f"α = {p.start.lr}", "2,324 steps")
    assert rises(p.end) == 0 and p.end.history.cost[-2] - p.after("best_cost") > 1e-6 > p.after("gap")


@claims((6, 2))
def _(p):
    p.says(f"{p.pins[0].steps:,} steps")
    p.answer_is(f"About {round(p.end.steps, -1)}")
    assert p.end.history.theta[50] == approx(p.pins[0].history.theta[500], abs=0.01)


@claims((6, 3))
def _(p):
    assert rises(p.start) == 0 and rises(p.end) == p.after("rises") >= 10 and p.end.steps == 60


@claims((6, 4))
def _(p):
    bound = np.linalg.eigvalsh(hessian(p.A, np.zeros(3)))[-1]
    p.says(f"L = {bound:.2f}", f"= {rate_bounds(p.start.problem, p.start.options).safe:.2f}.")
    p.answer_is(2 / bound)
    assert rises(p.fit(lr=1.58, init=[9, -9, 9])) == 0


@claims((6, 5))
def _(p):
    p.says("at 6 the run never settles")
    assert 6 > 2 / np.linalg.eigvalsh(hessian(p.A, p.end.theta))[-1] > 5 and p.fit(lr=6).status == "max_steps"
    assert p.fit(lr=5).steps < p.end.steps < p.fit(lr=1.59).steps


@claims((7, 1))
def _(p):
    before = Played(6, 3)
    assert approx(before.X * [5, 1]) == p.X and p.start.cost == approx(before.start.history.cost[0])
    p.says(f"converged in {before.start.steps} steps", f"rose on {rises(p.end)} of")
    p.answer_is("Overshoot")
    assert rises(p.end) > 10


@claims((7, 2))
def _(p):
    theta, along = p.start.theta[0], np.array([0, 1, 0])
    curvature = slope(lambda at: slope(lambda t: p.cost(theta + t * along), at, 1e-4), 0, 1e-4)
    assert curvature == approx(hessian(p.A, theta)[1, 1], rel=1e-4)
    p.answer_is(curvature / hessian(p.A / [1, 5, 1], theta * [1, 5, 1])[1, 1])


@claims((7, 3))
def _(p):
    p.says(f"α is now {p.start.lr}")
    assert p.start.lr < rate_bounds(p.start.problem, p.start.options).safe and p.end.steps > 10 * 46


@claims((7, 4))
def _(p):
    assert (p.X[:, 0].mean(), p.X[:, 0].std()) == approx((2000, 640), rel=0.01)
    p.answer_is((2960 - p.X[:, 0].mean()) / p.X[:, 0].std())


@claims((7, 5))
def _(p):
    assert 1e-6 < rate_bounds(p.start.problem, p.start.options).safe < 2e-6
    assert p.pins[0].steps == 2000 and p.pins[0].cost > 0.65
    assert p.end.theta == approx(p.fit(solver="newton").theta, rel=0.01)


@claims((8, 1))
def _(p):
    (index,) = p.end.segment.solver.batch(0)
    theta = p.start.theta[0]
    assert p.end.history.theta[1, 0] == approx(theta - 0.3 * (expit(p.A[index] @ theta) - p.y[index]) * p.A[index])
    assert p.end.cost < p.start.cost / 2 and len(p.y) == 80


@claims((8, 2))
def _(p):
    p.answer_is("It jitters around the minimum")
    gaps = p.fit(steps=3000).history.cost - p.after("best_cost")
    assert 0.03 < gaps[2000:].mean() < 0.2 and 0.03 < gaps[100:300].mean() < 0.2 and p.end.steps == 300


@claims((8, 3))
def _(p):
    def floor(result):
        return result.history.cost[-50:].mean() - p.after("best_cost")

    assert floor(p.start) > 0.03 and max(floor(p.end), floor(p.fit(schedule="cosine"))) < 0.001


@claims((8, 4))
def _(p):
    crawl = p.fit(solver="momentum", momentum=0.9, lr=1e-9, steps=200)
    strides = np.diff(crawl.history.theta[:, 0, 2])
    p.answer_is(strides[-1] / strides[0])


@claims((8, 5))
def _(p):
    p.says(f"its {p.fit(solver='gd').steps} steps")
    heavy = p.fit(momentum=0.99)
    assert p.pins[0].steps == p.start.steps and heavy.steps > p.start.steps and rises(heavy) > 100


@claims((9, 1))
def _(p):
    p.answer_is(10 - slope(lambda theta: (theta - 3) ** 2, 10) / 2)
    step = np.linalg.solve(hessian(p.A, np.zeros(3)), p.A.T @ (0.5 - p.y) / len(p.y))
    p.says(f"from 0.693 to {p.cost(-step):.3f}")


@claims((9, 2))
def _(p):
    assert p.fit().steps == 7 and p.pins[0].status == "converged"
    errors = np.linalg.norm(p.end.history.theta[:, 0] - p.fit(tol=0, steps=12).theta[0], axis=1)
    assert all(after < before**2 for before, after in pairwise(errors[4:7]))


@claims((9, 3))
def _(p):
    p.answer_is("Seven again")
    before = Played(9, 2)
    assert p.end.history.theta[:, 0] @ p.A.T == approx(before.end.history.theta[:, 0] @ before.A.T, abs=1e-6)
    assert p.pins[0].cost > 0.65


@claims((9, 4))
def _(p):
    size = p.start.theta.size
    p.says(f"has {size},")
    p.answer_is(size**2, size * (size + 1) / 2)


@claims((9, 5))
def _(p):
    descent, newton = p.pins
    assert newton.steps == 7 < p.end.steps < 15 and descent.steps > 200


@claims((10, 1))
def _(p):
    p.answer_is("Keep falling")
    assert p.start.accuracy == 1 and (np.diff([p.turned("length", size).cost for size in range(1, 30)]) < 0).all()


@claims((10, 2))
def _(p):
    growth = np.diff(np.linalg.norm(p.end.history.theta[[10, 100, 1000, 10_000], 0], axis=1))
    assert 0 < growth.max() < 2 * growth.min() and p.end.accuracy == 1


@claims((10, 3))
def _(p):
    assert (p.before("separable"), p.after("separable")) == ("true", "false")
    best = LogisticRegression(C=np.inf, tol=1e-10).fit(p.closing.points.X, p.y)
    p.says(f"{np.linalg.norm(best.coef_):.2f} long")


@claims((10, 4))
def _(p):
    assert p.end.theta[0, 1:] == approx(LogisticRegression(C=1 / 30, tol=1e-10).fit(p.X, p.y).coef_[0], rel=1e-4)
    angles = [np.degrees(np.arctan2(*result.theta[0, 1:])) for result in (p.start, p.end)]
    assert angles[0] == approx(angles[1], abs=5) and p.end.accuracy == 1


@claims((10, 5))
def _(p):
    fits = [p.fit(l1=strength).theta[0] for strength in (1, 3, 10, 30, 100)]
    assert not any(theta[1] == 0 and theta[2] != 0 for theta in fits)  # it is always x₂ that goes first
    assert p.end.theta[0, 2] == 0 != p.fit(l1=0, l2=1000).theta[0, 2]


@claims((11, 1))
def _(p):
    assert p.start.accuracy < 0.6 and p.end.accuracy > 0.95 and len(p.end.terms) == 6
    *_, a, b, c = p.end.theta[0]
    assert b * b < 4 * a * c  # an ellipse


@claims((11, 2))
def _(p):
    p.answer_is(2, 4)
    assert [p.h_at(2 * np.cos(angle), 2 * np.sin(angle)) for angle in range(6)] == approx([0.5] * 6)


@claims((11, 3))
def _(p):
    p.answer_is("Only the training score")
    p.says(f"{len(p.end.terms)} terms, for {p.end.problem.count} training")
    assert p.start.accuracy < p.end.accuracy == 1 and p.end.test_accuracy < p.start.test_accuracy


@claims((11, 4))
def _(p):
    fits = [p.fit(degree=degree) for degree in range(1, 7)]
    assert (np.diff([fit.cost for fit in fits]) < 1e-3).all()  # the last two both tend to 0
    assert [fit.test_cost < 0.3 for fit in fits] == [False, False, True, False, False, False]


@claims((11, 5))
def _(p):
    timid = p.fit(l2=100)
    assert p.start.test_cost > 0.35 > p.end.test_cost and min(timid.cost, timid.test_cost) > 0.45
    assert np.abs(p.fit(l2=0).theta).max() > 100 * np.abs(p.end.theta).max()


@claims((12, 1))
def _(p):
    assert p.start.theta[1] == approx(lg.fit(p.X, p.y == 1).theta[0], rel=1e-4)


@claims((12, 2))
def _(p):
    h = expit(p.end.theta @ [1, *p.page.task.show.move])
    assert h.max() < 0.5 and p.after("point.h_sum") == approx(h.sum()) != approx(1, abs=0.1)


@claims((12, 3))
def _(p):
    p.answer_is(softmax([1, 0, 0])[0])
    errors = softmax(p.A @ p.start.theta.T, axis=1)[:, 0] - (p.y == 0)
    assert (p.before("gradient1"), p.before("point.h_sum")) == approx((np.mean(errors * p.A[:, 1]), 1))


@claims((12, 4))
def _(p):
    assert p.before("point.h2") == approx(1 / 3, abs=0.02) and p.after("point.h2") > 0.99


@claims((12, 5))
def _(p):
    p.answer_is("Nothing")
    assert p.end.predict_proba(p.X) == approx(p.start.predict_proba(p.X)) and not p.end.theta[-1].any()


@claims((12, 6))
def _(p):
    p.answer_is("The sigmoid g(z)")
    assert p.start.theta.shape == (2, 3) and p.start.cost == approx(p.pins[0].cost)
    two = lg.fit(p.X, p.y == 0, model="reference")
    assert two.predict_proba(p.X)[:, 0] == approx(expit(p.A @ two.theta[0]))
