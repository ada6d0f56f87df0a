"""How much more the terms make J curve one way than another, and which terms do that."""

import numpy as np

from logreg_gui.core.lazy import remembered
from logreg_gui.core.problem import Problem
from logreg_gui.core.subsample import subsample


@remembered
def condition_number(problem: Problem, standardize: bool) -> float:
    """The largest curvature over the smallest, leaving out directions that change no score."""
    curvatures, scaled = (
        np.linalg.eigvalsh(subsample(problem, standardize=choice).objective.bounding_hessian)
        for choice in (standardize, True)
    )
    rank = int(np.count_nonzero(scaled > 1e-14 * scaled[-1]))
    return float(curvatures[-1] / max(curvatures[-rank], 1e-16 * curvatures[-1]))
