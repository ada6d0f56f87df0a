"""Reads what a function given as `solver` does from the steps that it took, without ever calling it."""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.lazy import remembered
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.solvers import RateSolver


@dataclass(frozen=True)
class OwnStep:
    """One step of the function, flattened: from `theta` by `move`, where gradient descent would move by `expected`."""

    theta: Floats
    move: Floats
    expected: Floats

    @property
    def ratio(self) -> float:
        """How far it went downhill, as a multiple of gradient descent's step. Uphill is negative."""
        ratio = float(self.move @ self.expected / (self.expected @ self.expected))
        return ratio if isfinite(ratio) else 1.0


def is_own_rule(segment: Segment) -> bool:
    return callable(segment.options.solver)


@remembered
def _step(segment: Segment, index: int) -> OwnStep:
    solver, before = segment.solver, segment.state_at(index)
    assert isinstance(solver, RateSolver)
    move, expected = segment.state_at(index + 1).theta - before.theta, -solver.lr_at(index) * solver.gradient(before)
    return OwnStep(before.theta.ravel(), move.ravel(), expected.ravel())


def _some_steps(segment: Segment, first: int, last: int) -> list[OwnStep]:
    """A few of the steps in this range whose two ends are both on record."""
    recorded = segment.recorded(last)
    indices = recorded[:-1][(np.diff(recorded) == 1) & (recorded[:-1] >= first)]
    return [_step(segment, int(index)) for index in indices[:: len(indices) // 8 | 1]]


@remembered
def _first_ratio(segment: Segment) -> float:
    """The `ratio` of the first step that moved θ, or 0 if none did."""
    return next((step.ratio for step in _some_steps(segment, 0, min(segment.steps, 4)) if step.move.any()), 0.0)


def lr_scale(segment: Segment) -> float:
    """What to multiply α by to compare it with gradient descent's: m for a function that sums the gradient."""
    is_known = is_own_rule(segment) and segment.steps > 0 and _first_ratio(segment) > 0
    return _first_ratio(segment) if is_known else 1.0


def linear_rule(segment: Segment, last: int) -> tuple[float, float] | None:
    """a and b, if each step returns a·θ − b·α·∇J. For gradient descent both are 1."""
    steps = _some_steps(segment, 0, min(last, 8))
    known = np.column_stack([np.ravel([step.theta for step in steps]), np.ravel([step.expected for step in steps])])
    moves = np.ravel([step.move for step in steps])
    sizes = np.abs(known).max(axis=0, initial=1e-300)
    if not np.isfinite(known).all():
        return None
    factors = np.linalg.lstsq(known / sizes, moves)[0] / sizes
    is_exact = np.abs(known @ factors - moves).max(initial=0) <= 1e-9 * np.abs(moves).max(initial=0)
    return (1 + float(factors[0]), float(factors[1])) if is_exact else None


def fault(segment: Segment, last: int) -> str | None:
    """How the steps up to `last` differ from those of any descent, if they do."""
    rule, late = linear_rule(segment, last), _some_steps(segment, last // 2, last)
    if rule is not None and abs(rule[0] - 1) > 1e-6 and last > 2:
        return "scales_theta"
    if _first_ratio(segment) < 0:
        return "uphill"
    if not any(step.move.any() for step in _some_steps(segment, 0, min(last, 4)) + late):
        return "still"
    ends = np.array([step.theta + step.move for step in _some_steps(segment, 0, min(last, 4))])
    if rule is None and np.abs(ends).max(initial=0) < 1e9 and np.allclose(ends, ends.round(), rtol=0, atol=1e-9):
        return "whole_numbers"
    first = _some_steps(segment, 0, 1)  # it has no velocity yet that could excuse it
    if any((step.move * step.expected < -0.01 * np.abs(step.move * step.expected).max()).any() for step in first):
        return "strays"
    # Momentum may climb for a while, but not over the whole second half of a run.
    if rule is None and last >= 16 and late and max(step.ratio for step in late) < 1e-3 * lr_scale(segment):
        return "stalls"
    return None
