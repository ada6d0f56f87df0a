"""Times `fit` against scikit-learn's fastest solver that reaches the same cost, taking turns in one run.

    python benchmarks/engine.py [WORD ...]

With words, only the rows whose names hold one of them. Exits 1 if a row misses its floor.
"""

import sys
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from math import inf
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from threadpoolctl import threadpool_limits

import logreg_gui as lg
from logreg_gui.core.arrays import Floats, Ints

Work = Callable[[], object]
Race = tuple[str, Work, Work]  # the peer's name, its work, and ours

SAME_COST = 1e-8
SECONDS_A_ROW = 1.5
MOST_MEGABYTES = 200


@dataclass(frozen=True)
class Case:
    count: int
    classes: int = 2
    radius: float = 1.2
    options: dict[str, Any] = field(default_factory=dict)

    def points(self) -> tuple[Floats, Ints]:
        y = np.arange(self.count) % self.classes
        centres = self.radius * np.exp(1j * (0.7 + 2 * np.pi * y / self.classes))
        return np.random.default_rng(0).normal(size=(self.count, 2)) + np.c_[centres.real, centres.imag], y


def seconds(work: Work) -> float:
    began = perf_counter()
    work()
    return perf_counter() - began


def peer_for(case: Case, solver: str, tol: float) -> Any:
    l1, l2 = case.options.get("l1", 0), case.options.get("l2", 0)
    strength = 1 / (l1 + l2) if l1 or l2 else inf
    scaling = {"intercept_scaling": 1e4} if solver == "liblinear" else {}  # it penalises the intercept
    model = LogisticRegression(C=strength, l1_ratio=float(l1 > 0), solver=solver, tol=tol, max_iter=500, **scaling)
    if case.options.get("model") == "ovr":
        return OneVsRestClassifier(model)
    if "degree" in case.options:
        terms = PolynomialFeatures(case.options["degree"], include_bias=False)
        return make_pipeline(StandardScaler(), terms, StandardScaler(), model)
    return model


def cost_of(peer: Any, case: Case, X: Floats, y: Ints) -> float:
    if isinstance(peer, OneVsRestClassifier):
        return sum(cost_of(part, case, X, y == k) for k, part in enumerate(peer.estimators_))
    weights = (peer[-1] if "degree" in case.options else peer).coef_
    penalty = case.options.get("l1", 0) * np.abs(weights).sum() + case.options.get("l2", 0) / 2 * np.sum(weights**2)
    return float(penalty - np.log(peer.predict_proba(X)[np.arange(len(y)), y.astype(int)]).sum()) / len(y)


def to_the_optimum(case: Case) -> Race:
    """Each of the peer's solvers gets the loosest tolerance at which it reaches our cost."""
    X, y = case.points()
    goal, reached = lg.fit(X, y, **case.options).cost + SAME_COST, []
    for solver in ("liblinear", "saga") if "l1" in case.options else ("newton-cholesky", "lbfgs"):
        if solver == "liblinear" and case.classes > 2:
            continue
        for tol in (1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-8):
            peer = peer_for(case, solver, tol)
            work = partial(peer.fit, X, y)
            took = seconds(work)
            if cost_of(peer, case, X, y) < goal:
                reached.append((min(took, seconds(work)), solver, work))
                break
            if reached and took > 3 * min(reached)[0]:
                break
    _, solver, work = min(reached)
    return solver, work, lambda: lg.fit(X, y, **case.options).theta


def one_epoch(case: Case) -> Race:
    """The same number of single-point steps at the same α."""
    X, y = case.points()
    peer = SGDClassifier("log_loss", penalty=None, learning_rate="constant", eta0=0.01, max_iter=1, tol=None)
    options = {"solver": "sgd", "lr": 0.01, "steps": case.count, "tol": 0, "standardize": False}
    return "SGDClassifier", partial(peer.fit, X, y), lambda: lg.fit(X, y, **options).theta


def with_history(case: Case) -> Race:
    """Against the loop that a student would write."""
    X, y = case.points()
    steps, batch = case.options["steps"], case.options.get("batch_size", case.count)

    def loop() -> list[float]:
        A, theta, costs = np.c_[np.ones(len(X)), X], np.zeros(3), []
        order = np.random.default_rng(0).permutation(len(X))
        for step in range(steps):
            h = 1 / (1 + np.exp(-(A @ theta)))
            costs.append(-np.mean(y * np.log(h) + (1 - y) * np.log(1 - h)))
            rows = slice(None) if batch == len(X) else order[step * batch % len(X) :][:batch]
            theta -= 0.1 * (h[rows] - y[rows]) @ A[rows] / batch
        return costs

    return "numpy loop", loop, lambda: lg.fit(X, y, lr=0.1, tol=0, standardize=False, **case.options).history.cost


