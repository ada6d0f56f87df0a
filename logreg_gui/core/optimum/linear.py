"""Solves Hs = g for a Hessian that may be singular, whatever the scale of each term."""

from math import inf, sqrt

import numpy as np

from logreg_gui.core.arrays import Floats

# H⁺g, the rank of H, and its inflation: about how much it magnifies rounding once each term is scaled to 1.
Solution = tuple[Floats, int, float]

_TINY = 1e-290


def solve(hessian: Floats, g: Floats) -> Solution:
    if len(g) == 3 and (solution := _by_elimination(hessian, g)):
        return solution
    diagonal = hessian.diagonal()
    scale = (diagonal if min(diagonal.tolist()) > _TINY else np.where(diagonal > _TINY, diagonal, 1)) ** -0.5
    scaled = hessian * scale * scale[:, None]
    step, rank, inflation = _by_inverse(scaled, g * scale) or _by_eigenvectors(scaled, g * scale)
    return step * scale, rank, inflation


def _by_elimination(hessian: Floats, g: Floats) -> Solution | None:
    """Three unknowns, the commonest case, for which calling LAPACK takes far longer than the arithmetic."""
    (a, b, c), (_, d, e), (_, _, f) = hessian.tolist()
    u, v, w = g.tolist()
    if not (a > _TINY and (second := d - b / a * b) > 1e-4 * d + _TINY):
        return None
    mixed = e - b / a * c
    if not (third := f - c / a * c - mixed / second * mixed) > 1e-4 * f + _TINY:
        return None
    v -= b / a * u
    z = (w - c / a * u - mixed / second * v) / third
    y = (v - mixed * z) / second
    return np.array([(u - b * y - c * z) / a, y, z]), 3, d / second * (f / third)


def _by_inverse(scaled: Floats, g: Floats) -> Solution | None:
    try:
        inverse = np.linalg.inv(scaled)
    except np.linalg.LinAlgError:
        return None
    # All of it is looked at: what passes for the inverse of a singular matrix can have an innocent diagonal.
    entries = inverse.ravel()
    inflation = sqrt(entries.dot(entries))
    return (inverse.dot(g), len(g), inflation) if inflation < 1e11 else None


def _by_eigenvectors(scaled: Floats, g: Floats) -> Solution:
    curvatures, axes = np.linalg.eigh(np.nan_to_num(scaled))
    slopes = g @ axes
    floor = 1e-15 * len(g)
    curved = curvatures > floor
    # A flat direction is left alone only if it is also level; else J can still fall along it.
    slopes[~curved & (np.abs(slopes) < 1e-12)] = 0
    step = axes @ (slopes / np.maximum(curvatures, floor))
    step[(scaled.diagonal() == 0) & (g == 0)] = 0  # a constant term stays at exactly 0
    return step, int(curved.sum()), inf
