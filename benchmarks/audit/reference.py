"""Fits and linear programs written on SciPy and scikit-learn alone, to judge the debugger by."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.optimize import linprog, minimize
from scipy.special import expit, log_softmax
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from logreg_gui.core.arrays import Bools, Floats, Ints


def design(frame: pd.DataFrame, degree: int, standardize: bool, weights: Floats) -> Floats:
    """The intercept, each column's own terms, and the products. Rows of weight 0 do not count in the scaling."""

    def scaled(X: Floats) -> Floats:
        return np.asarray(StandardScaler().fit(X, sample_weight=weights).transform(X) if standardize else X)

    is_number = [pd.api.types.is_numeric_dtype(frame[name]) for name in frame]
    own = [
        frame[[name]] if number else pd.get_dummies(frame[name], drop_first=True)
        for name, number in zip(frame, is_number, strict=True)
    ]
    numbers = scaled(frame.loc[:, is_number].to_numpy(float))
    products = PolynomialFeatures(degree).fit_transform(numbers)[:, 1 + numbers.shape[1] :]
    return np.c_[np.ones(len(frame)), scaled(np.c_[pd.concat(own, axis=1).to_numpy(float), products])]


@dataclass(frozen=True)
class Regression:
    """J on the rows A, where a row of weight 0 takes no part."""

    A: Floats
    y: Ints
    weights: Floats
    model: str
    l2: float
    l1: float

    def without(self, rows: Bools | list[int]) -> "Regression":
        weights = self.weights.copy()
        weights[rows] = 0
        return replace(self, weights=weights)

    def point_costs(self, theta: Floats) -> tuple[Floats, Floats]:
        """Each row's cost, and its h − y. θ has a column for each class."""
        scores, targets = self.A @ theta, np.eye(theta.shape[1])[self.y]
        if self.model == "ovr":
            return (np.logaddexp(0, scores) - targets * scores).sum(axis=1), expit(scores) - targets
        logs = log_softmax(scores, axis=1)
        return -(targets * logs).sum(axis=1), np.exp(logs) - targets

    def fit(self) -> tuple[Floats, float]:
        """θ* and J*, by L-BFGS-B on whitened terms. With L1, θ is the difference of two parts that are not negative."""
        m, terms, classes = self.weights.sum(), self.A.shape[1], self.y.max() + 1
        penalised, shares = (np.arange(terms) > 0)[:, None], self.weights / m
        has_row = np.arange(classes) != {"binary": 0, "reference": classes - 1}.get(self.model, -1)
        rows = np.r_[self.A * np.sqrt(shares)[:, None], np.sqrt(4 * self.l2 / m) * np.eye(terms)[1:]]
        lengths = np.linalg.norm(rows, axis=0) + 1e-300
        basis = np.diag(np.where(lengths > 1e-100, 1 / lengths, 0))
        if not self.l1:
            _, sizes, axes = np.linalg.svd(rows @ basis, full_matrices=False)
            basis = basis @ (axes[sizes > 1e-11].T / sizes[sizes > 1e-11])
        signs = np.array([1, -1] if self.l1 else [1])[:, None, None]
        prices = self.l1 / m * penalised * basis.diagonal()[:, None] if self.l1 else 0

        def theta_of(flat: Floats) -> Floats:
            return np.asarray(basis @ (flat.reshape(len(signs), -1, classes) * signs).sum(axis=0) * has_row)

        def objective(flat: Floats) -> tuple[float, Floats]:
            theta = theta_of(flat)
            costs, errors = self.point_costs(theta)
            slope = basis.T @ (self.A.T @ (errors * shares[:, None]) + self.l2 / m * penalised * theta) * has_row
            lasso = np.sum(prices * flat.reshape(len(signs), -1, classes))
            cost = costs @ shares + self.l2 / (2 * m) * np.sum(penalised * theta**2) + lasso
            return cost, (slope * signs + prices).ravel()

        start = np.zeros(len(signs) * basis.shape[1] * classes)
        bounds, limits = [(0, None)] * len(start) if self.l1 else None, {"ftol": 1e-12, "gtol": 1e-7, "maxiter": 500}
        best = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds, options=limits)
        return theta_of(best.x), float(best.fun)

    def cross_validated(self) -> tuple[float, float]:
        """The mean cost and accuracy over five folds."""
        used, costs, right = np.flatnonzero(self.weights), np.zeros(len(self.y)), np.zeros(len(self.y))
        for _, fold in StratifiedKFold(5, shuffle=True, random_state=0).split(used, self.y[used]):
            theta, out = self.without(used[fold]).fit()[0], used[fold]
            costs[out], right[out] = self.point_costs(theta)[0][out], (self.A[out] @ theta).argmax(1) == self.y[out]
        return float(np.average(costs, weights=self.weights)), float(np.average(right, weights=self.weights))


def is_separable(A: Floats, y: Ints) -> bool:
    """Whether some θ puts no point behind a rival class, and at least one ahead."""
    A, classes = A / np.abs(A).max(axis=1, keepdims=True), np.eye(y.max() + 1)
    leads = np.array([np.kron(classes[own] - rival, x) for x, own in zip(A, y, strict=True) for rival in classes])
    leads = leads[leads.any(axis=1), A.shape[1] :]
    best = linprog(-leads.sum(axis=0), A_ub=-leads, b_ub=np.zeros(len(leads)), bounds=(-1, 1))
    return bool(best.status == 0 and -best.fun > 1e-4)  # less is the solver's own rounding, summed over the leads
