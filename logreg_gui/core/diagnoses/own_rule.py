"""Reads what a function given as `solver` does from the steps that it took, without ever calling it."""

from math import isfinite

import numpy as np

from logreg_gui.core.lazy import remembered
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.solvers import RateSolver


def is_own_rule(segment: Segment) -> bool:
    return callable(segment.options.solver)


@remembered
def first_step_ratio(segment: Segment) -> float:
    """How far the function went downhill on its first step, as a multiple of α∇J. Uphill is negative."""
    solver = segment.solver
    assert isinstance(solver, RateSolver)
    before = segment.state_at(0)
    gradient = solver.gradient(before)
    moved = before.theta - segment.state_at(1).theta
    ratio = float(np.vdot(moved, gradient) / (solver.lr_at(0) * np.vdot(gradient, gradient)))
    return ratio if isfinite(ratio) else 1.0


def lr_scale(segment: Segment) -> float:
    """What to multiply α by to compare it with gradient descent's: m for a function that sums the gradient."""
    is_known = is_own_rule(segment) and segment.steps > 0 and first_step_ratio(segment) > 0
    return first_step_ratio(segment) if is_known else 1.0
