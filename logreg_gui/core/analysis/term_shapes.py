"""Terms that might be added to a model, and the shape of each."""

from itertools import combinations

import numpy as np

from logreg_gui.core.analysis.probe import typical_row
from logreg_gui.core.analysis.projection.base import grid_nodes
from logreg_gui.core.analysis.projection.columns import Slice
from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.model.terms import Factor, Term, Terms, own_factors

_MOST_SQUARED, _MOST_MIXED, _MOST_WAVED = 30, 6, 2  # with more quantities than these, the list would bury the rest


def offered_terms(terms: Terms) -> list[Term]:
    """Every feature's own terms, then those in use, then the usual curved ones."""
    levels = terms.levels
    quantities = [feature for feature, own in enumerate(levels) if own is None]
    offered: list[Term] = [(factor,) for feature in range(len(levels)) for factor in own_factors(feature, levels)]
    offered += terms.factors[1:]
    if len(quantities) <= _MOST_SQUARED:
        offered += [(Factor(feature, 2),) for feature in quantities]
    if len(quantities) <= _MOST_MIXED:
        offered += [(Factor(first), Factor(second)) for first, second in combinations(quantities, 2)]
    if len(quantities) <= _MOST_WAVED:
        offered += [(Factor(feature, function="sin"),) for feature in quantities]
    return list({frozenset(term): term for term in offered}.values())


@np.errstate(all="ignore")
def term_shape(points: Dataset, terms: Terms, term: Term, size: int) -> Floats:
    """The term's values from −1 to 1 on a square grid, or 0 where it has none.

    The grid spans the plane of two features, and else the term's own first two.
    """
    own = tuple(dict.fromkeys(factor.feature for factor in term))
    axes = (0, 1) if len(points.features) == 2 else own[:2]
    sample = points.X[:: len(points) // 1000 + 1][:, [axes[0], axes[-1]]]
    (left, bottom), (right, top) = sample.min(axis=0).tolist(), sample.max(axis=0).tolist()
    area = ((left + right) / 2, (bottom + top) / 2), ((right - left) / 2, (top - bottom) / 2)
    plane = Slice(axes, typical_row(points, terms.levels), tuple(terms.levels[axis] for axis in axes))
    alone = Basis(Terms(terms.features, terms.levels, (term,), None))
    values = alone.expand(plane.rows(*grid_nodes(area, (size, size))))[1]
    known = values[np.isfinite(values)]
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    # A term that changes sign is blank at 0. Any other is blank in the middle of its range.
    middle = 0 if low < -0.2 * high and high > -0.2 * low else low / 2 + high / 2
    shape: Floats = np.nan_to_num((values - middle) / max(high - middle, middle - low), posinf=0, neginf=0)
    return shape.reshape(size, size)
