"""J(θ): a model's mean loss over the training points, plus the penalty."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from threading import local
from typing import Any

import numpy as np

from logreg_gui.core.arrays import BLOCK, Floats, Ints, blocks, in_halves, scratch
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.lazy import lazy
from logreg_gui.core.model.design import Design
from logreg_gui.core.model.kernels.losses import SMALL, diagonal_blocks, kernel_for, products_of_rows, weighted_gram
from logreg_gui.core.model.models import Binary, Model

_LONG_PASS = 5_000_000  # multiplications; from here on a second thread pays for its start
_THREADED_PRODUCTS = 460_000, 260_000  # multiplications from which BLAS threads a product with a vector, or a matrix

_Block = tuple[slice | Ints, Any, Floats | None]  # some points, their labels for the kernel, and their weights
_Sums = list[Any]  # over some points: the loss, then the gradient from order 1, then the moments at order 2


class _Tally(local):
    rows = 0


_tally = _Tally()


def rows_read() -> int:
    """The points times the rows of θ in all of this thread's evaluations, from which a run counts its passes."""
    return _tally.rows


@dataclass(slots=True)
class Value:
    """J at one θ. `cost` includes any L1 penalty; the derivatives leave it out, as it has none at 0."""

    cost: float
    gradient: Floats  # (rows, terms); None at order 0
    hessian: Floats  # over the flattened θ; None below order 2
    parts: Floats | None  # each Jₖ, for one-vs-rest


@dataclass(frozen=True, eq=False)
class Penalty:
    """½‖θ @ ridge‖² + Σ lasso·|θ|. The matrix lets a penalty on one basis be carried to another."""

    ridge: Floats | None = None
    lasso: Floats | None = None

    @lazy
    def curvature(self) -> Floats:
        assert self.ridge is not None
        return np.asarray(self.ridge @ self.ridge.T) if self._diagonal is None else np.diag(self._diagonal)

    @lazy
    def _diagonal(self) -> Floats | None:
        """The curvature along each term, if `ridge` mixes no terms."""
        assert self.ridge is not None
        diagonal = self.ridge.diagonal()
        return diagonal**2 if np.count_nonzero(self.ridge) == np.count_nonzero(diagonal) else None

    def row_costs(self, theta: Floats) -> Floats:
        costs = np.zeros(len(theta)) if self.lasso is None else np.abs(theta) @ self.lasso
        if self.ridge is not None:
            costs += 0.5 * np.add.reduce(np.square(self._times_ridge(theta)), 1)
        return costs

    def add_gradient(self, theta: Floats, gradient: Floats) -> None:
        if self.ridge is not None:
            gradient += (theta @ self.ridge) @ self.ridge.T if self._diagonal is None else theta * self._diagonal

    def _times_ridge(self, theta: Floats) -> Floats:
        assert self.ridge is not None
        return theta @ self.ridge if self._diagonal is None else theta * self.ridge.diagonal()

    def shrink(self, theta: Floats, lr: float) -> Floats:
        """The proximal step for L1: move each θⱼ towards 0, and stop there."""
        if self.lasso is None:
            return theta
        reach = lr * self.lasso
        return theta - np.minimum(np.maximum(theta, -reach), reach)


