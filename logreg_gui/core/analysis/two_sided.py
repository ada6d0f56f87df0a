"""Any model as a question with two answers, this class or another, so that h = g(z) holds for all of them."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.model.models import Binary, sigmoid


@dataclass(frozen=True, eq=False)
class TwoSided:
    """`code` is the class that counts as y = 1, among those that take part."""

    classifier: Classifier
    code: int

    @property
    def row(self) -> int:
        """The row of θ that speaks for the class; the last one for the reference class, which has none."""
        return min(self.code, self.classifier.model.rows - 1)

    @np.errstate(all="ignore")
    def log_odds(self, scores: Floats) -> Floats:
        """z, from (rows, …) scores. Under softmax it is the class's score less the log-sum-exp of the others."""
        model = self.classifier.model
        if model.uses_sigmoid:
            return np.asarray(scores[self.row])
        scores = model.class_scores(scores)
        others = np.delete(scores, self.code, axis=0)
        z: Floats = scores[self.code] - np.logaddexp.reduce(others)
        return z

    def costs(self, scores: Floats, y: Ints) -> Floats:
        """−log of the probability that each point's label gets; under one-vs-rest, from this classifier alone."""
        model = self.classifier.model
        if not model.uses_sigmoid:
            return model.point_costs(scores, y)
        return Binary(2).point_costs(scores[[self.row]], y == self.code)

    def line(self) -> Floats | None:
        """The θ that gives z in the data's units, if z is linear in the features."""
        model, theta = self.classifier.model, self.classifier.data_theta
        if not self.classifier.basis.terms.is_linear or not (model.uses_sigmoid or model.classes == 2):
            return None
        return self.log_odds(theta)


def sigmoid_slope(z: Floats) -> Floats:
    """g′ = g(1 − g), with 1 − g taken as g(−z) so that it keeps its digits."""
    return sigmoid(z) * sigmoid(-z)


@dataclass(frozen=True)
class Logistic:
    """The logistic distribution, with location μ and spread γ."""

    location: float
    spread: float

    @np.errstate(all="ignore")
    def standardized(self, x: Floats) -> Floats:
        return ((x - self.location) / self.spread).clip(-1e300, 1e300)

    def cumulative(self, x: Floats) -> Floats:
        return sigmoid(self.standardized(x))

    def density(self, x: Floats) -> Floats:
        return sigmoid_slope(self.standardized(x)) / self.spread


def along_normal(line: Floats) -> tuple[Floats, Logistic] | None:
    """The boundary's unit normal n, and the distribution whose F(nᵀx) is h. None while there is no boundary."""
    length = float(np.hypot.reduce(line[1:], initial=0))
    if not 1e-300 < length < 1e300 or abs(float(line[0])) / 1e300 > length:
        return None
    return line[1:] / length, Logistic(-float(line[0]) / length, 1 / length)
