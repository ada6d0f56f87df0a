"""`lg.explain` on scikit-learn's own fits, against its objective written out and its best solver's optimum."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LinearRegression, LogisticRegression, LogisticRegressionCV
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import logreg_gui as lg

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning", "ignore::FutureWarning")


def table(classes=2):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 4)) + 1
    return X, (X @ rng.normal(size=(4, classes)) / 2 + rng.gumbel(size=(200, classes))).argmax(axis=1)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {"C": 0.05},
        {"C": np.inf},
        {"C": 0.05, "class_weight": "balanced"},
        {"C": 0.05, "class_weight": {0: 5}},
        {"C": 0.05, "fit_intercept": False},
        {"C": np.inf, "fit_intercept": False},
        {"C": 0.1, "l1_ratio": 1, "solver": "saga"},
        {"C": 0.1, "l1_ratio": 0.4, "solver": "saga", "fit_intercept": False},
        {"C": 0.02, "solver": "liblinear", "intercept_scaling": 2},
        {"C": 0.2, "l1_ratio": 1, "solver": "liblinear"},
    ],
    ids=str,
)
def test_the_objective_is_the_estimators_own(settings, classes):
    X, y = table(2 if settings.get("solver") == "liblinear" else classes)
    weights = np.arange(200) % 3 + 0.5
    model = LogisticRegression(tol=1e-10, max_iter=100_000, random_state=0, **settings).fit(X, y, sample_weight=weights)
    result = lg.explain(model, X, y, weights)
    assert result.status == "converged" and result.changed == 0 and "has converged" in repr(result)
    assert_allclose(result.predict_proba(X), model.predict_proba(X), atol=1e-12)
    assert_allclose(result.cost, result.best_cost, atol=1e-8)
    early = clone(model).set_params(max_iter=1).fit(X, y, sample_weight=weights)
    assert lg.explain(early, X, y, weights).status == "stopped_short"


@pytest.mark.parametrize("settings", [{}, {"C": np.inf, "max_iter": 20}, {"solver": "saga", "l1_ratio": 1}], ids=str)
def test_the_advice_is_code_that_converges(settings):
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    X = X.iloc[:, :10] if "C" in settings else X  # all thirty are separable
    model = LogisticRegression(**settings).fit(X, y)
    result = lg.explain(model, X, y)
    assert result.status == "stopped_short" and "mean area" in result.diagnoses[0].features
    assert re.search(r"write make_pipeline\(StandardScaler\(\)", result.diagnoses[0].message)
    assert (
        lg.explain(make_pipeline(StandardScaler(), clone(model).set_params(max_iter=5000)).fit(X, y), X, y).status
        == "converged"
    )


def test_the_predictions_that_change_are_counted():
    X, y = load_breast_cancer(return_X_y=True)
    model, best = LogisticRegression().fit(X, y), LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, y)
    result = lg.explain(model, X, y)
    assert result.changed == np.sum(model.predict(X) != best.predict(X)) > 0
    assert_allclose(result.best_cost, log_loss(y, best.predict_proba(X)) + np.sum(best.coef_**2) / (2 * len(y)))


def test_a_fit_that_ends_early_in_silence_is_told_to_lower_tol():
    X, y = table()
    result = lg.explain(LogisticRegression(tol=0.05).fit(X, y), X, y)
    assert result.status == "stopped_short" and "tol=" in result.diagnoses[0].message


def test_a_pipeline_takes_raw_rows_and_keeps_the_estimators_order_of_classes():
    X, y = table()
    frame, labels = (
        pd.DataFrame({"age": X[:, 0], "town": np.where(X[:, 1] > 1, "Oslo", "Lima")}),
        np.array(["9", "10"])[y],
    )
    steps = make_column_transformer(
        (StandardScaler(), ["age"]), (OneHotEncoder(), ["town"]), verbose_feature_names_out=False
    )
    model = make_pipeline(steps, LogisticRegressionCV(Cs=[0.1, 3], scoring="neg_log_loss")).fit(frame, labels)
    result = lg.explain(model, frame, labels)
    assert (result.status, result.names) == ("converged", ["1", "age", "town_Lima", "town_Oslo"])
    assert_allclose(result.predict_proba(frame), model.predict_proba(frame))
    assert_array_equal(result.predict(frame), model.predict(frame))


def test_separable_points():
    X = np.linspace(-1, 1, 20)[:, None]
    result = lg.explain(LogisticRegression(C=np.inf).fit(X, X[:, 0] > 0), X, X[:, 0] > 0)
    assert result.status == "separable" and "LogisticRegression(C=" in result.diagnoses[0].message


def test_what_cannot_be_explained_is_named():
    X, y = table()
    model = LogisticRegression().fit(X, y)
    for cause, arguments in {
        "not a LinearRegression": (LinearRegression().fit(X, y), X, y),
        "not been fitted": (LogisticRegression(), X, y),
        "4 features": (model, X[:, :3], y),
        r"classes \[0, 1\]": (model, X, y + 1),
        "cannot transform": (make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y), X[:, :3], y),
    }.items():
        with pytest.raises(lg.InputError, match=cause):
            lg.explain(*arguments)
