"""Thins a long curve to the pixels that there are."""

import numpy as np

from logreg_gui.core.arrays import Floats, Ints


def extremes(values: Floats, edges: Ints) -> Ints:
    """The indices of values that draw like all of them: the first, highest and lowest from each edge to the next.

    None is of a NaN.
    """
    known = np.flatnonzero(~np.isnan(values))
    if len(known) <= 2 * len(edges):
        return known
    if len(known) < len(values):
        return known[extremes(values[known], known.searchsorted(edges))]
    edges = np.unique(np.append(edges.clip(0, len(values) - 1), [0, len(values) - 1]))
    highs, lows = np.maximum.reduceat(values, edges)[:-1], np.minimum.reduceat(values, edges)[:-1]
    firsts, nexts = values[edges[:-1]], values[edges[1:]]
    # A smooth stretch needs only its first value; both extremes are kept where it zigzags.
    zigzags = np.flatnonzero((highs > np.maximum(firsts, nexts)) | (lows < np.minimum(firsts, nexts)))
    stretches = [(start, values[start:end]) for start, end in zip(edges[zigzags], edges[zigzags + 1], strict=True)]
    peaks = [start + place for start, stretch in stretches for place in (stretch.argmax(), stretch.argmin())]
    return np.unique(np.concatenate([edges[[0, -1]], np.delete(edges, zigzags), np.array(peaks, np.intp)]))
