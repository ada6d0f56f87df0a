"""One step of gradient descent as students write it: rightly, or with the classic mistakes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.diagnoses.check.exercise import Coordinates
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.model.models import sigmoid

# Each cause, with the forms that it takes in code. A form is the slips that `Update` has to make.
MISTAKES = {
    "wrong_sign": [{"sign", "penalty_sign"}, {"sign"}],
    "sum_not_mean": [{"sum", "penalty_sum"}, {"sum"}],
    "intercept_not_updated": [{"frozen_intercept"}],
    "penalised_intercept": [{"penalised_intercept"}],
    "penalty_not_divided": [{"undivided"}],
    "no_sigmoid": [{"linear"}],
    "sigmoid_sign": [{"mirrored"}],
    "labels_pm1": [{"pm1"}],
    "broadcast": [{"mean_y"}, {"mean_h"}],
    "squared_error": [{"squared"}, {"squared", "doubled"}],
    "hard_threshold": [{"threshold"}],
    "gradient_accumulates": [{"accumulates"}, {"accumulates_mean"}],
    "sequential_update": [{"each_in_turn"}, {"intercept_first"}, {"intercept_last"}],
    "integer_theta": [{"trunc"}, {"round"}, {"floor"}],
}
# The slips in h and y, which take a pass over the points of their own.
ERROR_SLIPS = frozenset({"linear", "mirrored", "threshold", "pm1", "mean_y", "mean_h", "squared"})
SCALE_SLIPS = frozenset({"sign", "penalty_sign", "sum", "penalty_sum", "undivided", "doubled"})  # on α or λ alone
TURNS = frozenset({"each_in_turn", "intercept_first", "intercept_last"})
CUTS = frozenset({"trunc", "round", "floor"})

Mistake = tuple[tuple[str, ...], frozenset[str]]  # the causes, and their slips
NO_MISTAKE: Mistake = ((), frozenset())


def mistakes(count: int) -> list[Mistake]:
    """Every form of so many causes at once."""
    return [
        (causes, frozenset[str]().union(*forms))
        for causes in combinations(MISTAKES, count)
        for forms in product(*(MISTAKES[cause] for cause in causes))
    ]


def error_gradient(coordinates: Coordinates, thetas: Floats, slips: frozenset[str] = frozenset()) -> Floats:
    """(1/m) Σ (h − y) x for each θ, with any slips in h and y."""
    exercise = coordinates.exercise
    y = 2 * coordinates.y - 1 if "pm1" in slips else coordinates.y
    if "mean_y" in slips:
        y = np.full(len(y), y @ exercise.weights / exercise.count)
    total, mean_h = np.zeros((len(thetas), len(exercise.x))), np.zeros((len(thetas), 1))
    for rows, points, z in coordinates.scores(thetas):
        z = -z if "mirrored" in slips else z
        h = z if "linear" in slips else sigmoid(z)
        h = h.round() if "threshold" in slips else h
        error = (h - y[points]) * h * (1 - h) if "squared" in slips else h - y[points]
        if "mean_h" in slips:
            mean_h[rows, 0] += h @ exercise.weights[points] / exercise.count
        total[rows] += error * exercise.weights[points] @ exercise.x[:, points].T
    if "mean_h" in slips:
        total = mean_h * (exercise.x @ exercise.weights) - exercise.x @ (y * exercise.weights)
    return total @ coordinates.to_data.T / exercise.count


@dataclass(frozen=True)
class Update:
    """θ := θ − α ((1/m) Σ (h − y) x + (λ/m) θ) + β × the last change, but for its `slips`."""

    lr: float
    l2: float = 0.0
    momentum: float = 0.0
    slips: frozenset[str] = frozenset()

    def gain(self, count: float) -> float:
        """What the mean of (h − y) x is multiplied by."""
        slips = self.slips
        return self.lr * (count if "sum" in slips else 1) * (2 if "doubled" in slips else 1)

    def decay(self, count: float) -> float:
        """What the penalty multiplies θ by."""
        return self.lr * self.l2 * count ** (len(self.slips & {"penalty_sum", "undivided"}) - 1)

    def carry(self, count: float) -> float:
        """The share of the last change that is made again."""
        return 1 if "accumulates" in self.slips else 1 / count if "accumulates_mean" in self.slips else self.momentum

    def change(self, coordinates: Coordinates, thetas: Floats, gradient: Floats | None = None) -> Floats:
        """What one step adds to each θ, leaving out the carry. `gradient` is their `error_gradient`, if known."""
        if self.slips & TURNS:
            moved = thetas.copy()
            for terms in self.turns(coordinates):
                moved[:, terms] += self._at_once(coordinates, moved, None)[:, terms]
            change = moved - thetas
        else:
            change = self._at_once(coordinates, thetas, gradient)
        for cut in self.slips & CUTS:
            change = getattr(np, cut)(thetas + change) - thetas
        return change

    def _at_once(self, coordinates: Coordinates, thetas: Floats, gradient: Floats | None) -> Floats:
        slips, count = self.slips, coordinates.exercise.count
        if gradient is None:
            gradient = error_gradient(coordinates, thetas, slips)
        change = gradient * (self.gain(count) if "sign" in slips else -self.gain(count))
        if self.l2:
            penalised = thetas if "penalised_intercept" in slips else thetas * coordinates.penalised
            change += penalised * (self.decay(count) if "penalty_sign" in slips else -self.decay(count))
        return change * coordinates.penalised if "frozen_intercept" in slips else change

    def turns(self, coordinates: Coordinates) -> Sequence[Ints]:
        if "each_in_turn" in self.slips:
            return list(np.argsort(coordinates.columns)[:, None])
        turns = [np.flatnonzero(~coordinates.penalised), np.flatnonzero(coordinates.penalised)]
        return turns if "intercept_first" in self.slips else turns[::-1]

    def advanced(self, coordinates: Coordinates, thetas: Floats, gaps: Ints) -> Floats:
        """Each θ after its own number of steps."""
        moved, taken = thetas.copy(), 0
        for gap in np.unique(gaps).tolist():
            going = gaps >= gap
            part = moved[going]
            for _step in range(gap - taken):
                checkpoint()
                part += self.change(coordinates, part)
            moved[going], taken = part, gap
        return moved
