"""Mixtures of a polynomial's terms in which a penalty on its coefficients in the data's units survives rounding.

Written in seconds, (t − t₀)⁶ has coefficients from 1 to 10⁴⁵, and so the penalty's curvature over such terms is all
rounding but for its largest part. Gaussian elimination gives each of its parts a term of its own.
"""

from typing import NamedTuple

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.interrupt import checkpoint

_CANCELLED = 1e-9


class Reduction(NamedTuple):
    """The new terms are `mixing @ old`, and the old ones `unmixing @ new`. `in_data_units` has a row for each."""

    mixing: Floats
    unmixing: Floats
    in_data_units: Floats


@np.errstate(all="ignore")
def reduce_terms(in_data_units: Floats) -> Reduction:
    """The largest coefficient left is the pivot, so no multiplier is above 1 and the terms stay unlike each other.

    The matrix holds binomial coefficients, with its rows and columns scaled. So two entries either cancel exactly or
    differ plainly, and what is left of the first kind is set to the 0 that it should be.
    """
    count = len(in_data_units)
    mixing, unmixing, reduced = np.eye(count), np.eye(count), in_data_units.copy()
    sizes = np.abs(reduced[:, 1:]).max(axis=1)  # the intercept has no penalty
    for _ in range(count - 1):
        checkpoint()
        pivot = int(sizes.argmax())
        if not sizes[pivot] > 0:
            break
        column = 1 + np.abs(reduced[pivot, 1:]).argmax()
        sizes[pivot] = 0
        rows = np.flatnonzero((sizes > 0) & (reduced[:, column] != 0))
        unmixing[rows, pivot] = multipliers = reduced[rows, column] / reduced[pivot, column]
        mixing[rows] -= np.outer(multipliers, mixing[pivot])
        left = reduced[rows] - np.outer(multipliers, reduced[pivot])
        left[np.abs(left) < _CANCELLED * np.abs(reduced[rows])] = 0
        reduced[rows], sizes[rows] = left, np.abs(left[:, 1:]).max(axis=1)
    return Reduction(mixing, unmixing, reduced)
