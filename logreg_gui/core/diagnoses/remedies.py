"""Chooses options that would bring a troubled descent near J*."""

from dataclasses import asdict, dataclass, replace
from math import ceil, inf, isclose, log

import numpy as np

from logreg_gui.core.analysis.curvature import has_small_hessian
from logreg_gui.core.diagnoses.bounds import unstable_lr
from logreg_gui.core.diagnoses.finding import Fix
from logreg_gui.core.diagnoses.forecast import GOAL, Flow, flow, trial_steps
from logreg_gui.core.diagnoses.own_rule import lr_scale
from logreg_gui.core.lazy import remembered
from logreg_gui.core.problem import Problem
from logreg_gui.core.rounding import round_down
from logreg_gui.core.run.init import initial
from logreg_gui.core.run.options import Options
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.solvers.descent import RateSolver
from logreg_gui.core.subsample import is_quick_to_fit, subsample

DEFAULTS = Options()
_STEADY_BATCH = 32


@dataclass(frozen=True)
class Plan:
    """Options for another run from the same start, and the steps that it would need."""

    options: Options
    steps: float

    @property
    def lr(self) -> float:
        return self.options.lr or 0.0

    def at_lr(self, lr: float) -> "Plan":
        """One change teaches more than two, so the present α stays where the run has time without a larger one."""
        slower = Plan(replace(self.options, lr=lr), self.steps * self.lr / lr)
        return slower if lr < self.lr and slower.steps <= self.options.steps / 2 else self

    def fix(self, segment: Segment) -> Fix:
        """What to change, with a higher step limit if the present one could be too tight."""
        options, solver = self.options, segment.solver
        if 2 * self.steps > options.steps:
            wanted = round_down(max(min(10 * self.steps, DEFAULTS.steps), 100))
            options = replace(options, steps=max(int(wanted), options.steps))
        present = replace(segment.options, lr=solver.lr) if isinstance(solver, RateSolver) else segment.options
        return options.differences(present)


def default_lr(problem: Problem, options: Options) -> float:
    """The α that the solver would choose for itself."""
    solver = options.solver_type(problem, options)
    assert isinstance(solver, RateSolver)
    is_same = all(getattr(options, name) == value for name, value in asdict(problem.options).items())
    # A sample may lack the one far point that decides how sharply J can curve.
    return solver.natural_lr((problem if is_same else _subsample_for(problem, options)).objective)


def _subsample_for(problem: Problem, options: Options) -> Problem:
    return subsample(problem, **{name: getattr(options, name) for name in asdict(problem.options)})


def with_solver_settings(segment: Segment, fix: Fix) -> Fix:
    """A fix that changes the problem, plus whatever the solver needs in order to cope with the new one."""
    if fix.keys() & {"degree", "terms"} and not isinstance(segment.options.init, str):
        fix = fix | {"init": "zeros"}
    if not fix or not isinstance(segment.solver, RateSolver):
        return dict(fix)  # a copy, as the finding may be remembered
    return fix | _settings_after(segment, replace(segment.options, **fix, lr=segment.solver.lr), lr_scale(segment))


@remembered
def _settings_after(segment: Segment, options: Options, scale: float) -> Fix:
    lr, default = options.lr or 0.0, default_lr(segment.problem, options) / scale
    suits = default / 4 <= lr <= 1.8 * default
    if not (is_quick_to_fit(segment.problem, options.degree) and isclose(scale, 1, rel_tol=0.1)):
        return {} if suits else {"lr": round_down(1.3 * default)}
    small = _subsample_for(segment.problem, options)
    init = initial(small, "zeros") if small.shape != segment.problem.shape else segment.init
    after = Segment(small, replace(options, l2=small.l2, l1=small.l1), init)
    plan = best_plan(after, options.standardize)
    if suits and plan.lr < lr:
        plan = Plan(replace(plan.options, lr=lr), plan.steps)
    return (plan.at_lr(lr) if suits else plan).fix(after)


def effective_lr(segment: Segment, options: Options, lr: float) -> float:
    """The time along the gradient flow that one step covers: α, or α / (1 − β) with momentum."""
    return lr / (1 - options.momentum) if options.uses("momentum") else lr * lr_scale(segment)


def steady_options(segment: Segment, standardize: bool) -> Options:
    """The same solver with no batches, no schedule and no more than the default β, so that only α sets its speed."""
    options, count = segment.options, segment.problem.count
    momentum = min(options.momentum, DEFAULTS.momentum) if options.uses("momentum") else options.momentum
    return replace(options, standardize=standardize, schedule="constant", batch_size=count, momentum=momentum)


