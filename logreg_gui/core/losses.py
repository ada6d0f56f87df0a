"""Each model's summed loss, gradient and Hessian on one block of points. This is where a fit spends its time.

All of them work with a point's *wrongness*: a rival's score minus that of its own class. Its loss is
log(1 + Σ e^wrongness), which keeps its precision when the point is far on the right side.
`A` is (terms, points). `order` is 0 for the loss alone, 1 for the gradient too, and 2 for the Hessian too.
Callers silence numpy's warnings: an exponential is allowed to overflow, and only then is care taken.
"""

from math import inf
from typing import Any, Protocol

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.models import Model

Sums = tuple[Any, Any, Any]  # loss (one for each row under one-vs-rest), gradient, Hessian; None if not asked for
_LARGEST_EXPONENT = 600.0


class Loss(Protocol):
    curvature: float  # no θ makes the Hessian larger than this times AAᵀ

    def prepare(self, A: Floats, y: Ints) -> None:
        """Adapt the design in place, once."""

    def marks(self, y: Ints) -> Any:
        """What `sums` needs to know of a block's labels."""

    def wrongness(self, theta: Floats, A: Floats, marks: Any) -> Floats: ...

    def sums(self, theta: Floats, A: Floats, marks: Any, order: int) -> Sums: ...


def loss_for(model: Model) -> Loss:
    if model.name == "binary":
        return BinaryLoss()
    return OneVsRestLoss() if model.name == "ovr" else SoftmaxLoss(model)


def _odds_and_loss(z: Floats) -> tuple[Floats, Floats]:
    """eᶻ, and the sum of log(1 + eᶻ) along each row."""
    odds = np.exp(z)
    loss = np.add.reduce(np.log1p(odds), 1)
    if inf in loss.tolist():
        capped = np.minimum(z, _LARGEST_EXPONENT)
        odds = np.exp(capped)
        loss = np.add.reduce(np.log1p(odds) + (z - capped), 1)
    return odds, loss


class BinaryLoss:
    """With the sign of each label folded into A, h − y is ±g(θᵀx) and the labels are not needed again."""

    curvature = 1 / 4

    def prepare(self, A: Floats, y: Ints) -> None:
        A *= 1.0 - 2.0 * y

    def marks(self, y: Ints) -> None:
        return None

    def wrongness(self, theta: Floats, A: Floats, marks: None) -> Floats:
        return theta @ A

    def sums(self, theta: Floats, A: Floats, marks: None, order: int) -> Sums:
        odds, loss = _odds_and_loss(theta @ A)
        if order == 0:
            return loss.item(), None, None
        total = odds + 1.0
        odds /= total  # g(z)
        gradient = odds @ A.T
        if order == 1:
            return loss.item(), gradient, None
        odds /= total  # g(z)(1 − g(z))
        return loss.item(), gradient, (A * odds) @ A.T


class _MarkedLoss:
    def prepare(self, A: Floats, y: Ints) -> None:
        pass

    def marks(self, y: Ints) -> Ints:
        """Where each point's own class lies in a flattened (classes, points) array."""
        return y.astype(np.intp) * len(y) + np.arange(len(y))


class OneVsRestLoss(_MarkedLoss):
    curvature = 1 / 4

    def wrongness(self, theta: Floats, A: Floats, marks: Ints) -> Floats:
        z = theta @ A
        z.ravel()[marks] *= -1
        return z

    def sums(self, theta: Floats, A: Floats, marks: Ints, order: int) -> Sums:
        odds, loss = _odds_and_loss(self.wrongness(theta, A, marks))
        if order == 0:
            return loss, None, None
        total = odds + 1.0
        odds /= total
        hessian = None
        if order == 2:
            rows, terms = theta.shape
            hessian = np.zeros((theta.size, theta.size))
            for row, weights in enumerate(odds / total):
                hessian.reshape(rows, terms, rows, terms)[row, :, row] = (A * weights) @ A.T
        odds.ravel()[marks] *= -1  # h − y
        return loss, odds @ A.T, hessian


class SoftmaxLoss(_MarkedLoss):
    """Also the reference form, which is softmax with the last class's θ held at 0."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.curvature = 1 / 4 if model.rows == 1 else 1 / 2

    def wrongness(self, theta: Floats, A: Floats, marks: Ints) -> Floats:
        z = self.model.class_scores(theta) @ A
        z -= z.take(marks)
        return z

    def sums(self, theta: Floats, A: Floats, marks: Ints, order: int) -> Sums:
        z = self.wrongness(theta, A, marks)
        odds, against, loss = self._against(z, marks)
        if loss == inf:
            top = z.max(axis=0)
            capped = np.minimum(top, _LARGEST_EXPONENT)
            odds, against, loss = self._against(z - top + capped, marks)
            loss += float((top - capped).sum())
        if order == 0:
            return loss, None, None
        own = 1.0 / (against + 1.0)
        odds *= own  # the rivals' probabilities
        odds.ravel()[marks] = -against * own  # h − y
        gradient = odds[: len(theta)] @ A.T
        if order == 1:
            return loss, gradient, None
        odds.ravel()[marks] = own
        return loss, gradient, self._hessian(odds, A)[: theta.size, : theta.size]

    @staticmethod
    def _against(z: Floats, marks: Ints) -> tuple[Floats, Floats, float]:
        odds = np.exp(z)
        odds.ravel()[marks] = 0.0
        against = np.add.reduce(odds, 0)
        return odds, against, float(np.add.reduce(np.log1p(against)))

    @staticmethod
    def _hessian(P: Floats, A: Floats) -> Floats:
        """Block (k, j) is −Σ pₖpⱼ xxᵀ. A row of blocks sums to 0, which gives the diagonal without cancellation."""
        classes, terms = len(P), len(A)
        weighted = (P[:, None] * A).reshape(classes * terms, -1)
        hessian = weighted @ weighted.T
        hessian *= -1
        parts = hessian.reshape(classes, terms, classes, terms)
        diagonal = np.einsum("kakb->kab", parts)
        diagonal[...] = 0
        diagonal -= np.add.reduce(parts, 2)
        return hessian