class Objective:
    """J = Σ w·loss / Σ w + penalty. Its gradient is (h − y) Aᵀ, and `models.py` has its Hessian.

    `design` is A, as (terms, points). The weights are above 0.
    """

    def __init__(
        self, model: Model, design: Design | Floats, y: Ints, penalty: Penalty | None, weights: Floats | None = None
    ) -> None:
        self.design = design if isinstance(design, Design) else Design.stored(design)
        self.model, self.y, self.penalty = model, y, penalty
        self.kernel = kernel_for(model)
        self.count = len(y)
        self.total_weight = float(self.count if weights is None else weights.sum())
        if weights is not None and not 1e-6 < self.total_weight < 1e30:  # or their products would leave a float's range
            weights, self.total_weight = weights / self.total_weight, 1.0
        self.weights = weights
        self.shape = (model.rows, self.design.terms)

    @lazy
    def _blocks(self) -> list[_Block]:
        size = min(self.design.block_size, max(1024, 4 * BLOCK // self.model.rows // 64 * 64))
        if self.shape[0] == 1 and self.shape[1] > 40 and self.count > 60 * size:
            size *= 3  # reading memory sets the pace here, and longer blocks leave two threads less to wait for
        return [
            self._block(points, compact=self.count * self.shape[0] > 32 * BLOCK) for points in blocks(self.count, size)
        ]

    def _block(self, points: slice | Ints, compact: bool = False) -> _Block:
        weights = None if self.weights is None else self.weights[points]
        return points, self.kernel.labels(self.y[points], compact), weights

    @np.errstate(all="ignore")
    def evaluate(self, theta: Floats, order: int = 1) -> Value:
        """J, with its gradient from order 1 and its Hessian at order 2."""
        return self.evaluate_unguarded(theta, order)

    def evaluate_unguarded(self, theta: Floats, order: int = 1) -> Value:
        """`evaluate` for a loop that has already silenced numpy's warnings, which on few points takes a while."""
        _tally.rows += self.count * self.shape[0]
        if order < 2 and len(self._blocks) > 1 and self._takes_two_threads:
            sums = _added(*in_halves(partial(self._sums, theta, order), self._blocks))
        else:
            sums = self._sums(theta, order, self._blocks)
        loss = sums[0] / self.total_weight
        gradient: Any = sums[1] / self.total_weight if order > 0 else None
        hessian: Any = self.kernel.hessian(sums[2] / self.total_weight) if order > 1 else None
        by_row = self.model.has_independent_rows
        if self.penalty is not None:
            costs = self.penalty.row_costs(theta)
            loss += costs if by_row else float(np.add.reduce(costs))
            if order > 0:
                self.penalty.add_gradient(theta, gradient)
            if order > 1 and self.penalty.ridge is not None:
                diagonal_blocks(hessian, len(theta))[...] += self.penalty.curvature
        if by_row:
            return Value(float(np.add.reduce(loss)), gradient, hessian, loss)
        return Value(loss, gradient, hessian, None)

    @property
    def _takes_two_threads(self) -> bool:
        size = self.shape[0] * self.shape[1]
        threaded_from = _THREADED_PRODUCTS[self.shape[0] > 1]
        return self.count * (size + 6) > _LONG_PASS and size * self.count / len(self._blocks) < threaded_from

    def _sums(self, theta: Floats, order: int, parts: Sequence[_Block]) -> _Sums:
        shortcut = self.design.shortcut if order < 2 else None
        padded = self.kernel.padded(theta if shortcut is None else shortcut.unscaled(theta))
        sums = self._block_sums(padded, order, *parts[0])
        for block in parts[1:]:
            checkpoint()
            sums = _added(sums, self._block_sums(padded, order, *block))
        if shortcut is not None and order > 0:
            sums[1] = shortcut.scaled(sums[1])
        return sums

    def _block_sums(self, theta: Floats, order: int, points: slice | Ints, labels: Any, w: Floats | None) -> _Sums:
        kernel, shortcut = self.kernel, self.design.shortcut if order < 2 else None
        if shortcut is None:
            A = self.design.columns(points)
            is_small = A.size < SMALL
            scores = theta.dot(A) if is_small else np.matmul(theta, A, out=scratch("scores", (len(theta), A.shape[1])))
        else:
            A = shortcut.features[:, points]
            scores = np.matmul(theta[:, 1:], A, out=scratch("scores", (len(theta), A.shape[1])))
            scores += theta[:, :1]
        loss, odds, total = kernel.loss(scores, labels, w)
        if order == 0:
            return [loss]
        moments = [kernel.moments(A, odds, total, labels, w)] if order == 2 else []
        residuals = kernel.residuals(odds, total, labels, w)
        gradient = products_of_rows(residuals, A)
        if shortcut is not None:
            gradient = np.concatenate([np.add.reduce(residuals, 1, keepdims=True), gradient], axis=1)
        return [loss, gradient, *moments]

    def cost(self, theta: Floats) -> float:
        return self.evaluate(theta, 0).cost

    @np.errstate(all="ignore")
    def unpenalised_cost(self, theta: Floats) -> float:
        return float(np.sum(self._sums(theta, 0, self._blocks)[0])) / self.total_weight

    @np.errstate(all="ignore")
    def batch_gradient(self, theta: Floats, batch: Ints) -> Floats:
        """The gradient as a few of the points see it. Over all batches its mean is the gradient."""
        gradient: Floats = self._sums(theta, 1, [self._block(batch)])[1]
        gradient /= len(batch) * (self.total_weight / self.count)
        if self.penalty is not None:
            self.penalty.add_gradient(theta, gradient)
        return gradient

    def shrink(self, theta: Floats, lr: float) -> Floats:
        return theta if self.penalty is None else self.penalty.shrink(theta, lr)

    def by_block(self) -> Iterator[tuple[Floats, Ints, Floats | None]]:
        """A few points at a time: their terms, their classes and their weights."""
        for points, _, weights in self._blocks:
            checkpoint()
            yield self.design.columns(points), self.y[points], weights

    def largest_score(self, theta: Floats) -> float:
        """The largest |θᵀx| of any point."""
        return max(float(np.maximum.reduce(np.abs(theta @ A), None)) for A, _, _ in self.by_block())

    def sample(self, size: int) -> "Objective":
        """J as `size` of the points see it."""
        chosen, weights, design = self.design.sample(size)
        if self.weights is not None:
            weights = self.weights[chosen] * (1 if weights is None else weights)
        return Objective(self.model, design, self.y[chosen], self.penalty, weights)

    def independent_parts(self) -> Iterator["Objective"]:
        """The objectives whose sum is J, and whose θ stack up to its θ: one for each classifier of one-vs-rest."""
        if not self.model.has_independent_rows:
            yield self
            return
        for row in self.model.row_classes:
            yield Objective(Binary(2), self.design, np.equal(self.y, row).view(np.uint8), self.penalty, self.weights)

    @lazy
    def least_share(self) -> float:
        """The lightest point's share of the total weight. On the wrong side, a point adds at least log 2 times this."""
        return (1.0 if self.weights is None else float(self.weights.min())) / self.total_weight

    @lazy
    def gram(self) -> Floats:
        """The mean of xxᵀ."""
        gram = np.zeros((self.shape[1], self.shape[1]))
        for A, _, weights in self.by_block():
            shares = (np.ones(A.shape[1]) if weights is None else weights) / self.total_weight
            gram += weighted_gram(A, shares)
        return gram

    @lazy
    def bounding_hessian(self) -> Floats:
        """At no θ does J curve more than this, along any row."""
        bound = self.kernel.curvature * self.gram
        return bound if self.penalty is None or self.penalty.ridge is None else bound + self.penalty.curvature

    @lazy
    def curvature_bound(self) -> float:
        """L: gradient descent with α < 2/L lowers J at every step."""
        return float(np.linalg.eigvalsh(self.bounding_hessian)[-1])


def _added(sums: _Sums, more: _Sums) -> _Sums:
    for place, part in enumerate(more):
        sums[place] += part
    return sums
