"""J(θ): a model's mean loss over the training points, plus the penalty."""

from collections.abc import Iterator
from contextvars import copy_context
from dataclasses import dataclass
from threading import local
from typing import Any

import numpy as np

from logreg_gui.core.arrays import BLOCK, Floats, Ints, blocks, keep_scratch_memory
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.lazy import lazy
from logreg_gui.core.model.kernels.losses import SMALL_PRODUCT, Sums, diagonal_blocks, loss_for
from logreg_gui.core.model.kernels.moments import Moments, moments_of_any
from logreg_gui.core.model.models import Model

_LONG_PASS = 10_000_000  # multiplications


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
        return np.asarray(self.ridge @ self.ridge.T)

    def row_costs(self, theta: Floats) -> Floats:
        costs = np.zeros(len(theta)) if self.lasso is None else np.abs(theta) @ self.lasso
        if self.ridge is not None:
            costs += 0.5 * np.add.reduce(np.square(theta @ self.ridge), 1)
        return costs

    def add_gradient(self, theta: Floats, gradient: Floats) -> None:
        if self.ridge is not None:
            gradient += (theta @ self.ridge) @ self.ridge.T

    def shrink(self, theta: Floats, lr: float) -> Floats:
        """The proximal step for L1: move each θⱼ towards 0, and stop there."""
        if self.lasso is None:
            return theta
        reach = lr * self.lasso
        return theta - np.minimum(np.maximum(theta, -reach), reach)


