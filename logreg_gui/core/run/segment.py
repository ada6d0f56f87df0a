"""A stretch of a run during which the points and the options stay the same."""

from math import inf, isfinite, isnan
from time import perf_counter
from typing import Literal

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.lazy import is_known, lazy
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.options import Options
from logreg_gui.core.run.record import Record
from logreg_gui.core.solvers import Memory, State

Status = Literal["running", "converged", "separable", "diverged", "max_steps"]


class Segment:
    """Steps are only ever appended, by one thread at a time. Making a segment computes nothing.

    `memory` and `age` carry a solver's velocity over from the segment before. With a `byte_limit`, as in the
    window, the record also keeps the memory of each step, and forgets its oldest steps at that size.
    """

    def __init__(
        self,
        problem: Problem,
        options: Options,
        init: Classifier,
        memory: Memory = (),
        age: int = 0,
        byte_limit: float = inf,
    ) -> None:
        self.problem, self.options, self.init = problem, options, init
        self.memory, self.age, self.byte_limit = memory, age, byte_limit
        self.solver = options.solver_type(problem, options)
        self.steps = 0
        self.diverged_at: int | None = None
        self.seconds = 0.0  # spent in the solver's steps
        self._record: Record | None = None
        self._state: State | None = None

    @lazy
    def _beginning(self) -> tuple[State, Record]:
        init = self.init
        theta = init.theta_in(self.solver.basis) if init.theta.any() else init.theta
        state = self.solver.init(theta, self.memory, self.age)
        slots = self.solver.slots if self.byte_limit < inf else 0
        record = Record.empty(16, self.problem.shape, self.problem.model.name == "ovr", slots)
        record.write(0, state)
        if not isfinite(record.costs[0]):
            record.costs[0], self.diverged_at = np.finfo(float).max, 0
        return state, record

    @property
    def is_ready(self) -> bool:
        """Whether `record` can be read without a pass over the points."""
        return self._record is not None or is_known(self, "_beginning")

    @property
    def record(self) -> Record:
        return self._record or self._beginning[1]

    @property
    def state(self) -> State:
        """The solver's state after the last recorded step."""
        return self._state or self._beginning[0]

    @property
    def first(self) -> int:
        """The oldest step that is still on record."""
        return self._record.first if self._record else 0

    @property
    def nbytes(self) -> int:
        """Roughly what the steps and the solver's own tables take."""
        size = self.problem.shape[0] * self.problem.shape[1]
        tables = 8 * self.problem.count * self.options.asks_for_batches if self.solver.has_lr else 8 * size**2
        return 4000 + tables + (self.record.nbytes if self.is_ready else 0)

    def restore(self, record: Record, memory: Memory, diverged_at: int | None) -> None:
        """Take over saved steps, and the solver's memory after the last of them."""
        self.steps, self.diverged_at = record.first + len(record.costs) - 1, diverged_at
        self._record, self._state = record, State(record.thetas[-1], None, memory, self.age + self.steps)

    @np.errstate(all="ignore")
    def advance(self, goal: float = inf, *, past_end: bool = False, seconds: float = inf) -> None:
        """Take steps until there are `goal`, the time is up, or the run ends (unless `past_end`)."""
        state, record, step = self.state, self.record, self.solver.step
        if not past_end:
            if self.status(self.steps) != "running":
                return
            goal = min(goal, self.options.steps)
        enough = -inf if past_end else self._finish_line[0]
        full = record.first + len(record.costs)
        began = now = perf_counter()
        try:
            while self.steps < goal and now - began <= seconds:
                checkpoint()
                index = self.steps
                if self.diverged_at is None:
                    after = step(state, index)
                    flat = after.theta.ravel()
                    if isfinite(flat.dot(flat)) and (after.value is None or isfinite(after.value.cost)):
                        state = after
                    else:
                        self.diverged_at = index
                        if not past_end:
                            return
                if index + 1 == full:
                    record = self._record = record.with_room(self.byte_limit)
                    full = record.first + len(record.costs)
                record.write(index + 1, state)
                self._state, self.steps = state, index + 1
                now = perf_counter()
                if state.value is not None and state.value.cost < enough and self._has_arrived(index + 1):
                    return
        finally:
            self.seconds += now - began

    @lazy
    def _finish_line(self) -> tuple[float, Floats | None]:
        """The J below which the run may have ended, and for one-vs-rest the Jₖ that each row has to beat."""
        if self.options.tol == 0:
            return -inf, None
        descents = self.problem.optimum.descents
        slack = self.problem.separation_slack / len(descents)
        lines = [
            descent.cost + (slack if descent.separable else max(self.options.tol, 4e-15 * descent.cost))
            if descent.kind != "unknown"
            else -inf
            for descent in descents
        ]
        return sum(lines), np.array(lines) if len(lines) > 1 else None

    def _has_arrived(self, index: int) -> bool:
        total, lines = self._finish_line
        if total == -inf or not self.cost(index) < total:
            return False
        record = self.record
        return lines is None or record.parts is None or bool((record.parts[index - record.first] < lines).all())

    def status(self, index: int) -> Status:
        """Why the run has ended at this step, or "running". It may have to find the optimum first."""
        if self.record and self.diverged_at is not None and index >= self.diverged_at:
            return "diverged"
        # A step whose cost the solver skipped cannot end the run, or pausing there would change the run.
        measured = self.solver.measures(index) or index >= self.options.steps
        if measured and self._has_arrived(index):
            return "separable" if self.problem.optimum.separable else "converged"
        return "max_steps" if index >= self.options.steps else "running"

    def known_status(self, index: int) -> Status | None:
        """The status, if that takes no pass over the points."""
        has_optimum = self.options.tol == 0 or self.problem.known_optimum is not None
        if not (has_optimum and self.is_ready):
            return None
        if self.known_cost(index) is None:
            return "running" if index < self.options.steps and self.diverged_at is None else None
        return self.status(index)

    def classifier(self, index: int) -> Classifier:
        if index == 0:
            return self.init
        record = self.record
        return Classifier(self.problem.model, self.solver.basis, record.thetas[max(index - record.first, 0)])

    def state_at(self, index: int) -> State:
        """θ in the solver's basis, with whatever of the solver's memory was kept for that step."""
        record = self.record
        row = max(index - record.first, 0)
        memory = () if record.memories is None else tuple(record.memories[row].copy())
        return State(record.thetas[row], None, memory, self.age + index)

    def known_cost(self, index: int) -> float | None:
        if not self.is_ready:
            return None
        record = self.record
        cost = record.costs.item(max(index - record.first, 0))
        return None if isnan(cost) else cost

    def cost(self, index: int) -> float:
        """J on all the training points, worked out now if the solver had no need of it."""
        record = self.record
        row = max(index - record.first, 0)
        if isnan(record.costs.item(row)):
            value = self.solver.objective.evaluate(record.thetas[row], 0)
            if record.parts is not None:
                record.parts[row] = value.parts
            record.costs[row] = min(value.cost, np.finfo(float).max)
        return record.costs.item(row)

    def known_costs(self, last: int) -> Floats:
        """J from step `first` to `last`, with NaN where nobody has needed it."""
        record = self.record
        return record.costs[: max(last + 1 - record.first, 0)]
