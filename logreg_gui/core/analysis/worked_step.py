"""One step of a run with all its intermediate numbers, taken from the solver itself, in the working coordinates."""

from copy import copy
from dataclasses import dataclass
from math import isfinite

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.model.basis import convert
from logreg_gui.core.optimum.newton_step import newton_direction
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.solvers import Memory, RateSolver, State
from logreg_gui.core.solvers.newton import Newton
from logreg_gui.core.solvers.searching import LineSearch, QuasiNewton

_LONGEST_REPLAY = 2000  # steps
_LARGEST_MATRIX = 3


@dataclass(frozen=True, eq=False)
class RateMove:
    """A step with an α. `unshrunk` is θ before the L1 penalty has had its turn."""

    rate: float
    age: int  # 1 on the first step
    before: Memory
    after: Memory
    unshrunk: Floats


@dataclass(frozen=True, eq=False)
class SearchMove:
    """θ − length × direction. `matrix` is H or the estimate of H⁻¹, where that is small enough to show."""

    length: float
    direction: Floats
    is_downhill: bool = False  # the direction is ∇J itself
    matrix: Floats | None = None


class WorkedStep:
    """The step from `result` to the next. It may block, and it never changes the run.

    A user's function may keep a state of its own, so it is never called here: `following` is None until the run has
    taken the step. `move` is None where nothing more than the change in θ is known.
    """

    @np.errstate(all="ignore")
    def __init__(self, result: StepResult, row: int = 0) -> None:
        self.result, self.row = result, row
        self.problem, self._segment, self._index = result.problem, result.segment, result.index
        self._solver = copy(result.segment.solver)  # another thread may be stepping with the original
        self._state = self._state_before()
        self.theta = self._working(self._state.theta)
        self.cost = self.loss = result.cost  # `loss` leaves out the penalty
        self.batch: Ints | None = self._solver.batch(self._state.age)
        self.gradient = self._gradient()
        self.penalty_cost, self.penalty_gradient = 0.0, np.zeros_like(self.theta)
        if (penalty := self.problem.objective.penalty) is not None:
            self.penalty_cost = float(penalty.row_costs(self.theta).sum())
            self.loss = self.problem.objective.unpenalised_cost(self.theta)
            penalty.add_gradient(self.theta, self.penalty_gradient)
        self.overflows = False
        self.following = self._following()
        self.move = None if self.following is None else self._move(self.following)

    @classmethod
    def at(cls, result: StepResult, row: int = 0) -> "WorkedStep":
        """The step that comes next; for a user's function that has not taken it yet, the one before."""
        segment = result.segment
        is_unknown = callable(result.options.solver) and result.index >= segment.steps
        looks_back = is_unknown and result.index > 0 and segment.diverged_at is None
        return cls(StepResult(result.run, result.steps - 1) if looks_back else result, row)

    def _working(self, theta: Floats) -> Floats:
        return convert(theta, self._solver.basis, self.problem.basis)

    def _state_before(self) -> State:
        segment, index = self._segment, self._index
        if index == segment.steps:
            return segment.state
        return segment.exact_state(index) if index <= _LONGEST_REPLAY else segment.state_at(index)

    def _gradient(self) -> Floats:
        if isinstance(self._solver, RateSolver):
            return self._solver.gradient(self._state)
        return self.problem.objective.evaluate(self.theta).gradient

    def _following(self) -> Floats | None:
        segment, index = self._segment, self._index
        if segment.diverged_at is not None and index >= segment.diverged_at:
            self.overflows = True
            return None
        if index < segment.steps:
            is_at_hand = segment.repeatable or segment.nearest(index + 1) == index + 1
            return self._working(segment.state_at(index + 1).theta) if is_at_hand else None
        if callable(segment.options.solver):
            return None
        after = self._solver.step(self._state, index)
        # The engine keeps no θ whose squared length overflows.
        self.overflows = not isfinite(
            float(np.vdot(after.theta, after.theta)) + (after.value.cost if after.value else 0)
        )
        return None if self.overflows else self._working(after.theta)

    def _move(self, following: Floats) -> RateMove | SearchMove | None:
        solver, state = self._solver, self._state
        if isinstance(solver, RateSolver):
            rate, age = solver.lr_at(self._index), state.age + 1
            if callable(solver.options.solver) or len(state.memory) != solver.slots:
                return RateMove(rate, age, (), (), following)
            unshrunk, memory = solver.update(state.theta, self.gradient, rate, state.memory, age)
            return RateMove(rate, age, state.memory, memory, unshrunk)
        if isinstance(solver, Newton):
            return self._along(following, *self._newton())
        if isinstance(solver, QuasiNewton) and state.memory:
            direction = solver.apply(state.memory, self.gradient.ravel()).reshape(self.theta.shape)
            units = np.eye(self.theta.size) if self.theta.size <= _LARGEST_MATRIX else None
            matrix = None if units is None else np.array([solver.apply(state.memory, unit) for unit in units])
            if move := self._along(following, direction, matrix):
                return move
        return self._along(following, self.gradient) if isinstance(solver, LineSearch | QuasiNewton) else None

    def _newton(self) -> tuple[Floats, Floats | None]:
        """Its direction is found where the solver finds it, as other coordinates may lose it to rounding."""
        objective, theta = self._solver.objective, self._state.theta
        value = objective.evaluate(theta, 2)
        direction = self._working(newton_direction(objective, theta, value.gradient, value.hessian).step)
        is_small = self.theta.size <= _LARGEST_MATRIX
        return direction, self.problem.objective.evaluate(self.theta, 2).hessian if is_small else None

    def _along(self, following: Floats, direction: Floats, matrix: Floats | None = None) -> SearchMove | None:
        """The length that the search chose, read off the step. None if the step did not go this way."""
        objective = self.problem.objective
        pull = direction
        if objective.penalty is not None and objective.penalty.lasso is not None:
            pull = (direction + objective.penalty.lasso * np.sign(following)) * (following != 0)
        # One-vs-rest's classifiers may each choose a length of their own.
        rows = slice(self.row, self.row + 1) if self.problem.model.name == "ovr" else slice(None)
        change, pull = (self.theta - following)[rows], pull[rows]
        length = float(np.vdot(change, pull) / np.vdot(pull, pull)) if change.any() else 0.0
        if not isfinite(length):
            return None
        miss = np.abs(objective.shrink(self.theta - length * direction, length) - following)[rows]
        if not (miss <= 1e-5 * np.abs(change).max() + 1e-13 * np.abs(following[rows])).all():
            return None
        return SearchMove(length, direction, direction is self.gradient, matrix)
