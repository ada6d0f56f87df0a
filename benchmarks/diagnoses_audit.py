"""How often is a diagnosis false, missed, or given a fix that does not help?

Draws random runs and judges each without the debugger's rules: J* comes from scikit-learn, separation from a linear
program, and the verdict on α from running again with other values. Where those leave room for doubt, a diagnosis is
allowed but not required. docs/debugger.md states the method.

    python benchmarks/diagnoses_audit.py --runs 300 --seed 1
"""

import argparse
import warnings
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import logreg_gui as lg
from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data.shapes import SHAPES, generate
from logreg_gui.core.solvers import SOLVERS

NEAR = 0.005
DESCENT_CODES = {"lr_too_high", "lr_too_low", "ill_conditioned", "noise_floor"}
Settings = dict[str, Any]


def own_function(theta: Floats, gradient: Floats, lr: float) -> Floats:
    return theta - lr * gradient


def draw(rng: np.random.Generator) -> tuple[str, Floats, Ints, Settings]:
    def pick(*choices: Any) -> Any:
        return choices[rng.integers(len(choices))]

    shape = pick(*SHAPES)
    points = generate(shape, seed=int(rng.integers(10**6)))
    X, y = np.array(points.X), np.array(points.y)
    if rng.random() < 0.15:
        X = X * 10 ** rng.uniform(-1, 2.5, 2) + pick(0, 1) * 10 ** rng.uniform(0, 2.5, 2)
    if rng.random() < 0.04:
        X[:, 1] = 1.8 * X[:, 0] + 32
    options: Settings = {
        "solver": pick(*SOLVERS, "gd", "gd", "sgd", own_function),
        "model": pick("softmax", "ovr", "reference") if y.max() > 1 else "binary",
        "standardize": pick(True, False),
        "steps": pick(300, 1000, 3000),
        "degree": pick(1, 1, 1, 1, 1, 2, 2, 3),
        "l2": pick(0, 0, 0, 1),
        "init": pick("zeros", "zeros", "random"),
        "seed": int(rng.integers(1000)),
    }
    if rng.random() < 0.08:
        options |= {"test_fraction": 0.5, "degree": pick(1, 4, 6), "standardize": True, "solver": "newton"}
    if options["solver"] is own_function or SOLVERS[options["solver"]].has_lr:
        options["lr"] = None if rng.random() < 0.2 else float(f"{10 ** rng.uniform(-4, 2.5):.2g}")
        options["batch_size"] = pick(None, None, None, None, None, 8)
        options["schedule"] = pick(*["constant"] * 12, "inverse", "sqrt", "cosine")
    return shape, X, y, options


def terms_of(X: Floats, degree: int, standardize: bool = True) -> Floats:
    if not standardize:
        return np.asarray(PolynomialFeatures(degree, include_bias=False).fit_transform(X))
    return np.asarray(StandardScaler().fit_transform(terms_of(StandardScaler().fit_transform(X), degree, False)))


def regression(l2: float) -> LogisticRegression:
    return LogisticRegression(C=1 / l2 if l2 else np.inf, solver="newton-cholesky", tol=1e-10, max_iter=200)


def is_separable(terms: Floats, y: Ints) -> bool:
    """Whether some θ puts no point behind a rival class, and at least one ahead."""
    design, classes = np.c_[np.ones(len(y)), terms], np.eye(y.max() + 1)
    leads = np.array([np.kron(classes[own] - rival, x) for x, own in zip(design, y, strict=True) for rival in classes])
    best = linprog(-leads.sum(axis=0), A_ub=-leads, b_ub=np.zeros(len(leads)), bounds=(-1, 1))
    return bool(best.status == 0 and -best.fun > 1e-4)  # less is the solver's own rounding, summed over the leads


