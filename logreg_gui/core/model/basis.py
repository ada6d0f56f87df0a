"""The terms that θ multiplies, and how θ converts from one scaling of them to another."""

from dataclasses import dataclass
from functools import cache
from math import comb

import numpy as np

from logreg_gui.core.arrays import Floats, blocks

MAX_DEGREE = 6
Pair = tuple[float, float]
_WAYS = np.array([[comb(n, k) for k in range(MAX_DEGREE + 1)] for n in range(MAX_DEGREE + 1)], dtype=float)


@cache
def powers(degree: int) -> tuple[tuple[int, int], ...]:
    """The powers of x₁ and x₂ in each term: 1, x₁, x₂, x₁², x₁x₂, x₂², …"""
    return tuple((total - second, second) for total in range(degree + 1) for second in range(total + 1))


@cache
def term_names(degree: int) -> tuple[str, ...]:
    def factor(name: str, power: int) -> str:
        return "" if power == 0 else name + " ²³⁴⁵⁶"[power - 1].strip()

    return tuple(factor("x₁", first) + factor("x₂", second) or "1" for first, second in powers(degree))


@dataclass(frozen=True, eq=False)
class Basis:
    """u = (x − centre) / scale, then the powers of u, then (term − term_centre) / term_scale.

    `Basis(degree)` is the data's own units. `constant` lists the terms that do not vary over the points.
    """

    degree: int
    centre: Pair = (0.0, 0.0)
    scale: Pair = (1.0, 1.0)
    term_centre: Floats | None = None
    term_scale: Floats | None = None
    constant: tuple[int, ...] = ()

    @property
    def terms(self) -> int:
        return (self.degree + 1) * (self.degree + 2) // 2

    def expand(self, X: Floats, out: Floats | None = None) -> Floats:
        """The terms of each point, as (terms, points)."""
        A = np.empty((self.terms, len(X))) if out is None else out
        A[0] = 1
        for axis in (0, 1):
            row = np.subtract(X[:, axis], self.centre[axis], out=A[1 + axis])
            row /= self.scale[axis]
        for total in range(2, self.degree + 1):
            start = total * (total + 1) // 2
            np.multiply(A[start - total : start], A[1], out=A[start : start + total])
            np.multiply(A[start - 1], A[2], out=A[start + total])
        if self.term_centre is not None and self.term_scale is not None:
            A -= self.term_centre[:, None]
            A /= self.term_scale[:, None]
        return A

    def design(self, X: Floats) -> Floats:
        """`expand` for the training points, where a constant term is exactly 0 so that θ ignores it."""
        A = np.empty((self.terms, len(X)))
        for block in blocks(len(X)):
            self.expand(X[block], A[:, block])
        if self.constant:
            A[list(self.constant)] = 0
        return A


def change_of_basis(source: Basis, target: Basis) -> Floats:
    """M such that θ @ M gives, in `target`, the scores that θ gives in `source`."""
    slope = [target.scale[axis] / source.scale[axis] for axis in (0, 1)]
    shift = [(target.centre[axis] - source.centre[axis]) / source.scale[axis] for axis in (0, 1)]
    if source.degree == 1:
        M = np.array([[1, 0, 0], [shift[0], slope[0], 0], [shift[1], 0, slope[1]]])
    else:
        first, second = np.array(powers(source.degree)).T
        M = _binomials(slope[0], shift[0], source.degree)[first][:, first]
        M *= _binomials(slope[1], shift[1], source.degree)[second][:, second]
    if source.term_centre is not None and source.term_scale is not None:
        M[:, 0] -= source.term_centre
        M /= source.term_scale[:, None]
    if target.term_centre is not None and target.term_scale is not None:
        M[:, 0] += M @ target.term_centre
        M *= target.term_scale
    return M


@np.errstate(all="ignore")
def convert(theta: Floats, source: Basis, target: Basis) -> Floats:
    """The same scores in another basis. θ may be a stack of them."""
    if source is target:
        return theta
    converted: Floats = theta @ change_of_basis(source, target)
    return converted if np.isfinite(converted).all() else np.nan_to_num(converted)


def _binomials(slope: float, shift: float, degree: int) -> Floats:
    """Row n holds the coefficients of (slope·u + shift)ⁿ."""
    span = np.arange(degree + 1)
    table: Floats = _WAYS[: degree + 1, : degree + 1] * slope**span * shift ** np.maximum(span[:, None] - span, 0)
    return table