class Objective:
    """Takes over `design`, a (terms, points) array. `weights` are above 0, and J is Σ weight·cost / Σ weight."""

    def __init__(
        self,
        model: Model,
        design: Floats,
        y: Ints,
        penalty: Penalty | None,
        weights: Floats | None = None,
        moments: Moments | None = None,
    ) -> None:
        self.model, self.design, self.y, self.penalty = model, design, y, penalty
        self.loss = loss_for(model, moments or moments_of_any(len(design)))
        self.count = len(y)
        self.total_weight = float(self.count if weights is None else weights.sum())
        self.weights = None if weights is None else weights / (self.total_weight / self.count)  # their mean is 1
        self.shape = (model.rows, len(design))
        self.blocks = self._cut(self._block_size(order=2))
        if self.count > 1000:
            keep_scratch_memory()
        for block in blocks(self.count, 4 * BLOCK):
            self.loss.prepare(design[:, block], y[block])

    def _cut(self, size: int) -> list[tuple[Floats, Any, Floats | None]]:
        return [
            (
                self.design[:, block],
                self.loss.marks(self.y[block]),
                None if self.weights is None else self.weights[block],
            )
            for block in blocks(self.count, size)
        ]

    def _block_size(self, order: int) -> int:
        """Few enough points to stay in the cache, and for BLAS to take each product without threads."""
        if order < 2:
            most = min(4 * BLOCK, 16 * BLOCK // self.model.rows, SMALL_PRODUCT // (3 * self.model.rows * self.shape[1]))
        else:
            rows = self.model.rows if self.model.name == "ovr" else self.model.classes - 1
            products = rows * rows * self.loss.moments.rows * self.shape[1]
            most = min(4 * BLOCK // self.model.rows, SMALL_PRODUCT // products)
        return max(most - most % 1024, 1024)

    @lazy
    def _wide_blocks(self) -> list[tuple[Floats, Any, Floats | None]]:
        """A pass that needs no Hessian is a quarter quicker on larger blocks."""
        return self._cut(self._block_size(order=1))

    @np.errstate(all="ignore")
    def evaluate(self, theta: Floats, order: int = 1) -> Value:
        """J, with its gradient from order 1 and its Hessian at order 2."""
        return self.evaluate_unguarded(theta, order)

    def evaluate_unguarded(self, theta: Floats, order: int = 1) -> Value:
        """`evaluate` for a loop that has already silenced numpy's warnings, which on few points takes a while."""
        _tally.rows += self.count * self.shape[0]
        pieces = self.blocks if order == 2 or len(self.blocks) < 100 else self._wide_blocks
        is_long = pieces is not self.blocks and self.count * theta.size > _LONG_PASS
        loss, gradient, hessian = (self._sums_in_halves if is_long else self._sums)(theta, pieces, order)
        share = 1 / self.count
        loss *= share
        if order > 0:
            gradient *= share
        if order > 1:
            hessian = self.loss.hessian(hessian * share)
        by_row = type(loss) is not float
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

    def _sums(self, theta: Floats, pieces: list[tuple[Floats, Any, Floats | None]], order: int) -> Sums:
        sums = self.loss.sums(theta, *pieces[0], order)
        for piece in pieces[1:]:
            checkpoint()
            sums = _added(sums, self.loss.sums(theta, *piece, order))
        return sums

    def _sums_in_halves(self, theta: Floats, pieces: list[tuple[Floats, Any, Floats | None]], order: int) -> Sums:
        """On two threads, as numpy lets go of Python's lock. The halves are fixed, so the rounding is too."""
        from concurrent.futures import ThreadPoolExecutor

        middle = len(pieces) // 2
        with ThreadPoolExecutor(1) as pool:
            second = pool.submit(copy_context().run, self._sums, theta, pieces[middle:], order)
            return _added(self._sums(theta, pieces[:middle], order), second.result())

    def cost(self, theta: Floats) -> float:
        return self.evaluate(theta, 0).cost

    @np.errstate(all="ignore")
    def unpenalised_cost(self, theta: Floats) -> float:
        return float(np.sum([self.loss.sums(theta, *block, 0)[0] for block in self.blocks])) / self.count

    @np.errstate(all="ignore")
    def batch_gradient(self, theta: Floats, batch: Ints) -> Floats:
        """The gradient as a few of the points see it. Over all batches its mean is the gradient."""
        w = None if self.weights is None else self.weights[batch]
        gradient: Floats = self.loss.sums(theta, self.design.take(batch, 1), self.loss.marks(self.y[batch]), w, 1)[1]
        gradient /= len(batch)
        if self.penalty is not None:
            self.penalty.add_gradient(theta, gradient)
        return gradient

    def shrink(self, theta: Floats, lr: float) -> Floats:
        return theta if self.penalty is None else self.penalty.shrink(theta, lr)

    def wrongness(self, *thetas: Floats) -> Iterator[tuple[Floats, ...]]:
        """Block by block: the design, then each θ's rival scores minus the own class's."""
        for A, marks, _ in self.blocks:
            checkpoint()
            yield A, *(self.loss.wrongness(theta, A, marks) for theta in thetas)

    @lazy
    def least_share(self) -> float:
        """The lightest point's share of the total weight. On the wrong side, a point adds at least log 2 times this."""
        return (1.0 if self.weights is None else float(self.weights.min())) / self.count

    @lazy
    def gram(self) -> Floats:
        """AAᵀ/m: the mean of xxᵀ."""
        moments = self.loss.moments
        return moments.spread(
            sum(moments.weighted(A, (1 if w is None else w) / self.count) @ A.T for A, _, w in self.blocks)  # type: ignore[arg-type]
        )

    @lazy
    def bounding_hessian(self) -> Floats:
        """At no θ does J curve more than this, along any row."""
        bound = self.loss.curvature * self.gram
        return bound if self.penalty is None or self.penalty.ridge is None else bound + self.penalty.curvature

    @lazy
    def curvature_bound(self) -> float:
        """L: gradient descent with α < 2/L lowers J at every step."""
        return float(np.linalg.eigvalsh(self.bounding_hessian)[-1])


def _added(a: Sums, b: Sums) -> Sums:
    return a[0] + b[0], None if a[1] is None else a[1] + b[1], None if a[2] is None else a[2] + b[2]
