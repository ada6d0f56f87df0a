"""What is so of one finished run, found without the debugger's rules."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import comb
from typing import Any

import numpy as np

import logreg_gui as lg
from audit.cases import BROKEN_RULES, RIGHT_RULES, Case
from audit.reference import Regression, design, is_separable
from logreg_gui.core.arrays import Bools, Floats

SHORT = 0.001


@dataclass
class Truth:
    """Each verdict is True, False, or None where both answers are fair."""

    case: Case
    options: dict[str, Any]

    def rerun(self, **changes: Any) -> lg.Result:
        options = self.options | changes
        if make := (RIGHT_RULES | BROKEN_RULES).get(options["solver"]):
            options["solver"] = make()
        return lg.fit(self.case.frame, self.case.y, weights=self.case.weights, **options)

    @cached_property
    def result(self) -> lg.Result:
        return self.rerun()

    @cached_property
    def training(self) -> Bools:
        held_out = self.result.problem.points.held_out
        return np.ones(len(self.case.y), bool) if held_out is None else ~held_out

    @cached_property
    def weights(self) -> Floats:
        return self.training * (1.0 if self.case.weights is None else self.case.weights)

    def design(self, standardize: bool = True, degree: int | None = None) -> Floats:
        return design(self.case.frame, degree or self.options["degree"], standardize, self.weights)

    @cached_property
    def regression(self) -> Regression:
        options, y = self.options, self.case.y
        A = self.design(options["standardize"] or not (options["l2"] or options.get("l1")))
        return Regression(A, y, self.weights, options["model"], options["l2"], options.get("l1", 0))

    @cached_property
    def best(self) -> tuple[Floats, float]:
        return self.regression.fit()

    @cached_property
    def best_cost(self) -> float:
        """L-BFGS-B may stall on the worst problems, and any cost that some θ reaches bounds J* as well."""
        return min(self.best[1], self.result.best_cost)

    def gaps(self, result: lg.Result) -> Floats:
        """J − J* over the last quarter of a run; for one that arrived, at its end."""
        costs = result.history.cost - self.best_cost
        return costs[-1:] if result.status in ("converged", "separable") else costs[-(len(costs) // 4 + 2) :]

    def gap(self, **changes: Any) -> float:
        """Where J ends in a run with these changes; with batches, where it hovers."""
        gaps = self.gaps(self.rerun(**{"lr": self.result.lr} | changes) if changes else self.result)
        return float(gaps.mean() if self.uses_batches else gaps[-1])

    @property
    def uses_batches(self) -> bool:
        return self.options["solver"] == "sgd" or bool(self.options.get("batch_size"))

    @property
    def stopped_short(self) -> bool:
        return self.result.cost > self.best_cost + SHORT

    def condition_number(self, standardize: bool) -> float:
        A = self.design(standardize)[self.training]
        ridge = np.sqrt(4 * self.options["l2"] * len(A) / self.weights.sum()) * np.eye(A.shape[1])[1:]
        sizes = np.linalg.svd(np.r_[A, ridge], compute_uv=False)
        rank = A.shape[1] if self.options["l2"] else np.linalg.matrix_rank(self.design()[self.training], tol=1e-9)
        return float((sizes[0] / sizes[rank - 1]) ** 2)

    def is_fair(self, code: str) -> bool:
        """Whether a change to what a descent code blames is seen to help."""
        result, gaps, gap, lr = self.result, self.gaps(self.result), self.gap(), self.result.lr or 0
        is_broken, longer = self.options["solver"] in BROKEN_RULES, min(10 * result.steps, 10_000)
        rises = bool((np.diff(result.history.cost) > 1e-12).any()) or result.status == "diverged"
        if code == "wrong_update":
            return is_broken
        if code == "tol_too_loose":
            return self.stopped_short and self.options.get("tol", 0) > SHORT
        if code == "ill_conditioned":
            return self.stopped_short and self.condition_number(self.options["standardize"]) > 20
        if code == "lr_too_high":
            stalled = gaps[-1] > 0.99 * gaps[0]
            return (rises or stalled) and any(self.gap(lr=lr / k) < gaps.max() for k in (3, 10, 100, 1000, 1e5))
        if code == "momentum_too_high":
            return any(
                self.gap(momentum=0.9, lr=rate, steps=max(result.steps, 300)) < self.gap(steps=max(result.steps, 300))
                for rate in (lr, None)
            )
        if code == "noise_floor":
            return rises and (self.gap(batch_size=len(self.case.y)) < 0.85 * gap or self.gap(lr=lr / 4) < gap)
        if code == "lr_too_low":
            steady = {"batch_size": len(self.case.y), "schedule": "constant"}
            return self.stopped_short and (self.gap(lr=3 * lr) < gap or self.gap(**steady, lr=None) < gap / 2)
        longer_gaps = (self.gap(steps=longer, **change) for change in ({}, {"schedule": "constant"}))
        return self.stopped_short and not is_broken and any(after < gap for after in longer_gaps)

    @cached_property
    def robust_design(self) -> Floats:
        """For the linear program: standardizing would squeeze all but an outlier into the last digits."""
        numbers = self.case.frame.select_dtypes("number")
        spreads = (numbers.quantile(0.9) - numbers.quantile(0.1)).where(lambda spread: spread > 0, 1)
        frame = self.case.frame.assign(**(numbers - numbers.median()) / spreads)
        return design(frame, self.options["degree"], False, self.weights)

    def _separates(self, A: Floats) -> bool:
        y = self.case.y[self.training]
        labelings = [(y == own).astype(int) for own in np.unique(y)] if self.options["model"] == "ovr" else [y]
        return any(is_separable(A[self.training], labels) for labels in labelings)

    def separable(self) -> bool:
        return not (self.regression.l2 or self.regression.l1) and self._separates(self.robust_design)

    def collinear(self) -> bool:
        A = self.design()[self.training]
        return not self.options["l2"] and bool(np.linalg.matrix_rank(A, tol=1e-9) < A.shape[1])

    def gain_without(self, rows: list[int]) -> float:
        """How much better the other rows are fitted."""
        rest = self.regression.without(rows)
        if self.options["standardize"]:
            rest = replace(rest, A=design(self.case.frame, self.options["degree"], True, rest.weights))
        before, after = self.regression.point_costs(self.best[0])[0], rest.point_costs(rest.fit()[0])[0]
        return float(np.average(before - after, weights=rest.weights))

    def outlier(self) -> bool | None:
        """Skewed features have far rows of their own, which `blames_rightly` judges."""
        gain = self.gain_without(self.case.far_rows) if self.case.far_rows else 0
        return True if gain > max(0.02, 8 / self.training.sum()) else None

    def underfit(self) -> bool | None:
        """By the cross-validated cost and accuracy of each higher degree, or with the planted product."""
        frame, degree, base = self.case.frame, self.options["degree"], self.regression
        richer = [
            self.design(degree=higher) for higher in range(degree + 1, 7) if comb(frame.shape[1] + higher, higher) <= 28
        ]
        if self.case.bend:
            bent = frame.assign(bend=frame[self.case.bend[0]] * frame[self.case.bend[1]])
            richer.append(design(bent, degree, True, self.weights))
        if not richer:
            return False
        mild = replace(base, l2=base.l2 + base.l1 or 0.1, l1=0)
        costs, right = np.transpose([replace(mild, A=A).cross_validated() for A in [self.design(), *richer]])
        gain, mended = costs[0] - costs.min(), right.max() - right[0]
        if gain > max(0.15, 0.4 * costs[0]) and mended > 0.07 and self.training.all() and not self.case.far_rows:
            return True
        return None if gain > 0.04 or mended > 0.08 else False

    def overfit(self) -> bool | None:
        if self.training.all():
            return False
        y = self.case.y
        costs = -np.log(np.maximum(self.result.predict_proba(self.case.frame)[np.arange(len(y)), y], 1e-300))
        weights = np.ones(len(y)) if self.case.weights is None else self.case.weights
        training, test = (np.average(costs, weights=weights * part) for part in (self.training, ~self.training))
        if test > 2 * training + 0.4 and not self.case.far_rows:
            return True
        return None if test > training + 0.05 else False

    def penalty_too_strong(self) -> bool | None:
        base = self.regression
        if not (base.l2 or base.l1):
            return False
        weaker = [replace(base, l2=base.l2 / k, l1=base.l1 / k) for k in (1, 10, 100, 1e4, 1e7)]
        costs, right = np.transpose([regression.cross_validated() for regression in weaker])
        gain = costs[0] - costs.min()
        if gain > 0.15 and right[costs.argmin()] > right[0] + 0.06 and not self.case.far_rows:
            return True
        return None if gain > 0.025 else False

    def recalls(self, predicted: np.ndarray) -> tuple[Floats, Floats]:
        """Each class's weight, and the share of it that is predicted rightly."""
        totals = np.bincount(self.case.y, self.weights).astype(float)
        return totals, np.bincount(self.case.y, self.weights * (predicted == self.case.y)) / totals

    @cached_property
    def best_predictions(self) -> np.ndarray:
        return np.asarray((self.regression.A @ self.best[0]).argmax(axis=1))

    def imbalanced(self) -> bool | None:
        totals, recalls = self.recalls(self.best_predictions)
        accuracy, shares = totals @ recalls / totals.sum(), totals / totals.max()
        if accuracy > 0.85 and ((shares < 0.2) & (recalls < 0.4)).any():
            return True
        return None if accuracy > 0.75 and ((shares < 0.3) & (recalls < 0.55)).any() else False

    def never_predicted(self) -> bool | None:
        if len(set(self.result.predict(self.case.frame)[self.training])) == self.case.y.max() + 1:
            return False
        return True if self.result.cost < self.best_cost + 1e-6 else None

    def blames_rightly(self, diagnosis: Any) -> bool:
        """Whether the features and rows that a diagnosis names are at fault, and its message names them."""
        terms, A = [self.result.names.index(name) for name in diagnosis.features], self.design()
        if len(terms) <= 6 and not all(name in diagnosis.message for name in diagnosis.features):
            return False
        if diagnosis.code == "outlier":
            named, planted = set(diagnosis.rows), set(self.case.far_rows)
            return named <= planted or (not planted and self.gain_without(list(named)) > 0.003)
        if diagnosis.code == "separable":
            A = A if self.options["degree"] == 1 else self.design(False) / np.abs(self.design(False)).max(axis=0)
            return self._separates(A[:, [0, *terms]])
        A = A[self.training]
        if diagnosis.code == "collinear" and len(A) >= A.shape[1]:
            ranks = [np.linalg.matrix_rank(np.delete(A, term, 1), tol=1e-9) for term in range(1, A.shape[1])]
            return set(terms) == set(np.flatnonzero(ranks == np.linalg.matrix_rank(A, tol=1e-9)) + 1)
        if diagnosis.code == "ill_conditioned":
            return all(self._is_badly_scaled(term) or _unexplained(A, term) < 0.2 for term in terms)
        return True

    def _is_badly_scaled(self, term: int) -> bool:
        values = self.design(self.options["standardize"])[self.training, term]
        return bool(np.sqrt(np.mean(values**2)) > 2 or values.std() < 0.5)


def _unexplained(A: Floats, term: int) -> float:
    """The share of a standardized term's variance that the others leave: 1 / VIF."""
    others = np.delete(A, term, 1)
    return float(np.var(A[:, term] - others @ np.linalg.lstsq(others, A[:, term])[0]))
