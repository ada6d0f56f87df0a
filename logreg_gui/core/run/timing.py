"""What a run's steps cost, in passes over the points and in time.

Both are measured by taking steps again on a private copy of the problem. So the figures leave out whatever else
the program was doing, and a run that was saved has them too.
"""

from dataclasses import dataclass, replace
from time import thread_time
from weakref import WeakKeyDictionary

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.model.objective import Objective, Value
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.run import Run
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.solvers import RateSolver, State

_TIMED_SECONDS, _TIMED_STEPS = 0.004, 4  # at least this much of a solver whose steps are all alike
_UNWATCHED = 2**40  # a step number after which, for as many again, a batch solver does not look at J


@dataclass(frozen=True, eq=False)
class _Totals:
    """Passes and seconds after each of the first steps, as (steps + 1, 2). With `repeats` they go on in proportion."""

    table: Floats
    repeats: bool

    def covers(self, index: int) -> bool:
        return self.repeats or index < len(self.table)

    def at(self, indices: Ints) -> Floats:
        if self.repeats:
            return np.outer(indices, self.table[1])
        return np.where((indices < len(self.table))[:, None], self.table.take(indices, axis=0, mode="clip"), np.nan)


_measured: WeakKeyDictionary[Segment, _Totals] = WeakKeyDictionary()


class _CountingProblem(Problem):
    def __init__(self, problem: Problem) -> None:
        vars(self).update({name: value for name, value in vars(problem).copy().items() if "objective" not in name})
        self.passes = [0.0]

    def objective_in(self, basis: Basis, chosen: Ints | None = None, row: int | None = None) -> Objective:
        plain = super().objective_in(basis, chosen, row)
        return _CountingObjective(plain, self.passes, plain.count / self.count * plain.shape[0] / self.shape[0])


class _CountingObjective(Objective):
    """One of K one-vs-rest classifiers on its own counts as 1/K of a pass."""

    def __init__(self, plain: Objective, passes: list[float], share: float) -> None:
        vars(self).update(vars(plain))
        self._passes, self._share = passes, share

    def evaluate_unguarded(self, theta: Floats, order: int = 1) -> Value:
        self._passes[0] += self._share
        return super().evaluate_unguarded(theta, order)


def _stretches(run: Run, step: int) -> list[tuple[int, Segment, int]]:
    """Each segment up to `step`, with the run's step at its start and how many steps it took."""
    spans = [span for span in run.spans if span.start <= step]
    ends = [*(span.start for span in spans[1:]), step]
    return [(span.start, span.segment, end - span.start) for span, end in zip(spans, ends, strict=True)]


def is_measured(run: Run, step: int) -> bool:
    return all(segment in _measured and _measured[segment].covers(taken) for _, segment, taken in _stretches(run, step))


@np.errstate(all="ignore")
def measure_effort(run: Run, step: int) -> None:
    for _, segment, taken in _stretches(run, step):
        if segment not in _measured or not _measured[segment].covers(taken):
            _measured[segment] = _time_a_step(segment) if segment.solver.has_lr else _replay(segment, taken)


def known_effort(run: Run, steps: Ints) -> Floats:
    """Passes and seconds up to each of the rising `steps`, as (n, 2); NaN where not measured yet. It never blocks."""
    effort, before = np.full((len(steps), 2), np.nan), np.zeros(2)
    for start, segment, taken in _stretches(run, int(steps[-1])) if len(steps) else ():
        if (totals := _measured.get(segment)) is None:
            break
        own = slice(steps.searchsorted(start), steps.searchsorted(start + taken, "right"))
        effort[own] = before + totals.at(steps[own] - start)
        before = before + totals.at(np.array([taken]))[0]
    return effort


def _time_a_step(segment: Segment) -> _Totals:
    """Every step reads one batch. Looking at J on all the points, which only the chart needs, is not counted."""
    options = segment.options
    solver = options.solver_type(segment.problem, replace(options, lr=1e-300))
    assert isinstance(solver, RateSolver)
    passes = 1 / -(-segment.problem.count // solver.batch_size)
    if not isinstance(options.solver, str):  # someone's own function is not called behind their back
        return _Totals(np.array([[0, 0], [passes, segment.seconds / max(segment.steps, 1)]]), True)
    solver.cost_stride = _UNWATCHED
    state = solver.step(solver.init(segment.init.theta_in(solver.basis)), _UNWATCHED)
    began, taken = thread_time(), 0
    while taken < _TIMED_STEPS or thread_time() - began < _TIMED_SECONDS:
        checkpoint()
        for _ in range(_TIMED_STEPS):
            state = solver.step(state, _UNWATCHED)
        taken += _TIMED_STEPS
    return _Totals(np.array([[0, 0], [passes, (thread_time() - began) / taken]]), True)


def _replay(segment: Segment, steps: int) -> _Totals:
    """A search tries as many θ as it needs, so each step is counted. Newton's are taken afresh, on all the points."""
    _ = segment.problem.optimum
    problem = _CountingProblem(segment.problem)
    solver = segment.options.solver_type(problem, segment.options)
    theta, table = segment.init.theta_in(solver.basis), np.zeros((steps + 1, 2))
    state = State(theta, solver.objective.evaluate(theta, 2 if segment.options.solver == "newton" else 1))
    problem.passes[0], began = 0.0, thread_time()
    for index in range(steps):
        checkpoint()
        state = solver.step(state, index)
        table[index + 1] = problem.passes[0], thread_time() - began
    return _Totals(table, False)
