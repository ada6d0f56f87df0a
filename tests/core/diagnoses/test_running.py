from itertools import groupby

import numpy as np
import pytest
from samples import clouds, rings, sklearn_cost

import logreg_gui as lg
from logreg_gui.core.data.shapes import generate
from logreg_gui.core.run.run import Run
from logreg_gui.core.run.segment import Segment

WRONG_START = (2.0, -3.0, 1.0)
WATCHED = sorted({*range(40), *np.geomspace(40, 1100, 25).astype(int).tolist()})


def started(data, **options):
    """A run with the usual step limit, advanced only as far as it is watched."""
    blank = lg.fit(*data, **options | {"steps": 0})
    run = Run.fresh(blank.problem.points, blank.options.changed(steps=50_000))
    run.last.advance(WATCHED[-1])
    return run


def cards(run, offset=0):
    """Each change of what is shown, as (step, codes)."""
    steps = [step for step in WATCHED if offset + step <= run.last_step]
    shown = [(step, [found.code for found in lg.Result(run, offset + step).diagnoses]) for step in steps]
    return [next(group) for _, group in groupby(shown, key=lambda entry: entry[1])]


@pytest.mark.parametrize(
    ("code", "options"),
    [
        ("lr_too_high", {"solver": "gd", "lr": 60}),
        ("lr_too_high", {"solver": "momentum", "lr": 200}),
        ("lr_too_high", {"solver": "rmsprop", "lr": 5}),
        ("lr_too_high", {"solver": "sgd", "lr": 40}),
        ("lr_too_high", {"solver": lambda theta, gradient, lr: theta - lr * gradient, "lr": 100}),
        ("lr_too_low", {"solver": "gd", "lr": 0.005}),
        ("lr_too_low", {"solver": "adam", "lr": 1e-4}),
        ("lr_too_low", {"solver": "sgd", "lr": 1e-4}),
        ("noise_floor", {"solver": "sgd", "lr": 0.5}),
    ],
)
def test_trouble_shows_early_and_stays(code, options):
    (_, at_first), (step, then) = cards(started(clouds(), init=WRONG_START, **options))
    assert (at_first, then) == ([], [code])
    assert step <= 32


@pytest.mark.parametrize(
    "options",
    [
        {"solver": "gd"},
        {"solver": "gd", "lr": 7},
        {"solver": "momentum"},
        {"solver": "momentum", "lr": 4},
        {"solver": "momentum", "momentum": 0.99},
        {"solver": "nesterov", "lr": 3},
        {"solver": "adam"},
        {"solver": "adam", "lr": 0.5},
        {"solver": "rmsprop"},
        {"solver": "adagrad"},
        {"solver": "sgd"},
        {"solver": "sgd", "lr": 0.5, "schedule": "cosine"},
        {"solver": "lbfgs"},
    ],
)
def test_a_healthy_run_is_quiet_at_every_step(options):
    assert cards(started(clouds(), init=WRONG_START, **options)) == [(0, [])]


def test_at_the_start_only_the_data_is_judged():
    run = started(rings(), solver="gd", lr=500)
    assert [found.code for found in lg.Result(run, 0).diagnoses] == ["underfit"]


def test_a_new_segment_is_judged_on_its_own():
    run = started(clouds(), solver="gd", lr=60)
    mended = Segment(run.last.problem, run.last.options.changed(lr=3), run.classifier(100))
    mended.advance(200)
    assert cards(run.branched(100, mended), offset=100) == [(0, [])]


def test_skipped_costs_stay_skipped():
    run = started(clouds(count=60_000), solver="sgd", lr=0.5)
    assert [found.code for found in lg.Result(run, 1001).diagnoses] == ["noise_floor"]
    assert np.isnan(run.known_costs()).mean() > 0.9


def test_a_record_that_has_thinned_its_old_steps():
    run = started(clouds(), solver="gd", lr=60)
    capped = Segment(run.last.problem, run.last.options, run.last.init, byte_limit=4000)
    capped.advance(1000)
    assert len(capped.recorded(1000)) < 100
    assert [found.code for found in lg.Result(Run.of(capped), 1000).diagnoses] == ["lr_too_high"]


@pytest.mark.parametrize("model", ["softmax", "reference"])
def test_the_default_rate_of_sgd_arrives_where_classes_barely_overlap(model):
    points = generate("five-clouds")
    result = lg.fit(points.X, points.y, solver="sgd", model=model)
    assert lg.Result(result.run, 40_000).diagnoses == []
    assert result.history.cost[-5000:].mean() < sklearn_cost(model, points.X, points.y) + 0.007


def test_a_slight_underfit_is_mentioned_only_at_the_end():
    X = np.random.default_rng(0).uniform(-1, 1, (300, 2))
    result = lg.fit(X, X[:, 1] > 0.55 * X[:, 0] ** 2 - 0.2, solver="gd")
    assert [(found.code, found.tone) for found in result.diagnoses] == [("underfit", "note")]
    assert lg.Result(result.run, 20).diagnoses == []
