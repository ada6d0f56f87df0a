"""Linear regression of y on one feature, which the curve h is compared with."""

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.problem import Problem


@np.errstate(all="ignore")
def straight_line(problem: Problem, at: Floats) -> Floats:
    """The least-squares line through the training points, at these values of the feature."""
    x, y, weights = problem.X[:, 0], problem.y, problem.weights
    centre, level = np.average(x, weights=weights), np.average(y, weights=weights)
    spread = np.abs(x - centre).max() or 1.0  # so that no square overflows
    offsets = (x - centre) / spread
    variance = np.average(offsets**2, weights=weights)
    slope = np.average(offsets * (y - level), weights=weights) / variance if variance else 0.0
    return level + slope * (at - centre) / spread
