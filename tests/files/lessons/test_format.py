import tomllib

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn import metrics

from logreg_gui.files.lessons.parse import parse_lesson
from logreg_gui.files.lessons.wording import reworded
from logreg_gui.state.lessons import staging
from logreg_gui.state.lessons.quantities import value_of
from logreg_gui.state.lessons.text import ListItem, Phrase, formulas_in, parse_text, plain

ROWS = 'points = [[30, "m", 0], [41, "f", 1], [25, "f", 0], [52, "m", 1]], features = ["Age", "Sex"]'


def seen(scene, more=""):
    lesson = parse_lesson(tomllib.loads(f'title = "T"\n[[page]]\ntitle = "P"\nscene = {{ {scene} }}\n{more}'))
    session = staging.staged(lesson, 0)
    staging.perform(lesson, 0, session)
    return staging.seen(session)


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5, and the other $10.",
        "From $5-$10, or 5$ to 10$.",
        "Price ($) and income ($), or $5 in US$.",
        "a*b*c, __init__, _x_, `code`, # 1, &amp; and a\\b",
        "![a](b.png) <https://a.b>, [c](d) <i>e</i>",
        "Cost ($)/($), $/kg or $/lb",
        "# No heading",
        "42.",
    ],
)
def test_text_without_lists_or_maths_reads_as_it_is_written(text):
    assert parse_text(text) == ((Phrase(text),),)


def test_lists_and_inline_maths():
    text = parse_text("Steps:\n1. Take **$h_i * y$ now**\n   - for \\$1\n2. Stop at $a + bx$")
    assert plain(text, None) == "Steps:\n1. Take h_i * y now\n• for $1\n2. Stop at a + bx"
    assert text[2] == ListItem("•", 2, (Phrase("for $1"),))
    assert formulas_in(text) == [("h_i * y", True), ("a + bx", True)]
    with pytest.raises(ValueError, match="lost a"):
        parse_text("Take $\theta$")


def test_points_have_any_width_with_categories_and_weights():
    moves = 'view = { probe = { Sex = "m", Age = 7 } }\nshow = { move = [60, "f"] }'
    snapshot = seen(f"{ROWS}, weights = [1, 2, 3, 4], select = 1", moves)
    assert snapshot.result.names == ["1", "Age", "Sex=m"] and snapshot.problem.total_weight == 10
    assert snapshot.display.probe == (7, 1) and snapshot.points.X[0].tolist() == [60, 0]


def test_a_dataset_takes_any_features_and_options():
    options = 'options = { l2 = "cv", threshold = 0.2 }'
    snapshot = seen(f'dataset = "wine", features = "all", {options}', 'view = { axes = ["hue", 1] }')
    assert snapshot.points.X.shape == (178, 13) and snapshot.options.l2 > 0
    assert (snapshot.display.threshold, snapshot.display.plane, snapshot.display.axes) == (0.2, "columns", (10, 0))
    assert seen('dataset = "penguins", label = "sex"').points.feature_names == ("bill_length_mm", "bill_depth_mm")


@pytest.mark.parametrize(
    ("scene", "more", "message"),
    [
        (f"{ROWS}, weights = [1]", "", "scene.weights: It must be a list of 4"),
        (f'{ROWS}, add = [[1, "x", 0]]', "", "scene.add: It cannot be 'x'"),
        ('points = [[1, 2, "A"], [1, "B"]]', "", "scene.points: A row needs one value for each feature: 2, not 1"),
        ('points = [[1, "A"], ["2", "B"]]', "", "scene.points: It must be a number"),
        ('dataset = "iris", features = ["nope"]', "", "scene.features"),
        (ROWS, "view = { probe = { Agee = 3 } }", "view.probe: .*Did you mean 'Age'"),
        (ROWS, "view = { axes = [1, 1] }", "view.axes: It needs two different"),
    ],
)
def test_a_mistake_is_named(scene, more, message):
    with pytest.raises(ValueError, match=f"Page 1, key {message}"):
        seen(scene, more)


def test_the_statistics_are_those_of_statsmodels_and_scikit_learn():
    scene = 'dataset = "challenger", options = { solver = "newton" }, steps = "end"'
    snapshot = seen(scene, "view = { probe = [55], threshold = 0.2 }")
    A, y = sm.add_constant(snapshot.points.X), snapshot.points.y
    fit = sm.GLM(y, A, sm.families.Binomial()).fit()
    h, (low, high) = fit.predict(A), fit.get_prediction([[1, 55]]).conf_int()[0]
    expected = {
        "stderr1": fit.bse[1],
        "pvalue1": fit.pvalues[1],
        "odds_ratio1": np.exp(fit.params[1]),
        "mean_h": y.mean(),
        "aic": fit.aic,
        "probe.h": fit.predict([[1, 55]])[0],
        "probe.low": low,
        "probe.high": high,
        "auc": metrics.roc_auc_score(y, h),
        "recall": metrics.recall_score(y, h >= 0.2),
        "precision": metrics.precision_score(y, h >= 0.2),
        "false_alarms": np.sum((h >= 0.2) & (y == 0)),
    }
    assert {name: value_of(name, snapshot) for name in expected} == pytest.approx(expected, rel=1e-3)


def test_a_translation_changes_the_words_and_no_logic():
    page = {"title": "a", "live": ["b"], "scene": {"shape": "xor"}, "task": {"do": "c", "until": "step > 1"}}
    assert reworded({"page": [page]}, str.upper)["page"] == [
        page | {"title": "A", "live": ["B"], "task": {"do": "C", "until": "step > 1"}}
    ]
