"""The mean cost as a few entries of θ move, quickly enough to be worked out over a whole grid."""

import numpy as np

from logreg_gui.core.arrays import Floats, Ints, blocks
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.model.models import Model, OneVsRest, Softmax

_CELLS = 1 << 15  # scores worked out at a time


class PartialCost:
    """Entry j lies in row `rows[j]` of θ, and multiplies the values `terms[j]` of the points, whose `scores` are given.

    Only the rows that move matter, so a smaller model stands in. Under softmax the other classes act as one.
    """

    @np.errstate(all="ignore")
    def __init__(self, model: Model, scores: Floats, y: Ints, weights: Floats | None, rows: Ints, terms: Floats):
        moved, self._rows = np.unique(rows, return_inverse=True)
        self._terms, self._weights, self._scores = terms, weights, scores[moved]
        codes = np.full(model.classes, len(moved))
        codes[np.array(model.row_classes)[moved]] = range(len(moved))
        self._y = codes[y]
        if not model.uses_sigmoid and len(moved) < model.classes:
            others = np.logaddexp.reduce(np.delete(model.class_scores(scores), moved, axis=0))
            self._scores = np.vstack([self._scores, others])
        self._model = (OneVsRest if model.uses_sigmoid else Softmax)(len(self._scores))
        self._still = self._means(np.zeros((1, len(rows))))

    def rises(self, offsets: Floats) -> Floats:
        """How much the cost grows as the entries move by each of the (n, entries) offsets."""
        rises = np.empty(len(offsets))
        for block in blocks(len(offsets), max(1, _CELLS // self._scores.size)):
            checkpoint()
            rises[block] = self._means(offsets[block]) - self._still
        return rises

    @np.errstate(all="ignore")
    def _means(self, offsets: Floats) -> Floats:
        in_row = np.equal.outer(range(len(self._scores)), self._rows)
        scores = self._scores[:, None] + (in_row[:, None] * offsets) @ self._terms
        costs = self._model.point_costs(scores.reshape(len(scores), -1), np.tile(self._y, len(offsets)))
        return np.average(costs.reshape(len(offsets), -1), axis=1, weights=self._weights)

    @np.errstate(all="ignore")
    def derivatives(self) -> tuple[Floats, Floats]:
        """The gradient and the Hessian over the entries, before they move."""
        # Each row's score enters as one more term, with a coefficient of 1.
        x, count = np.vstack([self._terms, self._scores]), len(self._rows)
        theta = np.eye(len(self._scores), len(x), count)
        entries, given = self._rows * len(x) + np.arange(count), (theta, x, self._y, self._weights)
        return self._model.gradient(*given).ravel()[entries], self._model.hessian(*given)[np.ix_(entries, entries)]
