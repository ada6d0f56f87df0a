"""Each model's summed loss, gradient and Hessian on one block of points. This is where a fit spends its time.

All of them work with a point's *wrongness*: a rival's score minus that of its own class. Its loss is
log(1 + Σ e^wrongness), which keeps its precision when the point is far on the right side.
`A` is (terms, points). `order` is 0 for the loss alone, 1 for the gradient too, and 2 for the Hessian too.
Callers silence numpy's warnings: an exponential is allowed to overflow, and only then is care taken.
"""

from functools import lru_cache
from math import inf
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.model.kernels.moments import Moments
from logreg_gui.core.model.models import Model

Sums = tuple[Any, Any, Any]  # loss (one for each row under one-vs-rest), gradient, moments; None if not asked for
SMALL_PRODUCT = 1_000_000  # up to this many multiplications BLAS uses no threads, which crawl on a busy machine
_LARGEST_EXPONENT = 600.0
_FACTORS = 16  # how many points share one logarithm
_PRODUCT: tuple[Any, Any] = (np.matmul, np.ndarray.dot)  # `dot` starts twice as fast, but would copy part of an array


class Loss:
    curvature = 1 / 4  # no θ makes the Hessian larger than this times AAᵀ

    def __init__(self, model: Model, moments: Moments) -> None:
        self.model, self.moments = model, moments

    def prepare(self, A: Floats, y: Ints) -> None:
        """Adapt the design in place, once."""

    def marks(self, y: Ints) -> Any:
        """What `sums` needs to know of a block's labels: each point's own class in a flat (classes, points)."""
        return y.astype(np.intp) * len(y) + np.arange(len(y))

    def wrongness(self, theta: Floats, A: Floats, marks: Any) -> Floats:
        raise NotImplementedError

    def sums(self, theta: Floats, A: Floats, marks: Any, w: Floats | None, order: int) -> Sums:
        raise NotImplementedError

    def hessian(self, sums: Floats) -> Floats:
        """Over the flattened θ, from the moments of all the blocks."""
        raise NotImplementedError


def loss_for(model: Model, moments: Moments) -> Loss:
    return {"binary": BinaryLoss, "ovr": OneVsRestLoss}.get(model.name, SoftmaxLoss)(model, moments)


def _sum_of_logs(odds: Floats, total: Floats, w: Floats | None) -> float:
    """Σ log(1 + odds), given total = 1 + odds. Logarithms are slow, so points share one: log a + log b = log ab."""
    if w is not None:
        return float(np.log1p(odds).ravel().dot(w))
    if total.size >= 2048 and total.size % _FACTORS == 0:
        loss = float(np.add.reduce(np.log(np.multiply.reduce(total.reshape(_FACTORS, -1)))))
        if total.size / 100 < loss < inf:  # adding 1 would round a smaller loss away
            return loss
    return float(np.add.reduce(np.log1p(odds), None))


def _logistic(z: Floats, w: Floats | None) -> tuple[float, Floats, Floats]:
    """Σ log(1 + eᶻ), with eᶻ and 1 + eᶻ."""
    odds = np.exp(z)
    total = odds + 1.0
    loss = _sum_of_logs(odds, total, w)
    if loss != inf:
        return loss, odds, total
    capped = np.minimum(z, _LARGEST_EXPONENT)
    loss, odds, total = _logistic(capped, w)
    return loss + float(np.sum((z - capped) * (1 if w is None else w))), odds, total


class BinaryLoss(Loss):
    """With the sign of each label folded into A, h − y is ±g(θᵀx) and the labels are not needed again."""

    def prepare(self, A: Floats, y: Ints) -> None:
        A *= 1.0 - 2.0 * y

    def marks(self, y: Ints) -> None:
        return None

    def wrongness(self, theta: Floats, A: Floats, marks: None) -> Floats:
        z: Floats = theta @ A
        return z

    def sums(self, theta: Floats, A: Floats, marks: None, w: Floats | None, order: int) -> Sums:
        product = _PRODUCT[A.flags.c_contiguous]
        loss, odds, total = _logistic(product(theta, A), w)
        if order == 0:
            return loss, None, None
        odds /= total  # g(z)
        if w is not None:
            odds *= w
        gradient = product(odds, A.T)
        if order == 1:
            return loss, gradient, None
        odds /= total  # g(z)(1 − g(z))
        return loss, gradient, product(self.moments.weighted(A, odds), A.T)

    def hessian(self, sums: Floats) -> Floats:
        return self.moments.spread(sums)