@remembered
def best_plan(segment: Segment, standardize: bool) -> Plan:
    """The same solver at its best safe settings."""
    options, solver = replace(segment.options, standardize=standardize), segment.solver
    if not isinstance(solver, RateSolver):
        return Plan(options, trial_steps(segment, options))
    steady = steady_options(segment, standardize)
    plan = _adaptive_plan(segment, steady) if solver.is_adaptive else _descent_plan(segment, steady)
    if solver.uses_batches:
        return _batch_plan(segment, solver, plan)
    return Plan(replace(plan.options, batch_size=options.batch_size), plan.steps)


def _descent_plan(segment: Segment, steady: Options) -> Plan:
    lr = round_down(1.5 * default_lr(segment.problem, steady) / lr_scale(segment))
    path = flow(segment, steady.standardize)
    steps = path.time_to(GOAL) / effective_lr(segment, steady, lr)
    return Plan(replace(steady, lr=lr), steps + ripple_steps(path, steady, GOAL))


def ripple_steps(path: Flow, options: Options, goal: float) -> float:
    """The steps in which momentum's overshoot dies away, as it shrinks by a factor of β at each."""
    return log(max(path.gaps[0] / goal, 1)) / (1 - options.momentum) if options.uses("momentum") else 0


def _adaptive_plan(segment: Segment, steady: Options) -> Plan:
    default, plans = default_lr(segment.problem, steady), []
    for multiple in (1, 4, 16):
        options = replace(steady, lr=round_down(1.3 * multiple * default))
        plans.append(Plan(options, trial_steps(segment, options)))
        if plans[-1].steps <= min(steady.steps / 2, 400):
            break
    return min(plans, key=lambda plan: plan.steps)


def _batch_plan(segment: Segment, solver: RateSolver, plan: Plan) -> Plan:
    """A plan for all the points, adapted to batches: α shrinks to 0, so that the last steps average their noise."""
    problem, options, lr = segment.problem, plan.options, plan.lr
    objective = subsample(problem, standardize=options.standardize).objective
    points_to_average = min(objective.shape[0] * objective.shape[1] / GOAL * 2, 3 * problem.count)
    batch = max(solver.batch_size, ceil(10 * points_to_average / max(options.steps, 100)))
    if solver.is_adaptive or 4 * plan.steps > options.steps / 10:
        batch = max(batch, _STEADY_BATCH)
    if batch > solver.batch_size:
        batch = 1 << (batch - 1).bit_length()
    if 16 * batch > problem.count > batch:  # a small last batch would be noisier than all the others together
        batch = ceil(problem.count / (problem.count // batch))
    if batch >= problem.count:
        return plan
    if not solver.is_adaptive:  # a few points can curve J much more than all of them do
        tolerable = batch / float(objective.bounding_hessian.trace()) / effective_lr(segment, options, 1)
        lr = min(lr, round_down(tolerable))
    size = segment.options.batch_size if batch == solver.batch_size else batch
    return Plan(replace(options, lr=lr, schedule="cosine", batch_size=size), max(2.5 * plan.steps * plan.lr / lr, 50))


def fewest_steps(segment: Segment) -> float:
    """What the solver needs on these terms at the largest α that can still settle."""
    problem, steady = segment.problem, steady_options(segment, segment.problem.standardize)
    if not segment.solver.has_lr:
        return best_plan(segment, problem.standardize).steps
    if segment.solver.is_adaptive:
        return _adaptive_plan(segment, steady).steps
    default = default_lr(problem, steady)
    largest = 0.75 * float(np.clip(unstable_lr(problem, steady) or 8 * default, 0, 100 * default))
    duration = flow(segment, problem.standardize).time_to(GOAL)
    return duration / effective_lr(segment, steady, largest / lr_scale(segment)) if duration < inf else inf


def second_order_solver(segment: Segment) -> Fix:
    """The last resort: a solver that a narrow valley does not slow."""
    options = segment.options
    suits_newton = has_small_hessian(segment.problem) and not (options.l1 or segment.solver.uses_hessian)
    changed = replace(options, solver="newton" if suits_newton else "auto", steps=max(options.steps, 100))
    return changed.differences(options)


def with_more_steps(segment: Segment, needed: float) -> Fix:
    """A step limit well above what the run needs, or nothing if that would exceed the default limit."""
    needed = max(needed, segment.options.steps, 10)
    return {"steps": int(round_down(min(10 * needed, DEFAULTS.steps)))} if 2 * needed <= DEFAULTS.steps else {}
