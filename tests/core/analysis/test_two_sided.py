from decimal import Decimal

import numpy as np
import pytest
from scipy import special, stats
from sklearn.linear_model import LogisticRegression

import logreg_gui as lg
from logreg_gui.core.analysis.likelihood import profile
from logreg_gui.core.analysis.two_sided import TwoSided, along_normal
from logreg_gui.core.data.dataset import unnamed_features
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.model.models import Binary, OneVsRest, ReferenceClass, Softmax
from logreg_gui.core.model.terms import polynomial_terms
from logreg_gui.text.powers import exponential

MODELS = [Binary(2), OneVsRest(3), Softmax(3), Softmax(2), ReferenceClass(3)]
X = np.random.default_rng(0).normal(size=(50, 2))


def sides_of(model, code=1):
    basis = Basis(polynomial_terms(unnamed_features(2), 1))
    return TwoSided(Classifier(model, basis, np.random.default_rng(1).normal(size=(model.rows, 3))), code)


def chances(model, theta):
    """Of each class; under one-vs-rest, as each classifier has it."""
    z = theta[:, :1] + theta[:, 1:] @ X.T
    if model.name == "binary":
        return special.expit(np.vstack([-z, z]))
    if model.name == "ovr":
        return special.expit(z)
    return special.softmax(np.vstack([z, 0 * z[:1]])[: model.classes], axis=0)


@pytest.mark.parametrize("model", MODELS)
def test_the_sigmoid_of_the_log_odds_is_the_class_probability(model):
    sides = sides_of(model, model.classes - 1)
    z = sides.log_odds(sides.classifier.scores(X))
    assert special.expit(z) == pytest.approx(chances(model, sides.classifier.theta)[-1])


@pytest.mark.parametrize("model", MODELS)
def test_h_is_a_logistic_distribution_along_the_normal(model):
    sides = sides_of(model)
    if model.classes > 2 and model.name != "ovr":
        assert sides.line() is None
        return
    normal, fitted = along_normal(sides.line())
    reference = stats.logistic(fitted.location, fitted.spread)
    assert reference.cdf(X @ normal) == pytest.approx(chances(model, sides.classifier.theta)[1])
    assert fitted.cumulative(X[:, 0]) == pytest.approx(reference.cdf(X[:, 0]))
    assert fitted.density(X[:, 0]) == pytest.approx(reference.pdf(X[:, 0]))
    assert along_normal(np.array([1.0, 0, 0])) is None


@pytest.mark.parametrize("model", MODELS)
def test_the_likelihood_and_its_profile(model):
    sides, y = sides_of(model), np.arange(50) % model.classes
    weights = np.arange(50) % 7 / 2
    problem = lg.fit(X, y, weights=weights, model=model.name, standardize=False).problem

    def expected(theta):
        p = chances(model, theta)
        return np.log(np.where(y == 1, p[1], 1 - p[1]) if model.name == "ovr" else p[y, np.arange(50)]) @ weights

    theta = sides.classifier.theta.copy()
    along = profile(problem, sides, None, 600)
    assert along.log_likelihood == pytest.approx(expected(theta))
    for value, cost in zip(along.values[::13], along.costs[::13], strict=True):
        theta[sides.row, 1] = value
        assert cost == pytest.approx(-expected(theta) / weights.sum(), abs=1e-3)


@pytest.mark.parametrize("power", [-3.0, -699.0, -746.0, -693147.18, 5000.0])
def test_a_likelihood_is_written_out_where_a_float_underflows(power):
    assert float(Decimal(exponential(power).replace("−", "-")) / Decimal(power).exp()) == pytest.approx(1, rel=5e-3)


def test_a_profile_drawn_from_a_sample_peaks_at_the_optimum_of_all():
    rng = np.random.default_rng(2)
    points = rng.normal(size=(20_000, 2))
    y = (points @ [1.5, -1] + rng.logistic(size=20_000) > 0).astype(np.uint8)
    fitted = LogisticRegression(C=np.inf, tol=1e-9).fit(points, y)
    theta = np.append(fitted.intercept_, fitted.coef_)[None]
    result = lg.fit(points, y, standardize=False)
    along = profile(result.problem, TwoSided(result.classifier, 1), result.classifier, 100)
    assert along.values[along.costs.argmin()] == pytest.approx(theta[0, 1], abs=1e-3)
