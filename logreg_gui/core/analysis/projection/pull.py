"""How each point pulls on the boundary."""

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.model.classifier import Classifier


def pulls(classifier: Classifier, basis: Basis, X: Floats, y: Ints, row: int | None = None) -> Floats:
    """Each point's share of −∇J in the first two terms after the intercept, as (points, 2) and at most 1 long.

    It is the pull on one `row` of θ, or else on that of the point's own class.
    """
    model = classifier.model
    errors = model.hypotheses(classifier.scores(X)) - model.targets(y)
    rows = np.minimum(y, model.rows - 1) if row is None else row
    terms = basis.expand(X)[1:3]
    shares: Floats = -errors[rows, np.arange(len(y))] * terms / max(float(np.hypot(*terms).max()), 1e-300)
    return shares.T