ROWS: list[tuple[str, Callable[[Case], Race], Case, float | None]] = [
    ("200 points", to_the_optimum, Case(200), 2.5),
    ("10,000 points", to_the_optimum, Case(10_000), 2.5),
    ("1,000,000 points", to_the_optimum, Case(1_000_000), 4),
    ("5 classes, 200", to_the_optimum, Case(200, 5), 2.5),
    ("5 classes, 100,000", to_the_optimum, Case(100_000, 5), 5),
    ("30 classes, 10,000", to_the_optimum, Case(10_000, 30, 4), None),
    ("one-vs-rest, 200", to_the_optimum, Case(200, 5, options={"model": "ovr"}), None),
    ("one-vs-rest, 100,000", to_the_optimum, Case(100_000, 5, options={"model": "ovr"}), None),
    ("degree 6, L2, 200", to_the_optimum, Case(200, options={"degree": 6, "l2": 1}), None),
    ("degree 6, 10,000", to_the_optimum, Case(10_000, radius=0.8, options={"degree": 6}), None),
    ("degree 6, 100,000", to_the_optimum, Case(100_000, radius=0.8, options={"degree": 6}), None),
    ("L1, 200", to_the_optimum, Case(200, options={"l1": 5, "standardize": False}), None),
    ("L1, 10,000", to_the_optimum, Case(10_000, options={"l1": 50, "standardize": False}), None),
    ("L1, 5 classes, 10,000", to_the_optimum, Case(10_000, 5, options={"l1": 50, "standardize": False}), None),
    ("separable, 200", to_the_optimum, Case(200, radius=8), None),
    ("separable, 100,000", to_the_optimum, Case(100_000, radius=8), None),
    ("sgd, an epoch of 10,000", one_epoch, Case(10_000), None),
    ("sgd with history, 200", with_history, Case(200, options={"solver": "sgd", "steps": 1000, "batch_size": 1}), None),
    ("gd with history, 200", with_history, Case(200, options={"solver": "gd", "steps": 1000}), 1),
    ("gd with history, 100,000", with_history, Case(100_000, options={"solver": "gd", "steps": 100}), 2),
]


def race(theirs: Work, ours: Work) -> tuple[float, float]:
    """Median seconds of each. The peer gets the better of one thread and all of them."""

    def turns() -> Iterator[tuple[float, float]]:
        began, rounds = perf_counter(), 0
        while rounds < 3 or (rounds < 101 and perf_counter() - began < SECONDS_A_ROW / 2):
            yield seconds(theirs), seconds(ours)
            rounds += 1

    threaded, own = map(median, zip(*turns(), strict=True))
    with threadpool_limits(1):
        return min(threaded, median(peer for peer, _ in turns())), own


def peak_megabytes(options: dict[str, Any]) -> float:
    """What a fit of a million points allocates beyond its input."""
    X, y = Case(1_000_000).points()
    tracemalloc.start()
    repr(lg.fit(X, y, **options))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main(words: list[str]) -> int:
    def wanted(name: str) -> bool:
        return not words or any(word in name for word in words)

    warnings.simplefilter("ignore")
    missed = 0
    print(f"{'':28}{'peer':>16}{'its ms':>10}{'our ms':>10}{'ratio':>8}{'floor':>7}")
    for name, prepare, case, floor in ROWS:
        if wanted(name):
            peer, *works = prepare(case)
            theirs, ours = race(*works)
            missed += theirs / ours < (floor or 0)
            figures = f"{theirs * 1e3:10.2f}{ours * 1e3:10.2f}{theirs / ours:8.2f}{floor or '':>7}"
            print(f"{name:28}{peer:>16}{figures}", flush=True)
    for options in ({"solver": "newton"}, {"solver": "gd", "steps": 20}):
        if wanted(name := f"memory of a million points, {options['solver']}"):
            peak = peak_megabytes(options)
            missed += peak > MOST_MEGABYTES
            print(f"{name}: {peak:.0f} MB with the summary (at most {MOST_MEGABYTES})")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