@dataclass
class Truth:
    """What is so of one finished run. Each verdict is True, False, or None where both answers are fair."""

    all_X: Floats
    all_y: Ints
    options: Settings

    def rerun(self, **changes: Any) -> lg.Result:
        return lg.fit(self.all_X, self.all_y, **self.options | changes)

    @cached_property
    def result(self) -> lg.Result:
        return self.rerun()

    @cached_property
    def training(self) -> tuple[Floats, Ints]:
        held_out = self.result.problem.points.held_out
        return (self.all_X, self.all_y) if held_out is None else (self.all_X[~held_out], self.all_y[~held_out])

    @property
    def labelings(self) -> list[Ints]:
        y = self.training[1]
        return [(y == own).astype(int) for own in np.unique(y)] if self.options["model"] == "ovr" else [y]

    @cached_property
    def best_cost(self) -> float:
        l2, X = self.options["l2"], self.training[0]
        if l2 and (self.options["model"] == "reference" or not self.options["standardize"]):
            # scikit-learn has no such penalty, or loses it to rounding. The engine's tests check Newton's answer.
            return self.rerun(solver="newton", steps=500, init="zeros").cost
        terms, total = terms_of(X, self.options["degree"]), 0.0
        for y in self.labelings:
            model = regression(l2).fit(terms, y)
            total += log_loss(y, model.predict_proba(terms)) + l2 * np.sum(model.coef_**2) / (2 * len(y))
        return total

    def gaps(self, result: lg.Result) -> Floats:
        """J − J* over the last quarter of a run; for one that arrived, at its end."""
        costs = result.history.cost - self.best_cost
        return costs[-1:] if result.status in ("converged", "separable") else costs[-(len(costs) // 4 + 1) :]

    def gap(self, result: lg.Result) -> float:
        """Where J ends; with batches, where it hovers."""
        return float(self.gaps(result).mean() if self.uses_batches else self.gaps(result)[-1])

    @property
    def uses_batches(self) -> bool:
        return self.options["solver"] == "sgd" or bool(self.options.get("batch_size"))

    @cached_property
    def ladder(self) -> dict[float, float]:
        """The final gap for a range of α, with all the points in each step."""
        steady = {"batch_size": len(self.all_y), "schedule": "constant", "tol": NEAR / 10}
        if self.result.lr is None:
            return {1.0: self.gap(self.result)}
        natural = self.rerun(**steady, lr=None, steps=0).lr or 1.0
        runs = {natural * k: self.rerun(**steady, lr=natural * k) for k in (0.3, 1, 3, 10, 30)}
        return {lr: float(self.gaps(run)[-10:].max()) for lr, run in runs.items()}

    @cached_property
    def condition_number(self) -> float:
        terms = terms_of(self.training[0], self.options["degree"], self.options["standardize"])
        design = np.c_[np.ones(len(terms)), terms]
        rank = np.linalg.matrix_rank(np.c_[np.ones(len(terms)), terms_of(self.training[0], self.options["degree"])])
        sizes = np.linalg.svd(design, compute_uv=False)
        return float((sizes[0] / sizes[rank - 1]) ** 2)

    def descent(self) -> tuple[set[str], bool]:
        """The descent codes that are fair, and whether one of them has to be given."""
        result, gaps = self.result, self.gaps(self.result)
        if result.status in ("converged", "separable"):
            return set(), False
        rises = bool((np.diff(gaps) > 1e-12).any()) or result.status == "diverged"
        stalled = bool(gaps[-1] > 1e-7 and gaps[-1] > 0.99 * gaps[0])
        gap = self.gap(result)
        if gaps.max() < NEAR / 2:
            return {"lr_too_high"} if (rises or stalled) and not self.uses_batches else set(), False
        fair, required = set(), False
        if min(self.ladder.values()) > NEAR / 5 and self.condition_number > 20:
            fair.add("ill_conditioned")
            if min(self.ladder.values()) > 2 * NEAR and not self.options["standardize"]:
                required = self.condition_number > 1000 and self._standardizing_arrives()
        if result.lr is None:
            return fair, required
        if rises or stalled or (result.history.cost > result.history.cost[0]).any():
            lower = min(self.gap(self.rerun(lr=result.lr / k)) for k in (3, 10, 100, 1000, 1e5))
            if lower < gaps.max():
                fair.add("lr_too_high")
                required |= gap > 2 * NEAR and lower < NEAR
        if self.uses_batches and rises:
            calm = self.rerun(batch_size=len(self.all_y))
            if self.gap(calm) < 0.85 * gap or self.gap(self.rerun(lr=result.lr / 4)) < gap:
                fair.add("noise_floor")
                required |= gap > 2 * NEAR and self.gap(calm) < NEAR / 2
        higher = {lr: after for lr, after in self.ladder.items() if lr >= 2 * result.lr}
        if self.options["schedule"] != "constant":
            higher = {lr: after for lr, after in self.ladder.items() if lr >= result.lr / 2}
        if min(higher.values(), default=np.inf) < gap / 2 or self.gap(self.rerun(lr=3 * result.lr)) < 0.9 * gap:
            fair.add("lr_too_low")
            natural = sorted(self.ladder)[1]
            required |= gap > 2 * NEAR and natural > 10 * result.lr and self.ladder[natural] < NEAR
        return fair, required and gap > 2 * NEAR

    def _standardizing_arrives(self) -> bool:
        changes = {"standardize": True, "lr": None, "batch_size": len(self.all_y), "schedule": "constant"}
        return ends_near_its_optimum(self.rerun(**changes))

    def separable(self) -> bool:
        terms = terms_of(self.training[0], self.options["degree"])
        return not self.options["l2"] and any(is_separable(terms, y) for y in self.labelings)

    def collinear(self) -> bool:
        terms = terms_of(self.training[0], self.options["degree"])
        return not self.options["l2"] and bool(np.linalg.matrix_rank(terms, tol=1e-9) < terms.shape[1])

    def underfit(self) -> bool | None:
        """By the cross-validated cost and accuracy of each higher degree."""
        (X, y), costs, errors = self.training, [], []
        folds = StratifiedKFold(min(5, np.bincount(y).min()), shuffle=True, random_state=0)
        for degree in range(self.options["degree"], 7):
            model = regression(self.options["l2"] or 0.1)
            chances = cross_val_predict(model, terms_of(X, degree), y, cv=folds, method="predict_proba")
            costs.append(log_loss(y, chances))
            errors.append(np.mean(chances.argmax(axis=1) != y))
        gain, mended = costs[0] - min(costs), errors[0] - min(errors)
        if gain > max(0.15, 0.4 * costs[0]) and mended > 0.05:
            return True
        return None if gain > 0.04 or mended > 0.08 or (self.options["model"] == "ovr" and gain > 0.01) else False

    def overfit(self) -> bool | None:
        held_out = self.result.problem.points.held_out
        if held_out is None:
            return False
        parts = [self.training, (self.all_X[held_out], self.all_y[held_out])]
        training, test = (log_loss(y, self.result.predict_proba(X)) for X, y in parts)
        return True if test > 2 * training + 0.4 else None if test > training + 0.05 else False

    def never_predicted(self) -> bool | None:
        X, y = self.training
        if len(set(self.result.predict(X))) == y.max() + 1:
            return False
        return True if self.result.cost < self.best_cost + 1e-6 else None


def ends_near_its_optimum(result: lg.Result) -> bool:
    """A fix may change J itself, so its run is compared with Newton's method on the new problem."""
    return result.cost < result.problem.optimum.cost + NEAR


def flickers(result: lg.Result) -> bool:
    """Whether a diagnosis goes away and comes back as the run is watched."""
    steps = sorted({*range(min(result.steps, 40)), *np.geomspace(1, max(result.steps, 1), 40).astype(int).tolist()})
    shown = [{found.code for found in lg.Result(result.run, min(step, result.steps)).diagnoses} for step in steps]
    arrivals = Counter(code for before, now in pairwise([set(), *shown]) for code in now - before)
    return any(count > 1 for count in arrivals.values())


def audit(truth: Truth) -> tuple[list[str], list[tuple[str, str]]]:
    """The codes given, and each fault as its kind and code."""
    given = {diagnosis.code: diagnosis for diagnosis in truth.result.diagnoses}
    fair, required = truth.descent()
    faults = [("false", code) for code in given.keys() & DESCENT_CODES - fair]
    if required and not given.keys() & DESCENT_CODES:
        faults.append(("missed", "/".join(sorted(fair))))
    for code in ("separable", "collinear", "underfit", "overfit", "never_predicted"):
        verdict = getattr(truth, code)()
        if verdict is not None and verdict != (code in given) and not (code == "underfit" and "overfit" in given):
            faults.append(("missed" if verdict else "false", code))
    for code, diagnosis in given.items():
        if not diagnosis.fix:
            continue
        after = truth.rerun(**{"lr": truth.result.lr} | diagnosis.fix)  # as in the window, α stays unless it is named
        left = {found.code for found in after.diagnoses}
        new_trouble = left & DESCENT_CODES and (code in DESCENT_CODES or not given.keys() & DESCENT_CODES)
        if code in left or new_trouble or (code in DESCENT_CODES and not ends_near_its_optimum(after)):
            faults.append(("unhelpful", code))
    if flickers(truth.result):
        faults.append(("flickering", "any"))
    return list(given), faults


def main() -> None:
    parser = argparse.ArgumentParser(description="Audit the convergence debugger on random runs.")
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", module="sklearn|scipy")
    codes: Counter[str] = Counter()
    faulty: Counter[str] = Counter()
    for run in range(arguments.runs):
        shape, X, y, options = draw(np.random.default_rng([arguments.seed, run]))
        given, faults = audit(Truth(X, y, options))
        codes.update(given or ["none"])
        faulty.update(kind for kind, _ in faults)
        if faults:
            print(f"run {run}: {faults}, given {given}, on {shape} with {options}", flush=True)
    total = codes.total() - codes["none"]
    print(f"{arguments.runs} runs, seed {arguments.seed}, {total} diagnoses: {dict(codes.most_common())}")
    for kind in ("false", "missed", "unhelpful", "flickering"):
        count = faulty[kind]
        print(f"{kind}: {count} ({count / arguments.runs:.1%} of runs, {count / max(total, 1):.1%} of diagnoses)")


if __name__ == "__main__":
    main()
