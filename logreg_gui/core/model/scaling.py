"""Chooses a basis to suit the points."""

from dataclasses import replace

import numpy as np

from logreg_gui.core.arrays import Floats, Ints, blocks
from logreg_gui.core.model.basis import Basis, powers


def standardised(X: Floats, degree: int) -> Basis:
    """Each column, and then each term, gets mean 0 and population standard deviation 1."""
    centre, scale, flat = [], [], []
    for column in X.T:
        low, high = float(column.min()), float(column.max())
        flat.append(_is_flat(low, high))
        centre.append(low if flat[-1] else float(column.mean()))
        scale.append(1.0 if flat[-1] else _deviation(column, centre[-1], high - low))
    basis = Basis(degree, (centre[0], centre[1]), (scale[0], scale[1]), constant=_terms_of(flat, degree))
    return basis if degree == 1 else with_standard_terms(basis, X)


def with_standard_terms(basis: Basis, X: Floats) -> Basis:
    """Centre and scale each term of a basis."""
    mean = sum((basis.expand(X[block]).sum(axis=1) for block in blocks(len(X))), np.zeros(basis.terms)) / len(X)
    squares = np.zeros(basis.terms)
    for block in blocks(len(X)):
        offsets = basis.expand(X[block]) - mean[:, None]
        squares += np.einsum("ij,ij->i", offsets, offsets) / len(X)
    deviation = np.sqrt(squares)
    constant = deviation <= 1e-13 * np.abs(mean)
    constant[list(basis.constant)] = True
    mean[0], deviation[constant] = 0, 1
    return replace(basis, term_centre=mean, term_scale=deviation, constant=(*np.flatnonzero(constant)[1:].tolist(),))


def robust(X: Floats, degree: int) -> Basis:
    """Centred on the median and scaled by the quartiles.

    One far outlier would squeeze all other points into the last digits of a standardised column. Here they
    keep their precision, which Newton's method needs in order to find the true optimum.
    """
    sample = X.T[:, :: len(X) // 500 + 1].copy()
    sample.sort()
    count = sample.shape[1]
    quartiles = sample.take((0, count // 4, count // 2, 3 * count // 4, -1), 1).tolist()
    centre, scale, flat = [], [], []
    for axis, (low, lower, median, upper, high) in enumerate(quartiles):
        if count < len(X):
            low, high = float(X[:, axis].min()), float(X[:, axis].max())
        flat.append(_is_flat(low, high))
        spread = upper - lower
        if _is_flat(lower, upper) and not flat[-1]:
            distances = np.abs(X[:, axis] - median)
            spread = float(np.median(distances[distances > 0]))
        centre.append(median)
        # The floor keeps the square of the highest term within a float.
        scale.append(1.0 if flat[-1] else max(spread, (high - low) * 10 ** (-140 / degree)))
    return Basis(degree, (centre[0], centre[1]), (scale[0], scale[1]), constant=_terms_of(flat, degree))


def outermost(X: Floats, basis: Basis, count: int) -> Ints:
    """The indices of the points that lie furthest from the basis's centre."""
    distances = sum(np.square((X[:, axis] - basis.centre[axis]) / basis.scale[axis]) for axis in (0, 1))
    return np.argpartition(distances, -count)[-count:]


def _is_flat(low: float, high: float) -> bool:
    """Whether values differ by no more than rounding, as 0.3 and 0.1 + 0.2 do."""
    return high - low <= 4e-16 * max(abs(low), abs(high)) + 1e-300


def _deviation(column: Floats, mean: float, span: float) -> float:
    offsets = (column - mean) / span  # squares of very small or large numbers would leave a float's range
    return float(np.sqrt(np.einsum("i,i", offsets, offsets) / len(column))) * span


def _terms_of(flat: list[bool], degree: int) -> tuple[int, ...]:
    """The terms that contain a flat column."""
    if not any(flat):
        return ()
    return tuple(index for index, (a, b) in enumerate(powers(degree)) if (a and flat[0]) or (b and flat[1]))
