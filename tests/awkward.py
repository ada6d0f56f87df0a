"""Seeded tables of any width on the edge of separation, and a linear program's word on them."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog


def awkward_table(seed, most_rows=120, most_columns=12):
    """Small whole numbers or normal values, with ties, rare levels and repeated columns; and labels from 0."""
    rng = np.random.default_rng(seed)
    classes, width = int(rng.choice([2, 2, 3, 5])), int(rng.integers(1, most_columns + 1))
    count = int(rng.integers(classes + 2, most_rows))
    kinds = [
        lambda: rng.normal(size=count),
        lambda: rng.integers(0, 4, count),
        lambda: rng.random(count) < 0.5,
        lambda: rng.random(count) < rng.choice([3, 6 * classes]) / count,
    ]
    X = np.column_stack([kinds[kind]() for kind in rng.choice(4, width, p=rng.dirichlet([2, 1, 1, 0.5]))]).astype(float)
    if width > 2 and rng.random() < 0.2:
        X[:, 0] = X[:, 1] - 2 * X[:, 2]
    scores = (X - X.mean(axis=0)) @ rng.normal(size=(width, classes)) * rng.choice([0, 0.5, 2, 6]) / width**0.5
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    y[:classes] = range(classes)
    return X, y


def margin_matrix(X, y):
    """How each point's margin over each rival class depends on a flattened θ with a row for every class."""
    A, unit = np.column_stack([np.ones(len(X)), X]), np.eye(y.max() + 1)
    point, rival = np.nonzero(unit[y] == 0)
    return ((unit[y[point]] - unit[rival])[:, :, None] * A[point, None]).reshape(len(point), -1)


def is_separable(model, X, y):
    """Whether some θ raises a margin and lowers none."""
    if model == "ovr":
        return any(is_separable("binary", X, (y == label).astype(int)) for label in set(y))
    margins = margin_matrix(X, y)
    found = linprog(-margins.sum(axis=0), sparse.csr_array(-margins), np.zeros(len(margins)), bounds=(-1, 1))
    return -found.fun > 1e-5


def wide_table(count, width, classes=2, seed=0):
    """Correlated normal features, with classes that overlap."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(count, width))
    X[:, 1:] += 0.8 * X[:, :-1]
    scores = X @ rng.normal(size=(width, classes)) / width**0.5
    return X, (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