class OneVsRestLoss(Loss):
    def wrongness(self, theta: Floats, A: Floats, marks: Ints) -> Floats:
        z: Floats = theta @ A
        z.ravel()[marks] *= -1
        return z

    def sums(self, theta: Floats, A: Floats, marks: Ints, w: Floats | None, order: int) -> Sums:
        z = self.wrongness(theta, A, marks)
        odds = np.exp(z)
        loss = np.add.reduce(np.log1p(odds), 1) if w is None else np.log1p(odds) @ w
        if inf in loss.tolist():
            loss, odds, _ = map(np.array, zip(*(_logistic(row, w) for row in z), strict=True))
        if order == 0:
            return loss, None, None
        total = odds + 1.0
        odds /= total
        if w is not None:
            odds *= w
        moments = self.moments.weighted(A, (odds / total)[:, None]) @ A.T if order == 2 else None
        odds.ravel()[marks] *= -1  # h − y
        return loss, odds @ A.T, moments

    def hessian(self, sums: Floats) -> Floats:
        rows, _, terms = sums.shape
        hessian = np.zeros((rows * terms, rows * terms))
        diagonal_blocks(hessian, rows)[...] = self.moments.spread(sums)
        return hessian


class SoftmaxLoss(Loss):
    """Also the reference form, which is softmax with the last class's θ held at 0."""

    def __init__(self, model: Model, moments: Moments) -> None:
        super().__init__(model, moments)
        self.curvature = 1 / 4 if model.rows == 1 else 1 / 2

    def wrongness(self, theta: Floats, A: Floats, marks: Ints) -> Floats:
        z: Floats = self.model.class_scores(theta) @ A
        z -= z.take(marks)
        return z

    def sums(self, theta: Floats, A: Floats, marks: Ints, w: Floats | None, order: int) -> Sums:
        loss, odds, against, total = self._against(self.wrongness(theta, A, marks), marks, w)
        if loss == inf:
            z = self.wrongness(theta, A, marks)
            top = z.max(axis=0)
            capped = np.minimum(top, _LARGEST_EXPONENT)
            loss, odds, against, total = self._against(z - top + capped, marks, w)
            loss += float(np.sum((top - capped) * (1 if w is None else w)))
        if order == 0:
            return loss, None, None
        own = (1.0 if w is None else w) / total
        odds.ravel()[marks] = -against  # times `own`, the odds are now h − y
        if order == 1 and len(A) < len(odds):
            return loss, odds[: len(theta)] @ (A * own).T, None  # the smaller of the two takes the factor
        odds *= own
        gradient = odds[: len(theta)] @ A.T
        if order == 1:
            return loss, gradient, None
        odds.ravel()[marks] = own
        if w is not None:
            odds /= np.sqrt(w)
        return loss, gradient, self._pair_moments(odds[:, None], A)

    def _pair_moments(self, P: Floats, A: Floats) -> Floats:
        """Σ pₖpⱼ xxᵀ. It is needed only for k < j, so no k is the last class, and no j the first."""
        terms, count = A.shape
        firsts, seconds = self.moments.weighted(A, P[:-1]), (A * P[1:]).reshape(-1, count)
        if firsts.size * len(seconds) <= SMALL_PRODUCT:
            return firsts.reshape(-1, count) @ seconds.T
        sums = np.zeros((*firsts.shape[:2], len(seconds)))
        for k, first in enumerate(firsts):
            sums[k, :, k * terms :] = first @ seconds[k * terms :].T
        return sums.reshape(-1, len(seconds))

    @staticmethod
    def _against(z: Floats, marks: Ints, w: Floats | None) -> tuple[float, Floats, Floats, Floats]:
        odds = np.exp(z, out=z)
        odds.ravel()[marks] = 0.0
        against = np.add.reduce(odds, 0)
        total = against + 1.0
        return _sum_of_logs(against, total, w), odds, against, total

    def hessian(self, sums: Floats) -> Floats:
        """Block (k, j) is −Σ pₖpⱼ xxᵀ. A row of blocks sums to 0, which gives the diagonal without cancellation."""
        classes, terms = self.model.classes, len(self.moments.row)
        hessian: Floats = (-sums).take(_places_of_pairs(self.moments, classes))
        diagonal = diagonal_blocks(hessian, classes)
        diagonal[...] = 0
        diagonal -= np.add.reduce(hessian.reshape(classes, terms, classes, terms), 2)
        size = self.model.rows * terms
        return np.ascontiguousarray(hessian[:size, :size])


@lru_cache(maxsize=4)
def _places_of_pairs(moments: Moments, classes: int) -> Ints:
    """Where each entry of a softmax's Hessian lies among its moments. The diagonal blocks point anywhere."""
    terms = len(moments.row)
    k, a, j, b = np.indices((classes, terms, classes, terms), sparse=True)
    place = (np.minimum(k, j), moments.row[a, b], np.maximum(k, j) - 1, moments.column[a, b])
    flat = np.ravel_multi_index(place, (classes - 1, moments.rows, classes - 1, terms), mode="clip")
    return np.reshape(flat, (classes * terms, -1))


def diagonal_blocks(hessian: Floats, rows: int) -> Floats:
    """A view (rows, terms, terms) of the blocks in which a row of θ meets itself."""
    terms, (down, across) = len(hessian) // rows, hessian.strides
    return np.ndarray((rows, terms, terms), float, hessian, 0, (terms * (down + across), down, across))
