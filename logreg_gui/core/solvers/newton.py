"""Newton's method: θ −= H⁺g, shortened where the full step fails to lower J enough."""

from math import inf, isnan
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.lazy import lazy
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.model.objective import Objective, Value
from logreg_gui.core.optimum.newton_step import newton_direction, take_step
from logreg_gui.core.solvers.base import Memory, State
from logreg_gui.core.solvers.searching import SearchingSolver

_PATIENCE = 100  # steps
_NOT_COMPUTED: Any = None
_ON_PATH: Memory = (np.zeros(0),)


class Newton(SearchingSolver):
    """From θ = 0 the search for the optimum has taken these very steps, so they are read from its path."""

    title = "Newton's method"
    short_title = "Newton"
    uses_hessian = True
    about = "Fits a bowl to J; jumps to its bottom."

    @property
    def basis(self) -> Basis:
        return self.problem.frame

    @property
    def objective(self) -> Objective:
        return self.problem.framed_objective

    def init(self, theta: Floats, memory: Memory = (), age: int = 0) -> State:
        if not theta.any():
            return self._on_path(0)
        return State(theta, self.objective.evaluate(theta, 0), memory, age)

    def step(self, state: State, index: int) -> State:
        if state.memory and state.age + 1 < self._path_length:
            return self._on_path(state.age + 1)
        optimum = self.problem.optimum
        if not (optimum.exists or optimum.separable) and state.age >= max(self._path_length, _PATIENCE):
            # Rounding hides the optimum, and to search on until the step limit would take minutes.
            return State(state.theta, state.value or self.objective.evaluate(state.theta, 0), (), state.age + 1)
        after = super().step(State(state.theta, state.value, (), state.age), index)
        is_delicate = any(descent.delicate for descent in optimum.descents)
        if is_delicate and _cost(state) - _cost(after) < (_cost(after) - optimum.cost) / 100:
            # Where rounding stalls plain steps, go straight to where the more careful search ended.
            theta = optimum.classifier.theta
            return min(after, State(theta, self.objective.evaluate(theta, 0), (), after.age), key=_cost)
        return after

    @lazy
    def _path_length(self) -> int:
        return max(len(descent.thetas) for descent in self.problem.optimum.descents)

    def _on_path(self, age: int) -> State:
        descents = self.problem.optimum.descents
        if len(descents) == 1:
            theta, cost, parts = descents[0].thetas[age], descents[0].costs[age], None
        else:
            theta = np.concatenate([descent.thetas[: age + 1][-1] for descent in descents])
            parts = np.array([descent.costs[: age + 1][-1] for descent in descents])
            cost = float(parts.sum())
        return State(theta, None if isnan(cost) else Value(cost, _NOT_COMPUTED, _NOT_COMPUTED, parts), _ON_PATH, age)

    def search(self, theta: Floats, value: Value, memory: Memory) -> tuple[Floats, Value, Memory] | None:
        if self.problem.model.name != "ovr":
            found = _newton_step(self.objective, theta, value)
            return None if found is None else (*found, ())
        # The classifiers are independent, so each shortens its own step.
        moved = theta.copy()
        for row in range(len(theta)):
            found = _newton_step(self.problem.objective_in(self.basis, row=row), theta[row : row + 1])
            if found is not None:
                moved[row] = found[0][0]
        return None if np.array_equal(moved, theta) else (moved, self.objective.evaluate(moved, 0), ())


def _cost(state: State) -> float:
    return state.value.cost if state.value else inf


def _newton_step(objective: Objective, theta: Floats, value: Value | None = None) -> tuple[Floats, Value] | None:
    if value is None or value.hessian is None:
        value = objective.evaluate(theta, 2)
    direction = newton_direction(objective, theta, value.gradient, value.hessian)
    if direction.gain < 1e-28 and value.cost <= objective.cost(0 * theta):
        return None
    return take_step(objective, theta, value.cost, direction)
