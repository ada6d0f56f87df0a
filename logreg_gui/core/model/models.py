"""The four models: from scores θᵀx, as (rows, points), to probabilities, costs and predictions."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.errors import InputError

MODEL_TITLES = {"binary": "Binary", "ovr": "One-vs-rest", "softmax": "Softmax", "reference": "Reference class"}


@np.errstate(all="ignore")
def sigmoid(z: Floats) -> Floats:
    """g(z) = 1 / (1 + e⁻ᶻ). Where e⁻ᶻ overflows the answer is 0, as it should be."""
    result: Floats = 1 / (1 + np.exp(-z))
    return result


@np.errstate(all="ignore")
def softplus(z: Floats) -> Floats:
    """log(1 + eᶻ) = −log(1 − g(z)), for any z."""
    result: Floats = np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))
    return result


@dataclass(frozen=True)
class Model:
    """`y` counts from 0 among the classes that take part."""

    name: str
    classes: int

    @classmethod
    def choose(cls, name: str, classes: int) -> "Model":
        if name == "binary" and classes > 2:
            raise InputError(f"The binary model needs two classes, not {classes}. Use softmax, ovr or reference.")
        return cls(("binary" if classes == 2 else "softmax") if name == "auto" else name, classes)

    @property
    def rows(self) -> int:
        return self.classes - (self.name in ("binary", "reference"))

    @property
    def row_classes(self) -> range:
        """The class that each row of θ speaks for."""
        return range(1, 2) if self.name == "binary" else range(self.rows)

    @property
    def uses_sigmoid(self) -> bool:
        return self.name in ("binary", "ovr")

    def class_scores(self, scores: Floats) -> Floats:
        """One score for each class, with 0 for a class that has no row. It also serves for θ itself."""
        if self.rows == self.classes:
            return scores
        zero = np.zeros((1, *scores.shape[1:]), scores.dtype)
        return np.concatenate([zero, scores] if self.name == "binary" else [scores, zero])

    @np.errstate(all="ignore")
    def probabilities(self, scores: Floats) -> Floats:
        """(classes, points); each column sums to 1."""
        logs = -softplus(-scores) if self.name == "ovr" else self.class_scores(scores)
        weights: Floats = np.exp(logs - logs.max(axis=0))
        weights /= weights.sum(axis=0)
        return weights

    def hypotheses(self, scores: Floats) -> Floats:
        """h for each row of θ. One-vs-rest's need not sum to 1."""
        return sigmoid(scores) if self.uses_sigmoid else self.probabilities(scores)[: self.rows]

    def targets(self, y: Ints) -> Floats:
        """The 0 or 1 that each row's h aims at."""
        targets: Floats = np.equal(np.array(self.row_classes)[:, None], y).astype(float)
        return targets

    def predict(self, scores: Floats) -> Ints:
        winners: Ints = scores[0] >= 0 if self.name == "binary" else self.class_scores(scores).argmax(axis=0)
        return winners.astype(np.uint8)

    @np.errstate(all="ignore")
    def point_costs(self, scores: Floats, y: Ints) -> Floats:
        """What each point adds to m·J."""
        if self.uses_sigmoid:
            costs: Floats = softplus(scores * (1 - 2 * self.targets(y))).sum(axis=0)
        else:
            scores = self.class_scores(scores)
            top = scores.max(axis=0)
            costs = top - scores[y, np.arange(len(y))] + np.log(np.exp(scores - top).sum(axis=0))
        return costs
