"""Decides what, if anything, keeps a run from J*: α, the batches, or the shape of the valley."""

from math import inf, sqrt

import numpy as np

from logreg_gui.core.diagnoses.bounds import unstable_lr
from logreg_gui.core.diagnoses.conditioning import condition_number
from logreg_gui.core.diagnoses.finding import Finding, Fix
from logreg_gui.core.diagnoses.forecast import GOAL, early_symptoms, flow, trial_length, trial_steps
from logreg_gui.core.diagnoses.own_rule import first_step_ratio, is_own_rule, lr_scale
from logreg_gui.core.diagnoses.remedies import (
    DEFAULTS,
    best_plan,
    default_lr,
    effective_lr,
    fewest_steps,
    second_order_solver,
    steady_options,
)
from logreg_gui.core.diagnoses.structure import gentle_penalty
from logreg_gui.core.diagnoses.symptoms import GRACE, NEAR, Symptoms, count_rises, milestone, observe
from logreg_gui.core.lazy import lazy, remembered
from logreg_gui.core.rounding import round_down
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.solvers.descent import RateSolver
from logreg_gui.core.solvers.gradient import Adagrad
from logreg_gui.core.subsample import subsample

_PATIENCE = 200  # a run that arrives within this many steps is never called slow while it is under way
_HIGH, _ABOVE_DEFAULT, _LOW = 1.6, 1.2, 1 / 7  # as multiples of the α that the solver would choose for these points
_NARROW = 100  # the condition number from which standardized terms are to blame


def descent_trouble(result: StepResult) -> Finding | None:
    if result.status in ("converged", "separable") or result.segment.solver.uses_hessian:
        return None
    if result.index == 0 and result.status != "diverged":
        return None
    return _Examination(result).finding()


@remembered
def _observed(segment: Segment, last: int) -> Symptoms:
    return observe(segment.problem, segment, last, segment.problem.optimum.cost)


def _mean_share(solver: RateSolver, steps: float) -> float:
    """The share of α that the schedule leaves, on average over the first steps."""
    return sum(solver.schedule(int(steps * part / 64), solver.options.steps) for part in range(1, 64, 2)) / 32


