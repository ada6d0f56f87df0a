"""Tools for checking what a lesson's page claims."""

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import logreg_gui as lg
from logreg_gui.files.lessons.loading import bundled_lesson
from logreg_gui.state.lessons import staging
from logreg_gui.state.lessons.knobs import turned, with_theta
from logreg_gui.state.lessons.quantities import value_of
from logreg_gui.state.lessons.text import plain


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
        return with_theta(self.opening.document, turned(self.opening.result.theta, knob, value)).result

    def at(self, theta):
        return with_theta(self.opening.document, np.array(theta, float)).result

    def h_at(self, *x):
        return self.start.classifier.probabilities(np.asarray([x])).T[0, 1]

    def cost(self, theta):
        h = expit(self.A @ np.ravel(theta))
        return -np.mean(self.y * np.log(h) + (1 - self.y) * np.log(1 - h))


class Claims(dict):
    """A check for each page, by the numbers of its lesson and of the page."""

    def __call__(self, *places):
        return lambda check: self.update(dict.fromkeys(places, check))

    def check(self, place):
        self[place](Played(*place))


def pages_of(numbers):
    return [(number, index + 1) for number in numbers for index in range(len(bundled_lesson(number).pages))]


def slope(function, at, nudge=1e-5):
    return (function(at + nudge) - function(at - nudge)) / (2 * nudge)


def rises(result):
    return int(np.sum(np.diff(result.history.cost) > 1e-9))


def hessian(A, theta):
    h = expit(A @ np.ravel(theta))
    return A.T * (h * (1 - h)) @ A / len(A)


def covariance(A, theta):
    return np.linalg.inv(len(A) * hessian(A, theta))


def unpenalised(X, y, **settings):
    return LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10, **settings).fit(X, y)
