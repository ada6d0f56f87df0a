"""Chooses a basis to suit the points."""

from dataclasses import replace

import numpy as np

from logreg_gui.core.arrays import Floats, Ints, blocks
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.model.terms import Terms


def standardized(X: Floats, terms: Terms, weights: Floats | None = None) -> Basis:
    """Each input, and then each product, gets mean 0 and population standard deviation 1."""
    centre, scale, flat = [], [], []
    for values in terms.input_values(X):
        checkpoint()
        low, high = float(values.min()), float(values.max())
        flat.append(_is_flat(low, high))
        if flat[-1]:
            centre.append(low)
            scale.append(1.0)
        else:
            centre.append(float(np.average(values, weights=weights)))
            offsets = (values - centre[-1]) / (high - low)  # tiny or huge numbers' squares would leave a float's range
            scale.append(float(np.sqrt(np.average(offsets * offsets, weights=weights))) * (high - low))
    basis = Basis(terms, tuple(centre), tuple(scale), constant=_terms_with(flat, terms))
    return with_standardized_terms(basis, X, weights) if terms.products else basis


def with_standardized_terms(basis: Basis, X: Floats, weights: Floats | None = None) -> Basis:
    """Centre and scale each term of a basis."""
    shares = np.full(len(X), 1 / len(X)) if weights is None else weights / weights.sum()
    mean, variance = np.zeros((2, len(basis.terms)))
    for block in blocks(len(X), basis.block_size):
        mean += basis.expand(X[block]) @ shares[block]
    for block in blocks(len(X), basis.block_size):
        variance += np.square(basis.expand(X[block]) - mean[:, None]) @ shares[block]
    deviation = np.sqrt(variance)
    constant = deviation <= 1e-13 * np.abs(mean)
    constant[[0, *basis.constant]] = True
    mean[0], deviation[constant] = 0, 1
    return replace(basis, term_centre=mean, term_scale=deviation, constant=(*np.flatnonzero(constant)[1:].tolist(),))


def robust(X: Floats, terms: Terms) -> Basis:
    """Centred on the median and scaled by the quartiles.

    One far outlier would squeeze all other points into the last digits of a standardized input. Here they
    keep their precision, which Newton's method needs in order to find the true optimum.
    """
    centre, scale, flat = [], [], []
    for values in terms.input_values(X):
        checkpoint()
        sample = np.sort(values[:: len(X) // 500 + 1])
        count = len(sample)
        low, lower, median, upper, high = sample.take((0, count // 4, count // 2, 3 * count // 4, -1)).tolist()
        if count < len(X):
            low, high = float(values.min()), float(values.max())
        flat.append(_is_flat(low, high))
        spread = upper - lower
        if _is_flat(lower, upper) and not flat[-1]:
            distances = np.abs(values - median)
            spread = float(np.median(distances[distances > 0]))
        centre.append(median)
        # The floor keeps the square of the highest term within a float.
        scale.append(1.0 if flat[-1] else max(spread, (high - low) * 10 ** (-140 / (terms.degree or 1))))
    return Basis(terms, tuple(centre), tuple(scale), constant=_terms_with(flat, terms))


def outermost(X: Floats, basis: Basis, count: int) -> Ints:
    """The indices of the points that lie furthest from the basis's centre."""
    distances = np.zeros(len(X))
    for values, centre, scale in zip(basis.terms.input_values(X), basis.centre, basis.scale, strict=True):
        distances += np.square((values - centre) / scale)
    return np.argpartition(distances, -count)[-count:]


def _is_flat(low: float, high: float) -> bool:
    """Whether values differ by no more than rounding, as 0.3 and 0.1 + 0.2 do."""
    return high - low <= 4e-16 * max(abs(low), abs(high)) + 1e-300


def _terms_with(flat: list[bool], terms: Terms) -> tuple[int, ...]:
    """The terms that contain a flat input."""
    if not any(flat):
        return ()
    return tuple(place for inputs, place in terms.places.items() if any(flat[factor] for factor in inputs))
