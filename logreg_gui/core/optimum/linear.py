"""Solves Hs = g for a Hessian that may be singular, whatever the scale of each term."""

from contextlib import suppress
from math import inf, sqrt
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Bools, Floats, blocks

_TINY = 1e-290
_PANEL = 64  # rows factorised at a time, so that the work can be cancelled
_SOUND = 1e11  # the most inflation at which an inverse is trusted
_LEVEL = 1e-12  # a slope below this is rounding


class Inverse:
    """H⁺. `inflation` is about how much H magnifies rounding once each term is scaled to 1; infinite if singular.

    `added` goes on H's diagonal, which saves a copy of a large H.
    """

    inflation: float

    def __init__(self, hessian: Floats, added: Floats | None = None) -> None:
        if added is not None and len(hessian) <= _PANEL // 2:
            hessian, added = hessian + np.diag(added), None
        self._whole = self._of_three(hessian) if len(hessian) == 3 else self._if_easy(hessian)
        if self._whole is None:
            self._factorise(hessian, np.zeros(len(hessian)) if added is None else added)

    def _of_three(self, hessian: Floats) -> Floats | None:
        """By cofactors. In this commonest case, calling LAPACK takes far longer than the arithmetic."""
        (a, b, c), (_, d, e), (_, _, f) = hessian.tolist()
        first, second, third = d * f - e * e, c * e - b * f, b * e - c * d
        determinant = a * first + b * second + c * third
        if not _TINY < 1e-5 * a * d * f < determinant < inf:
            return None
        self.inflation, share = a * d * f / determinant, 1 / determinant
        first, second, third, middle = first * share, second * share, third * share, (b * c - a * e) * share
        last_two = [second, (a * f - c * c) * share, middle], [third, middle, (a * d - b * b) * share]
        return np.array([[first, second, third], *last_two])

    def _if_easy(self, hessian: Floats) -> Floats | None:
        """The plain inverse of a small matrix, unless it needs care."""
        if len(hessian) > _PANEL // 2:
            return None
        try:
            inverse: Any = np.linalg.inv(hessian)
        except np.linalg.LinAlgError:
            return None
        # All of it is looked at: what passes for the inverse of a singular matrix can have an innocent diagonal.
        entries = inverse.ravel()
        self.inflation = sqrt(entries.dot(entries)) * max(hessian.diagonal().tolist())
        return inverse if 0 < self.inflation < 1e5 else None

    def _factorise(self, hessian: Floats, added: Floats) -> None:
        """Cholesky's H = LLᵀ, a panel of rows at a time. Each diagonal block of L is kept as its inverse."""
        diagonal = hessian.diagonal() + added
        scale = self._scale = np.where(diagonal > _TINY, diagonal, 1) ** -0.5
        self._floor = 1e-15 * len(diagonal)
        self._panels: list[tuple[slice, Floats, Floats, Bools | None]] = []
        for rows in blocks(len(hessian), _PANEL):
            panel = hessian[rows, : rows.stop] * scale[: rows.stop]
            panel *= scale[rows, None]
            for earlier, before, root, _ in self._panels:
                panel[:, earlier] = (panel[:, earlier] - panel[:, : earlier.start] @ before.T) @ root.T
            left, block = panel[:, : rows.start], panel[:, rows]
            root, flat = self._inverse_root(block + np.diag(added[rows] * scale[rows] ** 2) - left @ left.T)
            block[...] = root
            self._panels.append((rows, left, block, flat))
        if any(flat is not None for *_, flat in self._panels):
            self.inflation = inf
        elif len(self._panels) == 1:
            self.inflation = float(np.vdot(root, root))
        else:  # the trace of the inverse, as a few scrambled vectors see it
            probes = self._forward(np.sin(np.arange(6 * len(scale)) ** 2.0).reshape(6, -1))
            self.inflation = float(np.vdot(probes, probes)) / 3

    def _inverse_root(self, block: Floats) -> tuple[Floats, Bools | None]:
        """W with WᵀW = block⁺, and any rows of it along which there is no curvature."""
        with suppress(np.linalg.LinAlgError):
            root = np.linalg.inv(np.linalg.cholesky(block))
            if np.vdot(root, root) < _SOUND:
                return np.asarray(root), None
        curvatures, axes = np.linalg.eigh(np.nan_to_num(block))
        flat = curvatures <= self._floor
        return np.asarray(axes.T / np.sqrt(np.maximum(curvatures, self._floor))[:, None]), flat if flat.any() else None

    def _forward(self, g: Floats) -> Floats:
        """Overwrite g with L⁻¹g."""
        for rows, left, root, flat in self._panels:
            slopes = (g[..., rows] - g[..., : rows.start] @ left.T) @ root.T
            if flat is not None:
                # A flat direction is left alone only if it is also level; else J can still fall along it.
                slopes[flat & (np.abs(slopes) * sqrt(self._floor) < _LEVEL)] = 0
            g[..., rows] = slopes
        return g

    def times(self, g: Floats) -> Floats:
        """H⁺g, for a vector or for each row of a matrix."""
        if self._whole is not None:
            step: Floats = g.dot(self._whole)
            return step
        step = self._forward(g * self._scale)
        for rows, left, root, _ in reversed(self._panels):
            step[..., rows] = step[..., rows] @ root
            step[..., : rows.start] -= step[..., rows] @ left
        return step * self._scale
