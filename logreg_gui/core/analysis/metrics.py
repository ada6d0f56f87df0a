"""How well a classifier does: confusion matrix, precision, recall, ROC curves, and each point's own share."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Bools, Floats, Ints, blocks
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.problem import Problem

_CORNERS = 150  # of a ROC curve, for the positives and again for the negatives
_VALUES_AT_A_TIME = 8_000_000


@dataclass(frozen=True, eq=False)
class Confusion:
    """`counts[i, j]` points of class i are predicted as j. A share of no points at all is None."""

    counts: Ints

    @classmethod
    def of(cls, truth: Ints, predicted: Ints, classes: int) -> "Confusion":
        cells = truth.astype(np.uint16) * np.uint16(classes) + predicted
        return cls(np.bincount(cells, minlength=classes**2).reshape(classes, classes))

    @property
    def accuracy(self) -> float:
        return float(self.counts.trace() / self.counts.sum())

    @property
    def precisions(self) -> list[float | None]:
        """For each class: of the points predicted as it, the share that are."""
        return self._diagonal_over(self.counts.sum(axis=0))

    @property
    def recalls(self) -> list[float | None]:
        """For each class: of its points, the share that are predicted so."""
        return self._diagonal_over(self.counts.sum(axis=1))

    def _diagonal_over(self, totals: Ints) -> list[float | None]:
        pairs = zip(self.counts.diagonal().tolist(), totals.tolist(), strict=True)
        return [right / total if total else None for right, total in pairs]


def mean_of_known(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None


@dataclass(frozen=True, eq=False)
class Roc:
    """The false and true positive rates, from (0, 0) to (1, 1). A long curve is thinned; `area` is exact."""

    false_rates: Floats
    true_rates: Floats
    area: float


def roc(scores: Floats, positive: Bools) -> Roc | None:
    """None without both positives and negatives. A tie between the two is a diagonal, and counts half."""
    groups = negatives, positives = np.sort(scores.compress(~positive)), np.sort(scores.compress(positive))
    if len(negatives) == 0 or len(positives) == 0:
        return None
    beaten = negatives.searchsorted(positives, "left").sum() + negatives.searchsorted(positives, "right").sum()
    cuts = np.unique(np.concatenate([group[:: len(group) // _CORNERS + 1] for group in groups]))[::-1]

    def rates(group: Floats) -> Floats:
        """The share above each cut, and then the share that reaches it."""
        below = np.column_stack([group.searchsorted(cuts, "right"), group.searchsorted(cuts, "left")])
        return np.append(0.0, 1 - below.ravel() / len(group))

    return Roc(rates(negatives), rates(positives), float(beaten / (2 * len(negatives) * len(positives))))


def roc_curves(classifier: Classifier, X: Floats, y: Ints) -> list[Roc | None]:
    """A binary model has one, by θᵀx. Any other has one for each class against the rest, by its probability."""
    if classifier.model.name == "binary":
        return [roc(np.concatenate([classifier.scores(X[block])[0] for block in blocks(len(X))]), y == 1)]
    curves = []
    for group in blocks(classifier.model.classes, max(1, _VALUES_AT_A_TIME // len(X))):
        chances = np.empty((group.stop - group.start, len(X)))
        for block in blocks(len(X)):
            chances[:, block] = classifier.probabilities(X[block])[group]
        for code, row in enumerate(chances, group.start):
            checkpoint()
            curves.append(roc(row, y == code))
    return curves


@dataclass(frozen=True, eq=False)
class Assessment:
    """One classifier on one problem. Each list has the training points' entry, then any held-out points'."""

    problem: Problem
    predictions: Ints
    confusions: list[Confusion]
    curves: list[list[Roc | None]]

    @classmethod
    def of(cls, problem: Problem, classifier: Classifier, predictions: Ints, *, with_curves: bool) -> "Assessment":
        """`predictions` are for all the points, at whatever threshold. The curves do not depend on that."""
        sets = [(problem.X, problem.y), *([problem.test] if problem.test else [])]
        confusions = [
            Confusion.of(y, predictions.compress(_members(problem, bool(place))), problem.model.classes)
            for place, (_, y) in enumerate(sets)
        ]
        return cls(problem, predictions, confusions, [roc_curves(classifier, X, y) for X, y in sets if with_curves])

    def points_in(self, held_out: bool, actual: int, predicted: int) -> Ints:
        """The points behind one cell of a confusion matrix."""
        in_cell = (self.problem.codes == actual) & (self.predictions == predicted)
        return np.flatnonzero(in_cell & _members(self.problem, held_out))


def _members(problem: Problem, held_out: bool) -> Bools:
    takes_part: Bools = problem.codes < problem.model.classes
    return takes_part if problem.points.held_out is None else takes_part & (problem.points.held_out == held_out)


def point_values(classifier: Classifier, X: Floats, codes: Ints) -> Floats:
    """(2, points): the probability, and the cost. Both are NaN for a point whose class takes no part.

    The probability is h for a binary model, and otherwise that of the point's own class.
    """
    model, values = classifier.model, np.empty((2, len(X)))
    for block in blocks(len(X)):
        scores, y = classifier.scores(X[block]), np.minimum(codes[block], model.classes - 1)
        is_binary = model.name == "binary"
        values[0, block] = (
            model.hypotheses(scores)[0] if is_binary else model.probabilities(scores)[y, np.arange(len(y))]
        )
        values[1, block] = model.point_costs(scores, y)
    values[:, codes >= model.classes] = np.nan
    return values
