"""Points that lie in one place, and how large they are drawn so that each of them counts."""

import numpy as np

from logreg_gui.core.arrays import Floats, Ints

_LARGEST, _SMALLEST = 3.8, 0.85  # widths, beside that of a single point
_MOST_GROUPS, _LEAST_IN_GROUP = 100, 5


def heap_up(places: Ints, kinds: Ints, weights: Floats | None) -> tuple[Ints, Floats]:
    """Points with the same number in `places` make a heap. Gives one point of each, and its weight of each kind."""
    if places.max() < 4 * len(places):  # counting is quicker than sorting
        heap = (np.cumsum(np.bincount(places) > 0) - 1)[places]
    else:
        heap = np.unique(places, return_inverse=True)[1]
    count, width = int(heap.max()) + 1, int(kinds.max()) + 1
    members = np.empty(count, np.intp)
    members[heap] = np.arange(len(heap))
    return members, np.bincount(heap * width + kinds, weights, count * width).reshape(count, width).astype(float)


def widths(totals: Floats) -> Floats:
    """A marker's area follows its weight, within what can be seen."""
    heaviest = float(totals.max(initial=1e-300))
    return np.maximum(np.sqrt(totals / max(min(heaviest, 1), heaviest / _LARGEST**2)), _SMALLEST)


def nested(totals: Floats, areas: Floats) -> tuple[Ints, Ints, Floats]:
    """For each marker of the heaps: its heap, its kind and its width. `areas` are the kinds' at equal width.

    The heaviest kind is the outermost, and each lighter one lies within it, so what shows of each is its share.
    """
    order = np.argsort(totals, axis=1, kind="stable")
    inside = np.take_along_axis(totals, order, axis=1).cumsum(axis=1)
    heaps, ranks = np.nonzero(inside)
    whole = inside[:, -1]
    kinds, shares = order[heaps, ranks], inside[heaps, ranks] / whole[heaps]
    return heaps, kinds, widths(whole)[heaps] * np.sqrt(shares * areas[order[heaps, -1]] / areas[kinds])


def stack_heights(x: Floats, kinds: Ints) -> Ints:
    """For each point, how many earlier ones of its kind have the same x."""
    order = np.lexsort((x, kinds))
    is_first = np.append(True, (np.diff(x[order]) != 0) | (np.diff(kinds[order]) != 0))[: len(x)]
    places, heights = np.arange(len(x)), np.empty(len(x), np.intp)
    heights[order] = places - np.maximum.accumulate(np.where(is_first, places, 0))
    return heights


def observed_shares(x: Floats, y: Ints, weights: Floats | None) -> tuple[Floats, Floats]:
    """The values of x, and the share of the class 1 at each. Both are empty unless the points come in a few groups."""
    if len(np.unique(x[:: len(x) // 2000 + 1])) <= _MOST_GROUPS:
        values = np.unique(x)
        groups = np.searchsorted(values, x)
        totals = np.bincount(groups, weights)
        if len(values) <= _MOST_GROUPS and np.median(totals) >= _LEAST_IN_GROUP:
            return values, np.bincount(groups, y if weights is None else y * weights) / totals
    return np.zeros(0), np.zeros(0)
