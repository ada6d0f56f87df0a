"""The design matrix A: every term of every training point, with a column for each point."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

import numpy as np

from logreg_gui.core.arrays import BLOCK, Floats, Ints, blocks, rows_of, scratch
from logreg_gui.core.lazy import lazy
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.threads import shared_out

_SMALL = 1 << 19  # numbers; storing so few costs nothing
_LONGEST_BLOCK = 25_600
_LARGE = 1_000_000  # numbers; from here on, the matrices of a search have to fit beside them
_SCRATCH = 700_000  # numbers that the blocks of two threads take
_LARGEST_SHIFT = 30  # in units of a feature's spread; centring after a product loses this factor of its precision


@dataclass(frozen=True, eq=False)
class ScaledFeatures:
    """Terms that are slope·x + shift. Products with them can be taken on the features as they lie in memory."""

    features: Floats  # (features, points)
    slope: Floats
    shift: Floats

    def unscaled(self, theta: Floats) -> Floats:
        """The θ that gives the same scores from the features."""
        return np.column_stack([theta[:, 0] + theta[:, 1:] @ self.shift, theta[:, 1:] * self.slope])

    def scaled(self, gradient: Floats) -> Floats:
        """A gradient with respect to `unscaled` θ, as one with respect to θ."""
        gradient[:, 1:] = gradient[:, 1:] * self.slope + gradient[:, :1] * self.shift
        return gradient


@dataclass(frozen=True, eq=False)
class Design:
    """A is stored only where memory allows. Otherwise each block is worked out again when it is read.

    `columns` gives the terms of some points, in an array that is only to be read, and only until the next call.
    """

    terms: int
    count: int
    columns: Callable[[slice | Ints], Floats]
    constant: tuple[int, ...] = ()  # terms that are 0 throughout
    shortcut: ScaledFeatures | None = None
    has_products: bool = False
    spare: float = inf  # how many numbers may be kept beside it
    longest_block: int = _LONGEST_BLOCK

    @classmethod
    def stored(cls, A: Floats, constant: tuple[int, ...] = ()) -> "Design":
        return cls(len(A), A.shape[1], lambda chosen: A[:, chosen], constant)

    @classmethod
    def of(cls, basis: Basis, X: Floats, may_store: bool = True) -> "Design":
        """Together with X, the design takes less than 1.5 times the size of A."""
        terms, has_products = len(basis.terms), bool(basis.terms.products)
        size = terms * len(X)
        is_small = size <= (_SMALL if terms <= 16 or has_products else _SMALL // 4)
        is_stored = is_small or (may_store and X.shape[1] + 3 < 0.4 * terms)
        spare = inf if size < _LARGE else (0.45 if is_stored else 1.45) * size - X.size - _SCRATCH
        if is_stored:
            A = basis.design(X)
            return cls(terms, len(X), lambda chosen: A[:, chosen], basis.constant, None, has_products, spare)

        def columns(chosen: slice | Ints) -> Floats:
            rows = X[chosen] if isinstance(chosen, slice) else rows_of(X, chosen)
            return basis.design(rows, scratch("terms", (terms, len(rows))))

        longest = min(_LONGEST_BLOCK, max(256, len(X) // 16))  # a block's terms stay a small part of the whole
        return cls(terms, len(X), columns, basis.constant, _scaled_features(basis, X), has_products, spare, longest)

    @property
    def block_size(self) -> int:
        """How many points' terms fit the cache together."""
        return min(self.longest_block, max(512, 16 * BLOCK // self.terms))

    @property
    def room(self) -> float:
        """How many numbers may still be kept beside it and its samples."""
        return self.spare - self.terms * sum(self._samples)

    def sample(self, size: int) -> "Sample":
        """About `size` of the points, evenly spread and always the same."""
        if size not in self._samples:
            run = 1 if size < 2000 else min(size // 500, 32)  # neighbours are read from memory together
            places, stretch = np.arange(size // run), self.count // (size // run)
            # Multiples of the golden ratio fall in no rhythm that a table's rows could share.
            offsets = (places * 2654435769 & 0xFFFFFFFF) * (stretch - run + 1) >> 32
            chosen = np.add.outer(places * self.count // len(places) + offsets, np.arange(run)).ravel()
            weights = None
            if self.has_products:
                # A polynomial goes wild beyond the points that it was fitted to, so it needs the outermost ones.
                inner, rim = chosen[~np.isin(chosen, self._rim)], self._rim
                chosen = np.concatenate([inner, rim])
                weights = np.repeat([(self.count - len(rim)) / len(inner), 1.0], [len(inner), len(rim)])
            A = np.empty((self.terms, len(chosen)))

            def fill(parts: Sequence[slice]) -> None:
                for block in parts:
                    A[:, block] = self.columns(chosen[block])

            shared_out(fill, list(blocks(len(chosen), self.block_size)), A.size > _SMALL // 2)
            self._samples[size] = Sample(
                chosen,
                weights,
                replace(Design.stored(A, self.constant), spare=self.room - A.size, longest_block=self.block_size),
            )
        return self._samples[size]

    @lazy
    def _samples(self) -> dict[int, "Sample"]:
        return {}

    @lazy
    def _rim(self) -> Ints:
        parts = map(self.columns, blocks(self.count, self.block_size))
        lengths, count = np.concatenate([np.einsum("ij,ij->j", A, A) for A in parts]), max(self.count // 200, 500)
        return np.sort(np.argpartition(lengths, -count)[-count:])

    def mixed(self, mixing: Floats) -> "Design":
        """The design `mixing @ A`."""
        return Design(
            len(mixing), self.count, lambda chosen: mixing @ self.columns(chosen), longest_block=self.block_size
        )

    def scaled(self, factors: Floats) -> "Design":
        """The design with each point's terms times that point's factor."""
        return replace(self, columns=lambda chosen: self.columns(chosen) * factors[chosen], shortcut=None)


class Sample(NamedTuple):
    """Some points, how many each stands for (None if all stand for as many), and their design."""

    points: Ints
    weights: Floats | None
    design: Design


def _scaled_features(basis: Basis, X: Floats) -> ScaledFeatures | None:
    if basis.terms.products or not basis.terms.inputs_are_features or basis.term_scale is not None:
        return None
    if min(basis.scale) < 1e-100:
        return None
    slope = 1 / basis.scales
    slope[[term - 1 for term in basis.constant]] = 0
    shift = -basis.centres * slope
    return ScaledFeatures(X.T, slope, shift) if np.abs(shift).max() <= _LARGEST_SHIFT else None
