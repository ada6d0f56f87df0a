"""Chooses options that would bring a troubled descent near J*."""

from dataclasses import dataclass, replace
from math import ceil, inf, isclose, isfinite, log

import numpy as np

from logreg_gui.core.diagnoses.bounds import stability_factors, steepest_at_optimum
from logreg_gui.core.diagnoses.diagnosis import Fix, round_down
from logreg_gui.core.diagnoses.forecast import GOAL, flow, rehearsed_steps
from logreg_gui.core.lazy import remembered
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.options import Options
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.solvers.descent import AdaptiveSolver, RateSolver
from logreg_gui.core.subsample import is_quick_to_fit, subsample

USUAL = Options()
_STEADY_BATCH = 32


@dataclass(frozen=True)
class Plan:
    """Options for another run from the same start, and the steps that it would need."""

    options: Options
    steps: float

    def arrives_within(self, limit: float) -> bool:
        return self.steps <= limit

    def at_present_lr(self, segment: Segment) -> "Plan":
        """One change teaches more than two, so α is not raised where the run has time without that."""
        solver, lr = segment.solver, self.options.lr
        if not isinstance(solver, RateSolver) or lr is None or lr <= solver.lr:
            return self
        slower = Plan(replace(self.options, lr=solver.lr), self.steps * lr / solver.lr)
        return slower if slower.arrives_within(self.options.steps / 2) else self

    def fix(self, segment: Segment) -> Fix:
        """What to change, with a higher step limit if the present one could be too tight."""
        options, solver = self.options, segment.solver
        if 2 * self.steps > options.steps:
            wanted = round_down(max(min(10 * self.steps, USUAL.steps), 100))
            options = replace(options, steps=max(int(wanted), options.steps))
        present = replace(segment.options, lr=solver.lr) if isinstance(solver, RateSolver) else segment.options
        return options.differences(present)


def natural_lr(problem: Problem, options: Options) -> float:
    """The α that the solver would choose for itself."""
    solver = options.solver_type(problem, options)
    assert isinstance(solver, RateSolver)
    return solver.natural_lr(_subsample_for(problem, options).objective)


def with_suitable_lr(segment: Segment, fix: Fix) -> Fix:
    """A fix that changes the problem, plus whatever the solver needs in order to cope with the new one."""
    if "degree" in fix and not isinstance(segment.options.init, str):
        fix = fix | {"init": "zeros"}
    if not fix or not isinstance(segment.solver, RateSolver):
        return fix
    return fix | _settings_after(segment, replace(segment.options, **fix, lr=segment.solver.lr), forward_pace(segment))


@remembered
def _settings_after(segment: Segment, options: Options, pace: float) -> Fix:
    assert options.lr is not None
    natural = natural_lr(segment.problem, options) / pace
    suits = natural / 4 <= options.lr <= 1.8 * natural
    small = _subsample_for(segment.problem, options)
    if not (is_quick_to_fit(segment.problem, options.degree) and isclose(pace, 1, rel_tol=0.1)):
        return {} if suits else {"lr": round_down(1.3 * natural)}
    on_sample = replace(options, l2=small.l2, l1=small.l1)
    init = small.start(replace(on_sample, init="zeros")) if small.shape != segment.problem.shape else segment.init
    after = Segment(small, on_sample, init)
    plan = best_plan(after, options.standardize)
    if suits and plan.options.lr is not None and plan.options.lr < options.lr:
        plan = Plan(replace(plan.options, lr=options.lr), plan.steps)
    return (plan.at_present_lr(after) if suits else plan).fix(after)


def _subsample_for(problem: Problem, options: Options) -> Problem:
    return subsample(
        problem, **{name: getattr(options, name) for name in ("model", "degree", "l2", "l1", "standardize")}
    )


@remembered
def own_pace(segment: Segment) -> float:
    """How far a user's function went downhill on its first step, as a multiple of αg. Uphill is negative."""
    solver, first = segment.solver, segment.first
    if not callable(segment.options.solver) or not isinstance(solver, RateSolver):
        return 1.0
    before = segment.state_at(first)
    gradient = solver.gradient(before)
    moved = before.theta - segment.state_at(first + 1).theta
    pace = float(np.vdot(moved, gradient) / (solver.lr_at(first) * np.vdot(gradient, gradient)))
    return pace if isfinite(pace) else 1.0


def forward_pace(segment: Segment) -> float:
    """What to multiply α by to compare it with gradient descent's."""
    return own_pace(segment) if segment.steps > segment.first and own_pace(segment) > 0 else 1.0


