"""Values along a run that the solver did not record, worked out for a few hundred of its steps."""

from collections.abc import Callable

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.run.run import Run
from logreg_gui.core.run.segment import Segment
from logreg_gui.state.pace import is_small
from logreg_gui.state.snapshot import Snapshot


def _gradient_norm(result: StepResult) -> list[float]:
    problem = result.problem
    return [_length(problem.objective.evaluate(result.classifier.theta_in(problem.basis)).gradient)]


def _step_length(result: StepResult) -> list[float]:
    if result.run.nearest(result.steps - 1) != result.steps - 1:
        return [np.nan]
    segment, index = result.run.locate(result.steps - 1)
    if segment.nearest(index + 1) != index + 1:
        return [np.nan]
    before, after = (segment.classifier(at).theta_in(segment.problem.basis) for at in (index, index + 1))
    return [_length(after - before)]


def _length(vector: Floats) -> float:
    return float(np.hypot.reduce(vector.ravel()))


# Each gives a row of values, in which None becomes NaN.
_MEASURES: dict[str, Callable[[StepResult], object]] = {
    "held-out": lambda result: [result.test_cost],
    "parts": lambda result: result.segment.parts(result.index),
    "gradient": _gradient_norm,
    "step": _step_length,
    "theta": lambda result: result.classifier.data_theta.ravel(),
    "accuracy": lambda result: [result.accuracy, result.test_accuracy],
}
_SeriesKey = tuple[str, Segment, int]


def wanted_series(snapshot: Snapshot) -> list[str]:
    """What the chosen chart needs besides the recorded costs."""
    display, problem = snapshot.display, snapshot.problem
    if problem is None or display.chart != "cost":
        return [] if problem is None else [display.chart]
    if display.cost_scale == "gap":
        return []
    wanted = {"held-out": snapshot.points.held_out is not None, "parts": problem.model.has_independent_rows}
    return [name for name, is_wanted in wanted.items() if is_wanted]


def sample_steps(run: Run, step: int) -> list[int]:
    """Every early step, then ever fewer, and `step` itself. They stay put as the run grows, so values keep."""
    return run.ladder(step, 32 if is_small(run.last.problem) else 4)


class Series:
    """Remembers only what was last asked for. `fill` may run on a worker while `known` is read."""

    def __init__(self) -> None:
        self._values: dict[_SeriesKey, Floats] = {}

    def known(self, name: str, run: Run, step: int) -> tuple[Floats, Floats]:
        """Steps, and a row of values for each."""
        found = [(at, self._values.get((name, *run.locate(at)))) for at in sample_steps(run, step)]
        steps = [at for at, values in found if values is not None]
        rows = [values for _, values in found if values is not None]
        return np.array(steps, dtype=float), np.array(rows) if rows else np.zeros((0, 1))

    @np.errstate(all="ignore")
    def fill(self, names: list[str], run: Run, step: int) -> None:
        steps = sample_steps(run, step)
        wanted = {(name, *run.locate(at)): at for at in steps for name in names}
        if len(self._values) > len(wanted) + 50 or any(key[0] not in names for key in list(self._values)[:1]):
            self._values = {key: values for key, values in self._values.copy().items() if key in wanted}
        current = run.locate(step)[0].problem
        for key, at in wanted.items():
            if key not in self._values:
                checkpoint()
                result = StepResult(run, at)
                self._values[key] = np.asarray(_MEASURES[key[0]](result), float)
                if result.problem is not current and not is_small(result.problem):
                    result.problem.release()
