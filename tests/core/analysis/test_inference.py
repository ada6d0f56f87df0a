"""Standard errors and odds ratios, against statsmodels."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import clouds, terms_of
from statsmodels.discrete.discrete_model import Logit, MNLogit
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

import logreg_gui as lg
from logreg_gui.api import start_fit
from logreg_gui.core.analysis.inference import coefficients, grouped_deviance, why_no_errors
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.text.coefficients import no_errors_sentence


@pytest.mark.parametrize("options", [{}, {"degree": 3}, {"solver": "gd"}, {"standardize": False}])
def test_the_binary_table(options):
    X, y = clouds()
    X = X * [3, 0.5] + [2, -1]
    expected = Logit(y, terms_of(X, options.get("degree", 1))).fit(disp=0)
    result = lg.fit(X, y, tol=1e-14, **options)
    table = coefficients(result)
    assert_allclose(result.stderr, [expected.bse], rtol=1e-5)
    assert_allclose([entry.interval for entry in table], expected.conf_int(), rtol=1e-4, atol=1e-6)
    odds = [None] * 10 if "degree" in options else [None, *np.exp(result.theta[0, 1:])]
    assert [entry.odds_ratio for entry in table] == pytest.approx(odds)
    assert why_no_errors(result) is None


def test_many_classes():
    X, y = clouds(1, 240, 3)
    each = [Logit(y == label, terms_of(X)).fit(disp=0).bse for label in range(3)]
    assert_allclose(lg.fit(X, y, model="ovr").stderr, each, rtol=1e-4)
    last_class_first = MNLogit((y + 1) % 3, terms_of(X)).fit(disp=0)
    assert_allclose(lg.fit(X, y, model="reference").stderr, last_class_first.bse.T, rtol=1e-4)


def test_counts_out_of_trials_have_the_textbooks_deviance():
    dose, counts = np.arange(5.0), np.array([[9, 0], [7, 3], [6, 6], [2, 7], [1, 12]])
    weights, origins = counts.ravel().astype(float), np.arange(10) // 2
    started = start_fit(Dataset(dose.repeat(2)[:, None], [0, 1] * 5, (0, 1), weights=weights, origins=origins), {})
    expected = GLM(counts[:, ::-1], np.c_[np.ones(5), dose], Binomial()).fit()
    assert grouped_deviance(started.finished()) == (pytest.approx(expected.deviance), 3)
    assert grouped_deviance(lg.fit(*clouds())) is None


def test_timestamps_lose_nothing():
    X, y = clouds()
    to_seconds = np.array([[1, -1.8e9 / 60, 0], [0, 1 / 60, 0], [0, 0, 1e9]])
    covariance = to_seconds @ Logit(y, terms_of(X)).fit(disp=0).cov_params() @ to_seconds.T
    result = lg.fit(X * [60, 1e-9] + [1.8e9, 0], y, tol=1e-14)
    assert_allclose(result.stderr[0], np.sqrt(covariance.diagonal()), rtol=1e-6)


@pytest.mark.parametrize(
    ("radius", "mixing", "options", "reason"),
    [
        (1, np.eye(2), {"l2": 1}, "penalty"),
        (1, np.eye(2), {"model": "softmax"}, "softmax"),
        (1, np.eye(2), {"steps": 1}, "converged"),
        (9, np.eye(2), {}, "separable"),
        (1, [[1, 1.8], [0, 0]], {}, "not unique"),
        (1, [[1, 0], [0, 0]], {}, "constant"),
    ],
)
def test_there_are_none_where_they_would_mislead(radius, mixing, options, reason):
    X, y = clouds(radius=radius)
    result = lg.fit(X @ mixing, y, **options)
    assert result.stderr is None and reason in no_errors_sentence(result)
    assert all(entry.stderr is None and entry.interval is None for entry in coefficients(result))
    assert any(entry.odds_ratio for entry in coefficients(result)) == (reason == "penalty")
