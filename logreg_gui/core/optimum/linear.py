"""Solves Hs = g for a Hessian that may be singular, whatever the scale of each term."""

from contextlib import suppress
from math import inf, sqrt
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, blocks

_TINY = 1e-290
_PANEL = 64  # rows factorised at a time, so that the work can be cancelled
_SOUND = 1e11  # the most inflation at which an inverse is trusted
_LEVEL = 1e-12  # a slope below this is rounding


class Inverse:
    """H⁺. `inflation` is about how much H magnifies rounding once each term is scaled to 1; infinite if singular."""

    def __init__(self, hessian: Floats) -> None:
        self._whole = self._if_easy(hessian) if len(hessian) <= _PANEL // 2 else None
        if self._whole is None:
            diagonal = hessian.diagonal()
            self._scale = np.where(diagonal > _TINY, diagonal, 1) ** -0.5
            self._floor = 1e-15 * len(diagonal)
            self._flat: list[int] = []  # the rows of the root along which H has no curvature
            scaled = hessian * self._scale
            scaled *= self._scale[:, None]
            self._root = self._factorise(scaled)
            self.inflation = inf if self._flat else float(np.vdot(self._root, self._root))

    def _if_easy(self, hessian: Floats) -> Floats | None:
        """The plain inverse of a small matrix, unless it needs care."""
        try:
            inverse: Any = _inverse_of_three(hessian) if len(hessian) == 3 else np.linalg.inv(hessian)
        except np.linalg.LinAlgError:
            return None
        # All of it is looked at: what passes for the inverse of a singular matrix can have an innocent diagonal.
        entries = inverse.ravel()
        self.inflation = sqrt(entries.dot(entries)) * max(hessian.diagonal().tolist())
        return inverse if 0 < self.inflation < 1e5 else None

    def _factorise(self, W: Floats) -> Floats:
        """Overwrite H with the inverse W of its Cholesky factor, so that H⁺ = WᵀW."""
        for rows in blocks(len(W), _PANEL):
            done = slice(rows.start)
            factor = W[rows, done] @ W[done, done].T
            W[rows, rows] = self._inverse_root(W[rows, rows] - factor @ factor.T, rows.start)
            W[rows, done] = -(W[rows, rows] @ factor) @ W[done, done]
            W[rows, rows.stop :] = 0
        return W

    def _inverse_root(self, block: Floats, first: int) -> Floats:
        with suppress(np.linalg.LinAlgError):
            root = np.linalg.inv(np.linalg.cholesky(block))
            if np.vdot(root, root) < _SOUND:
                return np.asarray(root)
        curvatures, axes = np.linalg.eigh(np.nan_to_num(block))
        self._flat += (first + np.flatnonzero(curvatures <= self._floor)).tolist()
        return np.asarray(axes.T / np.sqrt(np.maximum(curvatures, self._floor))[:, None])

    def times(self, g: Floats) -> Floats:
        """H⁺g, for a vector or for each row of a matrix."""
        if self._whole is not None:
            return np.asarray(g.dot(self._whole))
        slopes: Floats = (g * self._scale).dot(self._root.T)
        if self._flat:
            # A flat direction is left alone only if it is also level; else J can still fall along it.
            flat = slopes[..., self._flat]
            slopes[..., self._flat] = np.where(np.abs(flat) * sqrt(self._floor) < _LEVEL, 0, flat)
        return np.asarray(slopes.dot(self._root) * self._scale)


def _inverse_of_three(hessian: Floats) -> Floats:
    """By cofactors. In this commonest case, calling LAPACK takes far longer than the arithmetic."""
    (a, b, c), (_, d, e), (_, _, f) = hessian.tolist()
    first, second, third = d * f - e * e, c * e - b * f, b * e - c * d
    determinant = a * first + b * second + c * third
    if not determinant > 1e-8 * a * d * f:
        raise np.linalg.LinAlgError
    middle = b * c - a * e
    cofactors = [[first, second, third], [second, a * f - c * c, middle], [third, middle, a * d - b * b]]
    return np.asarray(np.array(cofactors) / determinant)
