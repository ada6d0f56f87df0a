"""How a run would go, without waiting for it: from the gradient flow, or from a short rehearsal on a sample."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.diagnoses.symptoms import NEAR, Symptoms, observe
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.lazy import remembered
from logreg_gui.core.model.objective import Objective, Value
from logreg_gui.core.optimum.lasso import minimise_with_lasso
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.options import Options
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.subsample import is_quick_to_fit, is_sampled, subsample

GOAL = NEAR / 2  # forecasts aim past the mark, as they are only estimates
_LONGEST_FLOW = 1e8  # in steps of α = 1/L; ten times the largest step limit


@dataclass(frozen=True)
class Flow:
    """J − J* along dθ/dt = −∇J. Gradient descent follows this path, and a step advances its time by α."""

    times: Floats
    gaps: Floats

    @property
    def duration(self) -> float:
        return self.time_to(GOAL)

    def time_to(self, gap: float) -> float:
        return float(np.interp(-gap, -self.gaps, self.times, right=inf))


@remembered
def best_cost(problem: Problem, standardize: bool) -> float:
    """J* as the miniature sees it."""
    small = subsample(problem, standardize=standardize)
    if standardize != problem.standardize and problem.penalised and is_quick_to_fit(problem, problem.degree):
        return small.optimum.cost  # scaling the terms changes what a penalty means
    if not is_sampled(problem):
        return problem.optimum.cost
    return subsample(problem).objective_in(problem.frame).cost(problem.optimum.classifier.theta)


@remembered
def flow(segment: Segment, standardize: bool) -> Flow:
    """Implicit steps are stable at any length, so a few dozen of growing length cover millions of explicit ones."""
    problem = segment.problem
    small, best = subsample(problem, standardize=standardize), best_cost(problem, standardize)
    objective, theta = small.objective, segment.init.theta_in(small.basis)
    growth, tries = (1.5, 120) if is_quick_to_fit(problem, problem.degree) else (8, 5)
    value = objective.evaluate(theta, 2)
    times, gaps, length = [0.0], [value.cost - best], growth / objective.curvature_bound
    for _ in range(tries):
        checkpoint()
        if not GOAL < gaps[-1] < inf or times[-1] * objective.curvature_bound > _LONGEST_FLOW:
            break
        moved = theta - _implicit_step(objective, theta, value, length)
        after = objective.evaluate(moved, 2)
        if after.cost < value.cost:
            theta, value = moved, after
            times.append(times[-1] + length)
            gaps.append(value.cost - best)
            length *= growth
        else:
            length /= 4
    return Flow(np.array(times), np.array(gaps))


def _implicit_step(objective: Objective, theta: Floats, value: Value, length: float) -> Floats:
    damped = value.hessian + np.eye(theta.size) / length
    lasso = objective.penalty.lasso if objective.penalty else None
    if lasso is None:
        step: Floats = np.linalg.solve(damped, value.gradient.ravel()).astype(float)
    else:
        step, _ = minimise_with_lasso(theta.ravel(), value.gradient.ravel(), damped, np.tile(lasso, len(theta)))
    return step.reshape(theta.shape)


def rehearsal_length(problem: Problem) -> int:
    return int(np.clip(6e7 / subsample(problem).work, 32, 512))


def _rehearsal(segment: Segment, options: Options) -> Segment:
    """Never for a user's own function, which may keep a state of its own."""
    small = subsample(segment.problem, standardize=options.standardize)
    memory, age = (segment.memory, segment.age) if options == segment.options else ((), 0)
    return Segment(small, replace(options, tol=0), segment.init, memory, age)


@remembered
def preview(segment: Segment) -> Symptoms:
    """What the segment's own first few hundred steps will show."""
    problem, rehearsal = segment.problem, _rehearsal(segment, segment.options)
    rehearsal.advance(rehearsal_length(problem))
    return observe(problem, rehearsal, rehearsal.steps, best_cost(problem, problem.standardize))


@remembered
def rehearsed_steps(segment: Segment, options: Options) -> float:
    """The steps that these options need to bring J near J* and keep it there."""
    problem, rehearsal = segment.problem, _rehearsal(segment, replace(options, steps=10**6))
    best, length = best_cost(problem, options.standardize), rehearsal_length(problem)
    for goal in (length // 8, length // 4, length // 2, length):
        rehearsal.advance(goal)
        far = np.flatnonzero(~(rehearsal.known_costs(rehearsal.steps) - best < GOAL))
        arrival = int(far.max(initial=-1)) + 1
        if arrival < 0.75 * rehearsal.steps:
            return arrival
    seen = observe(problem, rehearsal, rehearsal.steps, best)
    if seen.overflowed or seen.jitter > GOAL:
        return inf
    return extrapolated_steps(flow(segment, options.standardize), seen)


def extrapolated_steps(path: Flow, seen: Symptoms) -> float:
    """The steps that a run needs in all, if it keeps the pace along the flow that it has had so far."""
    covered = path.time_to(max(seen.gap, GOAL))
    return seen.steps * path.duration / covered if 0 < covered < inf else inf
