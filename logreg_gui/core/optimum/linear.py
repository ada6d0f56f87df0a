"""Solves Hs = g for a Hessian that may be singular, whatever the scale of each term."""

from math import inf

import numpy as np

from logreg_gui.core.arrays import Floats, blocks

_TINY = 1e-290
_PANEL = 64  # rows factorised at a time, so that the work can be cancelled
_LEVEL = 1e-12  # a slope below this is rounding


class Inverse:
    """H⁺ as WᵀW, where W is the inverse of H's Cholesky factor.

    `inflation` is about how much H magnifies rounding once each term is scaled to 1. It is infinite if H is singular.
    """

    def __init__(self, hessian: Floats) -> None:
        diagonal = hessian.diagonal()
        scale = (diagonal if min(diagonal.tolist()) > _TINY else np.where(diagonal > _TINY, diagonal, 1)) ** -0.5
        self._floor = 1e-15 * len(scale)
        self._flat: list[int] = []  # the rows of W along which H has no curvature
        W = hessian * scale
        W *= scale[:, None]
        for rows in blocks(len(W), _PANEL):
            self._factorise(W, rows)
        self.inflation = inf if self._flat else float(np.vdot(W, W))
        W *= scale
        self._W = W

    def _factorise(self, W: Floats, rows: slice) -> None:
        """Turn these rows of the scaled H into those of W, given that the rows above have been."""
        done = slice(rows.start)
        if rows.start:
            factor = W[rows, done] @ W[done, done].T
            W[rows, rows] = self._inverse_root(W[rows, rows] - factor @ factor.T, rows.start)
            W[rows, done] = -(W[rows, rows] @ factor) @ W[done, done]
        else:
            W[rows, rows] = self._inverse_root(W[rows, rows], 0)
        W[rows, rows.stop :] = 0

    def _inverse_root(self, block: Floats, first: int) -> Floats:
        try:
            root: Floats = np.linalg.inv(np.linalg.cholesky(block)).astype(float, copy=False)
            if np.vdot(root, root) < 1e11:
                return root
        except np.linalg.LinAlgError:
            pass
        curvatures, axes = np.linalg.eigh(np.nan_to_num(block))
        self._flat += (first + np.flatnonzero(curvatures <= self._floor)).tolist()
        return np.asarray(axes.T / np.sqrt(np.maximum(curvatures, self._floor))[:, None])

    def times(self, g: Floats) -> Floats:
        """H⁺g, for a vector or for each row of a matrix."""
        slopes: Floats = g.dot(self._W.T)
        if self._flat:
            # A flat direction is left alone only if it is also level; else J can still fall along it.
            flat = slopes[..., self._flat]
            slopes[..., self._flat] = np.where(np.abs(flat) * self._floor**0.5 < _LEVEL, 0, flat)
        return np.asarray(slopes.dot(self._W))