class _Examination:
    """Judges one result. A run under way is judged by forecasts and at milestones, so that the verdict is steady."""

    def __init__(self, result: StepResult) -> None:
        self.result, self.segment, self.index = result, result.segment, result.index
        self.problem, self.options, self.solver = result.problem, result.options, result.segment.solver
        self.running, self.own = result.status == "running", is_own_rule(result.segment)
        self.batches = self.solver.uses_batches

    def finding(self) -> Finding | None:
        solver = self.solver
        if self.running and self.index < (GRACE if self.own else GRACE // 4):
            return None
        if not isinstance(solver, RateSolver):
            return self._ill_conditioned() if self._is_far() and self._will_not_arrive() else None
        if self.own and self.index > 0 and first_step_ratio(self.segment) <= 0 and self._is_far():
            fix = {"solver": "gd", "lr": round_down(1.5 * default_lr(self.problem, self.options))}
            return Finding("wrong_update", fix, "uphill" if first_step_ratio(self.segment) else "still")
        if self._is_too_high(solver):
            rises = {"rises": float(count_rises(self.segment, self.index))}
            return self._ill_conditioned() or Finding("lr_too_high", self._fix(), numbers=rises)
        if self.batches and self._is_noisy(solver):
            numbers = {"gap": self.seen.gap, "batch": solver.batch_size}
            return self._ill_conditioned() or Finding("noise_floor", self._fix(keep_lr=solver.lr), numbers=numbers)
        if not self._is_far() or (self.batches and self.seen.swings()):
            return None
        if self._is_too_low(solver):
            return self._ill_conditioned() or Finding("lr_too_low", self._fix())
        return self._ill_conditioned() if self._will_not_arrive() else None

    @lazy
    def observations(self) -> list[Symptoms]:
        """The symptoms at the end of a finished run; else at each milestone so far, after those of a trial run."""
        if not self.running:
            return [_observed(self.segment, self.index)]
        first = GRACE if self.own else trial_length(self.problem)
        real = [_observed(self.segment, first << doubling) for doubling in range((self.index // first).bit_length())]
        return real if self.own else [early_symptoms(self.segment), *real]

    @property
    def seen(self) -> Symptoms:
        return self.observations[-1]

    @property
    def lowest_gap(self) -> float:
        return float(np.nanmin(self.segment.known_costs(self.index))) - self.problem.optimum.cost

    def _is_far(self) -> bool:
        if self.running and self.index < GRACE:
            return False
        if self.running:
            return (
                _observed(self.segment, milestone(self.index, GRACE)).gap if self.batches else self.lowest_gap
            ) > NEAR
        return self.result.cost - self.problem.optimum.cost > NEAR and not (self.batches and self.seen.gap <= NEAR)

    def _relative_lr(self, solver: RateSolver) -> float:
        """The effective α as a multiple of what the solver would choose, at the default β."""
        steady = steady_options(self.segment, self.problem.standardize)
        default = default_lr(self.problem, self.options if self.batches else steady) / lr_scale(self.segment)
        return effective_lr(self.segment, self.options, solver.lr) / effective_lr(self.segment, steady, default)

    def _best_effective_lr(self) -> float:
        plan = best_plan(self.segment, self.problem.standardize)
        return effective_lr(self.segment, plan.options, plan.lr)

    def _is_too_high(self, solver: RateSolver) -> bool:
        if self.result.status == "diverged":
            return True
        high = self._relative_lr(solver) > _HIGH
        if not high and not solver.is_adaptive:  # an adaptive solver has no α that is always safe
            return False
        rises, seen = count_rises(self.segment, self.index), self.seen
        if solver.lr > (unstable_lr(self.problem, self.options) or inf):
            return rises > 0 or self.index >= GRACE
        # Adam and RMSProp can rest at J* and then leap away again.
        spike = not self.running and not self.batches and self._is_far() and self.lowest_gap < NEAR / 2
        if rises == 0 or not (seen.gap > NEAR or spike):
            return False
        if seen.overflowed or self.batches:
            return seen.overflowed or (high and self._is_wilder_than_noise())
        if (self.running or not seen.swings()) and not solver.is_adaptive and self._keeps_up():
            return False
        # A solver with a velocity may overshoot for a while before that means anything.
        may_overshoot = seen.steps < 64 and (self.own or "v" in solver.slot_names)
        return ((seen.swings() or spike) and not may_overshoot) or (high and seen.blew_up)

    def _is_wilder_than_noise(self) -> bool:
        """Whether J's jumps, which batches always cause, are of the size of the cost of guessing."""
        guessing = subsample(self.problem).objective.cost(0 * self.segment.init.theta)
        wild = any(then.gap > guessing / 2 and (then.blew_up or then.swings()) for then in self.observations)
        return wild and self.seen.gap > guessing / 8  # easier to stay than to arrive, so that it does not flicker

    def _keeps_up(self) -> bool:
        """Whether a run that bounces has still come half as far as a safe α would. J flattens towards its minimum."""
        covered = flow(self.segment, self.problem.standardize).time_to(max(self.seen.gap, NEAR))
        return covered > self.seen.steps * self._best_effective_lr() / 2

    def _is_noisy(self, solver: RateSolver) -> bool:
        # The solver's own α accepts a little jitter for the sake of speed; a higher one gets less benefit of the doubt.
        relative, limit = self._relative_lr(solver), self.options.steps
        least = NEAR / 2 if relative > 2 * _HIGH else NEAR if relative > _ABOVE_DEFAULT else 2 * NEAR
        if not self.running:
            # The cosine schedule is quiet only at its very end, so there the last step is what counts.
            return self.seen.swings(least) and (self.options.schedule != "cosine" or self._is_far())

        def floor_at_end(then: Symptoms) -> float:
            """The noise floor is proportional to α, and AdaGrad shrinks its own."""
            own_shrinking = sqrt(then.steps / limit) if isinstance(solver, Adagrad) else 1
            return then.jitter * solver.lr_at(limit - 1) / solver.lr_at(then.steps) * own_shrinking

        lasting = any(then.swings(least) and floor_at_end(then) > least for then in self.observations)
        return self.index >= GRACE and lasting and self.seen.gap > least / 2

    @lazy
    def steps_needed(self) -> float:
        """The steps that this run needs in all, with the options that it has."""
        solver, path = self.solver, flow(self.segment, self.problem.standardize)
        if isinstance(solver, RateSolver) and not solver.is_adaptive:
            at_full_lr = path.time_to(GOAL) / effective_lr(self.segment, self.options, solver.lr)
            steps = at_full_lr / _mean_share(solver, min(at_full_lr, self.options.steps))
            # A user's function may gather speed in ways that its first step does not show.
            return min(steps, path.extrapolate(self.observations[0], GOAL)) if self.own else steps
        if solver.has_lr and (self.batches or self.options.schedule != "constant"):
            return path.extrapolate(self.observations[0], GOAL)
        return trial_steps(self.segment, self.options)

    def _will_not_arrive(self) -> bool:
        return not self.running or self.steps_needed > max(1.5 * self.options.steps, _PATIENCE)

    def _is_too_low(self, solver: RateSolver) -> bool:
        low = solver.lr * lr_scale(self.segment) < _LOW * default_lr(self.problem, self.options)
        if low and (not self.running or self.steps_needed > _PATIENCE):
            return True
        # A smaller shortfall matters only if it costs the run its arrival. An adaptive solver may yet speed up.
        if not self._will_not_arrive() or (self.running and solver.is_adaptive):
            return False
        present = effective_lr(self.segment, self.options, solver.lr) * _mean_share(solver, self.options.steps)
        return self._best_effective_lr() >= 3 * present

    def _ill_conditioned(self) -> Finding | None:
        problem, limit = self.problem, self.options.steps
        narrowness, scaled = condition_number(problem, problem.standardize), condition_number(problem, True)
        # Under separation even a round bowl is slow, so it takes more to blame the scales.
        scaling_helps = narrowness > max(5 * scaled, _NARROW if problem.optimum.separable else 20)
        if not scaling_helps and narrowness < _NARROW:
            return None
        fewest, when_scaled = fewest_steps(self.segment), best_plan(self.segment, True).steps
        if scaling_helps and fewest > limit and (fewest > 2 * when_scaled or when_scaled == inf):
            fix = self._fix(standardize=True)
        elif fewest > max(limit, DEFAULTS.steps) and not problem.optimum.separable:
            fix = second_order_solver(self.segment)
        else:
            return None
        case = "scales" if "standardize" in fix else "valley"
        return Finding("ill_conditioned", fix, case, {"condition": narrowness}) if fix else None

    def _fix(self, standardize: bool = False, keep_lr: float = inf) -> Fix:
        """The gentlest change that gets there."""
        plans = []
        for scaled in dict.fromkeys([standardize or self.problem.standardize, True]):
            plans.append(best_plan(self.segment, scaled))
            if plans[-1].steps <= max(self.options.steps, DEFAULTS.steps):
                return plans[-1].at_lr(keep_lr).fix(self.segment)
        if self.problem.optimum.separable:  # the limit is out of reach at any α, but a penalty brings the end near
            round_enough = condition_number(self.problem, self.problem.standardize) < _NARROW
            return plans[0 if round_enough else -1].fix(self.segment) | {"l2": gentle_penalty(self.problem)}
        return second_order_solver(self.segment)
