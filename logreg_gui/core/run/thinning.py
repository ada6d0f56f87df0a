"""Which steps stand for a long run: every early one, where J falls, and then ever fewer.

A step ranks by its significant bits, so 1,024 outranks 1,536, which outranks 1,537. Each coarser choice is therefore
part of every finer one, and stays the same as the run grows: what was worked out for a step can be kept.
"""

from functools import cache

import numpy as np

from logreg_gui.core.arrays import Ints


def ladder(last: int, density: int) -> Ints:
    """Steps from 0 to `last`, both included, with `density` of them (a power of two) to each doubling."""
    rungs = _rungs(density)
    return np.append(rungs[: rungs.searchsorted(last)], last)


def thinned(steps: Ints, most: int, *, newest: int = 1, pairs: bool = False) -> Ints:
    """The positions of at most `most` of the rising `steps`, with the first and the `newest` few among them.

    With `pairs` a step brings the next one along, so that a zigzag still shows.
    """
    if len(steps) <= most:
        return np.arange(len(steps))
    rank = _significant_bits(steps)
    if pairs:
        rank = np.minimum(rank, _significant_bits(np.maximum(steps - 1, 0)))
    rank[0] = rank[-newest:] = 0
    return np.sort(np.argsort(rank, kind="stable")[:most])


@cache
def _rungs(density: int) -> Ints:
    doublings = np.arange(density, 2 * density) << np.arange(32)[:, None]
    return np.concatenate([np.arange(density), doublings.ravel()])


def _significant_bits(steps: Ints) -> Ints:
    """One more than the bits from a step's highest 1 to its lowest, which leaves rank 0 for those that must stay."""
    odd = steps // np.maximum(steps & -steps, 1)
    bits: Ints = np.frexp(odd)[1].astype(np.uint8) + 1
    return bits
