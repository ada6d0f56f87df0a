"""Σ w·xxᵀ, which every Hessian is made of, without computing any sum twice.

Where the terms are plain powers, x₁·x₁x₂ and x₁²·x₂ are the same sum. Four terms times all the others then
reach every entry, so at degree 6 a seventh of the products is enough.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.model.basis import powers


@dataclass(frozen=True, eq=False)
class Moments:
    """Entry (a, b) of Σ w·xxᵀ is entry (`row[a, b]`, `column[a, b]`) of `weighted(A, w) @ A.T`."""

    few: Ints | None  # the terms that are weighted; None for all
    row: Ints
    column: Ints

    @property
    def rows(self) -> int:
        return len(self.row if self.few is None else self.few)

    def weighted(self, A: Floats, weights: Floats | float) -> Floats:
        return (A if self.few is None else A[self.few]) * weights

    def spread(self, sums: Floats) -> Floats:
        """The whole matrix, or a stack of them."""
        return sums if self.few is None else sums[..., self.row, self.column]


@cache
def moments_of_any(terms: int) -> Moments:
    row, column = np.indices((terms, terms))
    return Moments(None, row, column)


@cache
def moments_of_powers(degree: int) -> Moments:
    terms = powers(degree)
    if degree == 1:
        return moments_of_any(len(terms))
    mixed = min(degree // 2, 2)
    few = [(0, 0), (degree, 0), (0, degree), (mixed, mixed)]
    place = {(a + c, b + d): (i, j) for i, (a, b) in enumerate(few) for j, (c, d) in enumerate(terms)}
    row, column = np.array([[place[a + c, b + d] for c, d in terms] for a, b in terms]).T
    return Moments(np.array([terms.index(term) for term in few]), row, column)