def speed(segment: Segment, options: Options, lr: float) -> float:
    """The time along the gradient flow that one step covers."""
    return lr / (1 - options.momentum) if options.uses("momentum") else lr * forward_pace(segment)


def steady_options(options: Options, problem: Problem, standardize: bool) -> Options:
    """The same solver, with nothing but α to set its pace."""
    momentum = min(options.momentum, USUAL.momentum) if options.uses("momentum") else options.momentum
    return replace(options, standardize=standardize, schedule="constant", batch_size=problem.count, momentum=momentum)


@remembered
def best_plan(segment: Segment, standardize: bool) -> Plan:
    """The same solver at its best safe settings."""
    options, solver = segment.options, segment.solver
    if not isinstance(solver, RateSolver):
        options = replace(options, standardize=standardize)
        return Plan(options, rehearsed_steps(segment, options))
    steady = steady_options(options, segment.problem, standardize)
    plan = _adaptive_plan(segment, steady) if isinstance(solver, AdaptiveSolver) else _descent_plan(segment, steady)
    if solver.uses_batches:
        return _quietened(segment, solver, plan)
    return Plan(replace(plan.options, batch_size=options.batch_size), plan.steps)


def _descent_plan(segment: Segment, steady: Options) -> Plan:
    lr = round_down(1.5 * natural_lr(segment.problem, steady) / forward_pace(segment))
    path = flow(segment, steady.standardize)
    steps = path.duration / speed(segment, steady, lr)
    if steady.uses("momentum"):  # the overshoot dies away by a factor of β at each step
        steps += log(max(path.gaps[0] / GOAL, 1)) / (1 - steady.momentum)
    return Plan(replace(steady, lr=lr), steps)


def _adaptive_plan(segment: Segment, steady: Options) -> Plan:
    natural, plans = natural_lr(segment.problem, steady), []
    for multiple in (1, 4, 16):
        options = replace(steady, lr=round_down(1.3 * multiple * natural))
        plans.append(Plan(options, rehearsed_steps(segment, options)))
        if plans[-1].arrives_within(min(steady.steps / 2, 400)):
            break
    return min(plans, key=lambda plan: plan.steps)


def _quietened(segment: Segment, solver: RateSolver, plan: Plan) -> Plan:
    """A plan for all the points, adapted to batches: α shrinks to 0, so that the last steps average their noise."""
    problem, options = segment.problem, plan.options
    assert options.lr is not None
    objective = subsample(problem, standardize=options.standardize).objective
    points_to_average = min(objective.shape[0] * objective.shape[1] / GOAL * 2, 3 * problem.count)
    batch = max(solver.batch_size, ceil(6 * points_to_average / max(options.steps, 100)))
    if isinstance(solver, AdaptiveSolver) or 4 * plan.steps > options.steps / 10:
        batch = max(batch, _STEADY_BATCH)
    if batch > solver.batch_size:
        batch = min(1 << (batch - 1).bit_length(), problem.count)
    if batch == problem.count:
        return plan
    lr = options.lr
    if not isinstance(solver, AdaptiveSolver):  # a few points can curve J much more than all of them do
        tolerable = batch / (objective.loss.curvature * objective.gram.trace()) / speed(segment, options, 1)
        lr = min(lr, round_down(float(tolerable)))
    size = segment.options.batch_size if batch == solver.batch_size else batch
    return Plan(
        replace(options, lr=lr, schedule="cosine", batch_size=size), max(2.5 * plan.steps * options.lr / lr, 50)
    )


def fewest_steps(segment: Segment) -> float:
    """What the solver needs on these terms at the boldest α that can still settle."""
    problem, options = segment.problem, segment.options
    if not isinstance(segment.solver, RateSolver):
        return best_plan(segment, problem.standardize).steps
    steady = steady_options(options, problem, problem.standardize)
    if isinstance(segment.solver, AdaptiveSolver):
        return _adaptive_plan(segment, steady).steps
    bound = subsample(problem).objective.curvature_bound
    curvature = steepest_at_optimum(problem)[0] if problem.optimum.exists else bound / 4
    boldest = 0.75 * (stability_factors(steady) or (2, 2))[1] / float(np.clip(curvature, bound / 20, bound))
    duration = flow(segment, problem.standardize).duration
    return duration / speed(segment, steady, boldest / forward_pace(segment)) if duration < inf else inf


def curvature_solver(segment: Segment) -> Fix:
    """The last resort: a solver that a narrow valley does not slow."""
    options = segment.options
    changed = replace(options, solver="newton", steps=max(options.steps, 100))
    if options.l1:
        changed = replace(options, solver="line-search", standardize=True, steps=max(options.steps, USUAL.steps))
    return changed.differences(options)
