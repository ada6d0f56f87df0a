"""Whether the costs that someone reports are J, and if not, what they are."""

from collections.abc import Callable, Iterator

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.diagnoses.check.exercise import Coordinates
from logreg_gui.core.diagnoses.check.update import error_gradient
from logreg_gui.core.diagnoses.check.verdict import Hint
from logreg_gui.core.model.models import Binary, sigmoid

PointCost = Callable[[Floats, Floats], Floats]  # of the scores and y

_EPSILON = 1e-5  # the most that people add to h, or clip it to, to keep log h finite
_SATURATED = 15  # beyond this score, 1 − h loses its digits in single precision, and further on it rounds to 0
_WRONG_COSTS: dict[str, PointCost] = {
    "cost_positive_only": lambda z, y: y * _log_loss(z, y),
    "cost_inner_sign": lambda z, y: (2 * y - 1) * _log_loss(z, y),
    "cost_swapped": lambda z, y: _log_loss(z, 1 - y),
    "cost_squared": lambda z, y: np.square(sigmoid(z) - y),
}


def _log_loss(z: Floats, y: Floats) -> Floats:
    return Binary(2).point_costs(z[None], y.astype(np.intp))


def _guarded_loss(z: Floats, y: Floats) -> Floats:
    return -np.log(np.exp(-_log_loss(z, y)) + _EPSILON)


def costs_at(coordinates: Coordinates, thetas: Floats, l2: float = 0, point_cost: PointCost = _log_loss) -> Floats:
    """J at each θ."""
    exercise = coordinates.exercise
    total = np.zeros(len(thetas))
    for rows, points, z in coordinates.scores(thetas):
        total[rows] += point_cost(z, coordinates.y[points].astype(float)) @ exercise.weights[points]
    return total / exercise.count + l2 * _penalty(coordinates, thetas)


def _penalty(coordinates: Coordinates, thetas: Floats) -> Floats:
    return np.asarray(np.square(thetas) @ coordinates.penalised / (2 * coordinates.exercise.count))


def cost_blur(coordinates: Coordinates, thetas: Floats, blur: Floats, l2: float) -> Floats:
    """How far J may be out at a θ that is out by `blur`."""
    gradient = error_gradient(coordinates, thetas) + l2 / coordinates.exercise.count * thetas
    return np.asarray((np.abs(gradient) * blur).sum(axis=1) + np.square(blur @ coordinates.sizes) / 8)


class Costs:
    """Reported `costs`, each good to its `rounding`, and the θs that they should belong to, each good to its `blur`."""

    def __init__(
        self, coordinates: Coordinates, thetas: Floats, blur: Floats, costs: Floats, rounding: Floats, l2: float
    ) -> None:
        rows = np.flatnonzero(~np.isnan(costs) & np.isfinite(thetas).all(axis=1))
        self.coordinates, self.l2, self.rows = coordinates, l2, rows
        self.thetas, self.costs = thetas[rows], costs[rows]
        self.right = costs_at(coordinates, self.thetas, l2)
        self.slack = 1.5 * cost_blur(coordinates, self.thetas, blur[rows], l2) + 2e-6 * self.right
        self.rounding = rounding[rows]

    def misses(self) -> Ints:
        """The places in `rows` of the costs that are not J, allowing for the usual ways of avoiding log 0."""
        allowed = self.slack + self.rounding
        is_high = self.costs > self.right + allowed
        is_low = self.costs < costs_at(self.coordinates, self.thetas, self.l2, _guarded_loss) - allowed
        if is_high.any():
            is_high &= (
                costs_at(self.coordinates, self.thetas, 0, lambda z, y: (np.abs(z) > _SATURATED).astype(float)) == 0
            )
        return np.flatnonzero(is_high | is_low)

    def fitted_l2(self) -> float:
        """The λ that would best account for the costs."""
        penalty, excess = _penalty(self.coordinates, self.thetas), self.costs - self.right
        return self.l2 + float(np.nan_to_num(penalty @ excess / (penalty @ penalty), posinf=0, neginf=0))

    def hint(self) -> Hint | None:
        """What the costs are instead of J."""
        count, finite = self.coordinates.exercise.count, np.isfinite(self.costs)
        if finite.sum() < 2:
            return None if finite.all() else Hint("cost_not_finite")
        for hint, values in self._suspects():
            factor = float(values[finite] @ self.costs[finite] / (values[finite] @ values[finite]))
            allowed = 2 * (abs(factor) * (self.slack + 2 * _EPSILON) + self.rounding)
            if not (np.abs(factor * values - self.costs) <= allowed)[finite].all():
                continue
            if hint.code == "cost_factor":
                named = {"cost_negative": -1, "cost_sum": count, "cost_negative_sum": -count}
                named |= {"cost_log10": 1 / np.log(10), "cost_log2": 1 / np.log(2)}
                code = next((code for code, value in named.items() if abs(factor / value - 1) < 0.002), hint.code)
                return Hint(code, values=(factor,))
            if hint.code in _WRONG_COSTS or abs(factor - 1) < 0.002:
                return hint
        return None

    def _suspects(self) -> Iterator[tuple[Hint, Floats]]:
        coordinates, thetas, l2 = self.coordinates, self.thetas, self.fitted_l2()
        penalty = _penalty(coordinates, thetas)
        yield Hint("cost_factor"), self.right
        if self.l2:
            yield Hint("cost_without_penalty"), self.right - self.l2 * penalty
            intercept = np.square(thetas) @ ~coordinates.penalised / (2 * coordinates.exercise.count)
            yield Hint("cost_penalised_intercept"), self.right + self.l2 * intercept
        yield Hint("cost_other_l2", values=(l2, self.l2)), self.right + (l2 - self.l2) * penalty
        for code, point_cost in _WRONG_COSTS.items():
            yield Hint(code), costs_at(coordinates, thetas, self.l2, point_cost)
