"""Confusion matrices, ROC curves and each point's values, against scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import clouds, lattice
from sklearn import metrics as reference
from sklearn.calibration import calibration_curve
from sklearn.metrics import average_precision_score, brier_score_loss, precision_recall_curve
from statsmodels.stats.proportion import proportion_confint

import logreg_gui as lg
from logreg_gui.core.analysis import metrics
from logreg_gui.core.analysis.metrics import Assessment, Confusion, calibrations, mean_of_known, point_values, roc

MODELS = [("binary", 2), ("softmax", 2), ("ovr", 3), ("softmax", 30), ("reference", 4)]


def assessed(result):
    return Assessment.of(result.problem, result.classifier, result.predictions, with_curves=True)


@pytest.mark.parametrize(("model", "classes"), MODELS)
def test_training_and_held_out_points_agree_with_scikit_learn(model, classes):
    X, y = clouds(count=40 * classes, classes=classes)
    result = lg.fit(X, y, model=model, test_fraction=0.3, l2=1)
    found, held_out = assessed(result), result.problem.points.held_out
    for chosen, confusion, curves in zip((~held_out, held_out), found.confusions, found.curves, strict=True):
        truth, predicted, chances = y[chosen], result.predict(X[chosen]), result.predict_proba(X[chosen])
        assert_array_equal(confusion.counts, reference.confusion_matrix(truth, predicted))
        assert confusion.accuracy == pytest.approx(reference.accuracy_score(truth, predicted))
        for shares, score in (
            (confusion.precisions, reference.precision_score),
            (confusion.recalls, reference.recall_score),
        ):
            assert_allclose(np.array(shares, float), score(truth, predicted, average=None, zero_division=np.nan))
            assert mean_of_known(shares) == pytest.approx(
                score(truth, predicted, average="macro", zero_division=np.nan)
            )
        areas = [reference.roc_auc_score(truth == code, chances[:, code]) for code in result.problem.model.row_classes]
        assert_allclose([curve.area for curve in curves][: len(areas)], areas)


@pytest.mark.parametrize("seed", range(12))
def test_tied_scores_give_the_same_curve_and_area(seed):
    X, y = lattice(seed)
    curve = roc(X[:, 0] - X[:, 1], y == 1)
    expected = reference.roc_curve(y, X[:, 0] - X[:, 1], drop_intermediate=False)[:2]
    corners = np.unique(np.column_stack([curve.false_rates, curve.true_rates]).round(12), axis=0)
    assert_allclose(corners, np.column_stack(expected), atol=1e-11)
    assert curve.area == pytest.approx(reference.roc_auc_score(y, X[:, 0] - X[:, 1]))


def test_a_long_curve_is_thinned_but_its_area_is_exact():
    rng = np.random.default_rng(0)
    y = rng.random(100_000) < 0.02
    scores = np.round(rng.normal(y), 3)
    curve = roc(scores, y)
    assert len(curve.true_rates) < 1000
    assert curve.area == pytest.approx(reference.roc_auc_score(y, scores), rel=1e-12)
    assert np.trapezoid(curve.true_rates, curve.false_rates) == pytest.approx(curve.area, abs=1e-3)


def test_classes_taken_a_few_at_a_time_give_the_same_areas(monkeypatch):
    result = lg.fit(*clouds(classes=5))
    together = [curve.area for curve in assessed(result).curves[0]]
    monkeypatch.setattr(metrics, "_VALUES_AT_A_TIME", 400)
    assert [curve.area for curve in assessed(result).curves[0]] == together


def test_what_has_no_points_behind_it_is_none():
    confusion = Confusion.of(np.array([0, 0, 1], np.uint8), np.zeros(3, np.uint8), 3)
    assert (confusion.precisions, confusion.recalls) == ([2 / 3, None, None], [1, 0, None])
    assert roc(np.arange(3.0), np.ones(3, bool)) is None
    assert mean_of_known([None]) is None


def test_a_cell_names_its_points():
    X, y = clouds(classes=3)
    result = lg.fit(X, y, test_fraction=0.4)
    expected = np.flatnonzero(result.problem.points.held_out & (y == 2) & (result.predict(X) == 1))
    assert len(expected)
    assert_array_equal(assessed(result).points_in(True, 2, 1), expected)


@pytest.mark.parametrize(("model", "classes"), MODELS)
def test_the_points_costs_average_to_the_cost(model, classes):
    X, y = clouds(count=10_000, classes=classes)
    result = lg.fit(X, y, model=model, solver="gd", steps=3, tol=0)
    chances, costs = point_values(result.classifier, X, y)
    assert costs.mean() == pytest.approx(result.cost)
    assert_allclose(chances, result.predict_proba(X)[np.arange(len(y)), 1 if model == "binary" else y])
    assert np.isnan(point_values(result.classifier, X[:1], np.array([255]))).all()


@pytest.mark.parametrize("count", [40, 3000])
def test_weighted_metrics_are_those_of_scikit_learn(count):
    rng = np.random.default_rng(count)
    y = rng.integers(2, size=count).astype(np.uint8)
    scores, weights = (rng.normal(size=count) + y).round(1), rng.integers(4, size=count) * rng.random(count)
    curve, predicted = roc(scores, y == 1, weights), (scores > 0.5).astype(np.uint8)
    assert curve.area == pytest.approx(reference.roc_auc_score(y, scores, sample_weight=weights))
    assert np.trapezoid(curve.true_rates, curve.false_rates) == pytest.approx(curve.area, abs=0.003)
    assert (curve.false_rates[-1], curve.true_rates[-1]) == (1, 1)
    expected = reference.confusion_matrix(y, predicted, sample_weight=weights)
    assert Confusion.of(y, predicted, 2, weights).counts == pytest.approx(expected)
    assert roc(scores, y == 1, weights * y) is None


@pytest.mark.parametrize("decimals", [1, 12])
def test_precision_against_recall_is_that_of_scikit_learn(decimals):
    rng = np.random.default_rng(1)
    positive, weights = rng.random(140) < 0.3, rng.uniform(0.1, 3, 140)
    scores = (positive + rng.normal(size=140)).round(decimals)
    curve = roc(scores, positive, weights)
    assert curve.average_precision == pytest.approx(average_precision_score(positive, scores, sample_weight=weights))
    precisions, recalls, _ = precision_recall_curve(positive, scores, sample_weight=weights)
    gaps = np.hypot(recalls[:-1, None] - curve.true_rates, precisions[:-1, None] - curve.precisions)
    assert gaps.min(axis=1).max() < 1e-9 and gaps.min(axis=0)[curve.true_rates > 0].max() < 1e-9


@pytest.mark.parametrize("classes", [2, 3])
def test_calibration_is_that_of_scikit_learn_with_a_weight_as_copies(classes):
    X, y = clouds(classes=classes)
    result, weights = lg.fit(X, y), np.random.default_rng(2).integers(1, 4, len(y))
    chances, copies = result.predict_proba(X).repeat(weights, axis=0), y.repeat(weights)
    found = calibrations(result.classifier, X, y, weights.astype(float))
    for code, bins in zip([1] if classes == 2 else range(3), found, strict=True):
        np.testing.assert_allclose(
            [bins.observed, bins.predicted], calibration_curve(copies == code, chances[:, code], n_bins=10)
        )
        assert bins.brier == pytest.approx(brier_score_loss(copies == code, chances[:, code]))
        wilson = proportion_confint(bins.observed * bins.weights, bins.weights, method="wilson")
        np.testing.assert_allclose(bins.intervals, wilson, atol=1e-12)
