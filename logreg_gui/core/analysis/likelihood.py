"""The log-likelihood ℓ, and how it changes with one coefficient. L itself would underflow, so it stays a logarithm."""

from dataclasses import dataclass
from math import floor, log

import numpy as np

from logreg_gui.core.analysis.two_sided import TwoSided
from logreg_gui.core.arrays import Floats, Ints, blocks
from logreg_gui.core.model.models import sigmoid, softplus
from logreg_gui.text.numbers import number

_KNOTS = 33
_PLACES = 321


@np.errstate(all="ignore")
def log_likelihood(sides: TwoSided, X: Floats, y: Ints) -> float:
    total = sum(float(sides.costs(sides.classifier.scores(X[block]), y[block]).sum()) for block in blocks(len(y)))
    return -min(total, 1e308)


def exponential(power: float, digits: int = 3) -> str:
    """e to this power as text, also far outside a float's range."""
    if abs(power) < 700:
        return number(np.exp(power), digits)
    tens = power / log(10)
    if abs(tens) > 1e9:
        return f"exp({number(power, digits)})"
    mantissa, _, carry = f"{10 ** (tens - floor(tens)):.{digits - 1}e}".partition("e")
    return f"{mantissa}e{floor(tens) + int(carry)}".replace("-", "−")


@dataclass(frozen=True, eq=False)
class Profile:
    """The mean cost −ℓ/m at each of `values` for the coefficient `term`, which stands at `current`."""

    term: int
    current: float
    values: Floats
    costs: Floats


@np.errstate(all="ignore")
def profile(sides: TwoSided, X: Floats, y: Ints, best: Floats | None = None, sample: Ints | None = None) -> Profile:
    """Along the first coefficient whose term varies, over a range that also holds its value in the θ `best`.

    With a `sample` the curve takes its bend from those points, and its slope from all, so that its peak is true.
    """
    classifier, row = sides.classifier, sides.row
    few, labels = (X, y) if sample is None else (X[sample], y[sample])
    design, scores = classifier.basis.expand(few), classifier.scores(few)
    term = next((term for term in (1, 2) if np.ptp(design[term]) > 0), 0)
    current = float(classifier.theta[row, term])
    goal = current if best is None else float(best[row, term])
    reach = max(2.5 / max(float(np.abs(design[term]).mean()), 1e-150), 0.6 * abs(goal), 1.15 * abs(current - goal))
    knots, places = (goal + reach * np.linspace(-1, 1, count) for count in (_KNOTS, _PLACES))
    values = np.union1d(places, [current])
    # With the other rows held, a point's cost depends on this one through the log-odds of its class alone.
    own = TwoSided(classifier, classifier.model.row_classes[row])
    z, signs = own.log_odds(scores), np.where(labels == own.code, -1.0, 1.0)
    wrongness = (signs * (z + (knots - current)[:, None] * design[term])).clip(-1e300, 1e300)
    rest = float(sides.costs(scores, labels).mean() - softplus(signs * z).mean())
    costs = _smoothed(softplus(wrongness).mean(axis=1)) + rest
    if sample is not None:
        drawn = np.interp(current, places, np.gradient(costs) / (places[1] - places[0]))
        costs += np.nan_to_num((_slope(own, X, y, term) - drawn) * (places - current)).clip(-1e300, 1e300)
    return Profile(term, current, values, np.interp(values, places, costs))


def _slope(sides: TwoSided, X: Floats, y: Ints, term: int) -> float:
    classifier, total = sides.classifier, 0.0
    for block in blocks(len(y)):
        errors = sigmoid(sides.log_odds(classifier.scores(X[block]))) - (y[block] == sides.code)
        total += float(errors @ classifier.basis.expand(X[block])[term])
    return total / len(y)


def _smoothed(costs: Floats) -> Floats:
    """A cubic through evenly spaced values. L magnifies every corner of ℓ, so straight pieces would show."""
    slopes, places = np.gradient(costs, edge_order=2), np.linspace(0, len(costs) - 1, _PLACES)
    left = np.minimum(places.astype(int), len(costs) - 2)
    t, rise = places - left, np.diff(costs)[left]
    curve: Floats = (
        costs[left] + t * rise + t * (1 - t) * ((1 - t) * (slopes[left] - rise) - t * (slopes[left + 1] - rise))
    )
    return curve
