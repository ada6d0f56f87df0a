"""The solver `auto`, whose steps are those of the search for the optimum."""

from math import isnan
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.model.objective import Objective, Value
from logreg_gui.core.optimum.search import Search, Visit
from logreg_gui.core.solvers.base import Memory, Solver, State
from logreg_gui.i18n import N_

_NOT_COMPUTED: Any = None
_NEAR = 1e-9  # above the default `tol`
_NEAR_A_LIMIT = 1e-3  # the widest `separation_slack`


class Auto(Solver):
    """The first step runs the whole search. The memory is the θ that it started from, and the place on its path."""

    title = N_("Automatic")
    short_title = N_("Auto")
    about = N_("The quickest way to the optimum.")
    takes_l1 = True
    finds_optimum = True

    _known: tuple[Floats, list[list[Visit]]] | None = None

    @property
    def basis(self) -> Basis:
        return self.problem.frame

    @property
    def objective(self) -> Objective:
        return self.problem.framed_objective

    def init(self, theta: Floats, memory: Memory = (), age: int = 0) -> State:
        model = self.problem.model
        if theta.any():
            return State(theta, self.objective.evaluate(theta, 0), (), age)
        costs = [np.log(2)] * model.rows if model.has_independent_rows else [np.log(model.classes)]
        return State(theta, self._value(costs), (), age)

    def step(self, state: State, index: int) -> State:
        origin, place = state.memory or (state.theta, np.zeros(1))
        visits = self._visits(origin, int(place[0]) + 1)
        theta = np.concatenate([visit.theta for visit in visits])
        return State(theta, self._value([visit.cost for visit in visits]), (origin, place + 1), state.age + 1)

    def effort(self, state: State) -> tuple[float, float]:
        origin, place = state.memory
        pairs = list(zip(self._visits(origin, 0), self._visits(origin, int(place[0])), strict=True))
        rows = sum(last.rows_read - first.rows_read for first, last in pairs)
        return rows / (self.problem.count * self.problem.shape[0]), sum(last.time - first.time for first, last in pairs)

    def accepts(self, memory: Memory) -> bool:
        return [array.shape for array in memory] == [self.problem.shape, (1,)] and 0 <= memory[1][0] < 1e15

    @property
    def memory_bytes(self) -> int:
        return 0

    def _value(self, costs: list[float]) -> Value | None:
        parts = np.array(costs) if self.problem.model.has_independent_rows else None
        return None if isnan(cost := float(sum(costs))) else Value(cost, _NOT_COMPUTED, _NOT_COMPUTED, parts)

    def _visits(self, origin: Floats, place: int) -> list[Visit]:
        """Where each of the searches from `origin` stands after so many steps."""
        known, problem = self._known, self.problem
        if known is None or known[0] is not origin:
            start = Classifier(problem.model, self.basis, origin)
            optimum = problem.optimum_from(start) if origin.any() else problem.optimum
            known = self._known = origin, [self._steps(search) for search in optimum.searches]
        return [path[min(place, len(path) - 1)] for path in known[1]]

    @staticmethod
    def _steps(search: Search) -> list[Visit]:
        """A run ends once J is within `tol` of J*, long before θ has all its digits. So those last steps are one."""
        first, *middle = search.path[:-1] or search.path
        near = search.cost + (_NEAR_A_LIMIT if search.kind == "quasi" else _NEAR)
        return [first, *(visit for visit in middle if not visit.cost < near), search.path[-1]]
