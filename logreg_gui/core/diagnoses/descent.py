"""Decides what, if anything, keeps a run from J*: α, the batches, or the shape of the valley."""

from math import inf, sqrt

from logreg_gui.core.diagnoses import descent_words as words
from logreg_gui.core.diagnoses.bounds import condition_number, stability_factors, steepest_at_optimum
from logreg_gui.core.diagnoses.diagnosis import Diagnosis, Fix, round_down
from logreg_gui.core.diagnoses.forecast import extrapolated_steps, flow, preview, rehearsal_length, rehearsed_steps
from logreg_gui.core.diagnoses.remedies import (
    USUAL,
    best_plan,
    curvature_solver,
    fewest_steps,
    forward_pace,
    natural_lr,
    own_pace,
    speed,
    steady_options,
)
from logreg_gui.core.diagnoses.structure import gentle_penalty
from logreg_gui.core.diagnoses.symptoms import GRACE, NEAR, Symptoms, count_rises, milestone, observe
from logreg_gui.core.lazy import lazy, remembered
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.run.segment import Segment
from logreg_gui.core.solvers.descent import AdaptiveSolver, RateSolver
from logreg_gui.core.subsample import is_sampled, subsample

_PATIENCE = 200  # a run that arrives within this many steps is never called slow while it is under way
_BOLD, _OWN_CHOICE, _TIMID = 1.6, 1.2, 1 / 7  # as multiples of the α that the solver would choose for these points
_NARROW = 100  # the condition number from which standardised terms are to blame


def descent_trouble(result: StepResult) -> Diagnosis | None:
    if result.status in ("converged", "separable") or result.options.solver == "newton":
        return None
    if result.index <= result.segment.first and result.status != "diverged":
        return None
    return _Case(result).diagnosis()


@remembered
def _observed(segment: Segment, last: int) -> Symptoms:
    return observe(segment.problem, segment, last, segment.problem.optimum.cost)


def _mean_share(solver: RateSolver, steps: float) -> float:
    """The share of α that the schedule leaves, on average over the first steps."""
    return sum(solver.schedule(int(steps * part / 64), solver.options.steps) for part in range(1, 64, 2)) / 32


class _Case:
    """A run under way is judged by forecasts and at milestones, which do not change from step to step."""

    def __init__(self, result: StepResult) -> None:
        self.result, self.segment, self.index = result, result.segment, result.index
        self.problem, self.options, self.solver = result.problem, result.options, result.segment.solver
        self.running = result.status == "running"
        self.own = callable(self.options.solver)
        self.batches = isinstance(self.solver, RateSolver) and self.solver.uses_batches

    def diagnosis(self) -> Diagnosis | None:
        result, solver = self.result, self.solver
        if self.running and self.index < (GRACE if self.own else GRACE // 4):
            return None
        if not isinstance(solver, RateSolver):
            return self._ill_conditioned() if self._is_far() and self._will_not_arrive() else None
        if self.own and self.index > self.segment.first and own_pace(self.segment) <= 0 and self._is_far():
            fix = {"solver": "gd", "lr": round_down(1.5 * natural_lr(self.problem, self.options))}
            return (words.uphill if own_pace(self.segment) else words.standing_still)(result, fix)
        if self._is_too_high(solver):
            return self._ill_conditioned() or words.too_high(result, self._fix(), self.unstable)
        if self.batches and self._is_noisy(solver):
            fix = self._fix(keep_lr=True)
            return self._ill_conditioned() or words.noise_floor(result, fix, self.seen.gap, solver.batch_size)
        if not self._is_far() or (self.batches and self.seen.swings):
            return None
        if self._is_too_low(solver):
            return self._ill_conditioned() or words.too_low(result, self._fix())
        return self._ill_conditioned() if self._will_not_arrive() else None

    @lazy
    def sightings(self) -> list[Symptoms]:
        """At the end of a finished run; else at each milestone so far, with a rehearsal standing in for the first."""
        if not self.running:
            return [_observed(self.segment, self.index)]
        first = GRACE if self.own else rehearsal_length(self.problem)
        passed = [first << doubling for doubling in range((self.index // first).bit_length())]
        real = [_observed(self.segment, last) for last in passed]
        return real if self.own else [preview(self.segment), *real]

    @property
    def seen(self) -> Symptoms:
        return self.sightings[-1]

    @lazy
    def unstable(self) -> float | None:
        """The α above which the optimum repels even steps that use all the points."""
        factors = stability_factors(self.options)
        if factors is None or not self.problem.optimum.exists:
            return None
        curvature = steepest_at_optimum(self.problem)[0]
        return factors[1] / curvature if 0 < curvature < inf else None

    def _is_far(self) -> bool:
        if self.running and self.index < GRACE:
            return False
        if self.running and self.batches:
            return _observed(self.segment, milestone(self.index, GRACE)).gap > NEAR
        if self.batches and self.seen.gap <= NEAR:
            return False
        lowest = self.segment.known_costs(self.index).min() if self.running else self.result.cost
        return bool(lowest - self.problem.optimum.cost > NEAR)

    def _boldness(self, solver: RateSolver) -> float:
        """The run's speed as a multiple of what its solver would choose, at the usual β."""
        steady = steady_options(self.options, self.problem, self.problem.standardize)
        natural = natural_lr(self.problem, self.options if self.batches else steady) / forward_pace(self.segment)
        return speed(self.segment, self.options, solver.lr) / speed(self.segment, steady, natural)

    def _is_too_high(self, solver: RateSolver) -> bool:
        if self.result.status == "diverged":
            return True
        bold = self._boldness(solver) > _BOLD
        if not bold and not isinstance(solver, AdaptiveSolver):  # an adaptive solver has no α that is always safe
            return False
        rises = count_rises(self.segment, self.index)
        sampling_margin = 1.2 if is_sampled(self.problem) else 1.0
        if self.options.schedule == "constant" and solver.lr > sampling_margin * (self.unstable or inf):
            return rises > 0 or self.index >= GRACE
        seen = self.seen
        if rises == 0 or not (seen.gap > NEAR or self._ends_on_a_spike()):
            return False
        if seen.overflowed:
            return True
        if self.batches:
            return bold and self._is_wilder_than_noise()
        if (self.running or not seen.swings) and self._boldness_pays(solver):
            return False
        swings = (seen.swings or self._ends_on_a_spike()) and seen.steps >= self._overshoot_steps()
        return swings or (bold and seen.thrown)

    def _is_wilder_than_noise(self) -> bool:
        """Batches always make J jump. Here its jumps are of the size of the cost of guessing."""
        guessing = subsample(self.problem).objective.cost(0 * self.segment.init.theta)
        wild = any(then.gap > guessing / 2 and (then.thrown or then.swings) for then in self.sightings)
        return wild and self.seen.gap > guessing / 8  # easier to stay than to arrive, so that it does not flicker

    def _boldness_pays(self, solver: RateSolver) -> bool:
        """J flattens towards its minimum, so a run that bounces at first may still keep up with a safe α."""
        if isinstance(solver, AdaptiveSolver):
            return False
        plan = best_plan(self.segment, self.problem.standardize).options
        assert plan.lr is not None
        safe_progress = self.seen.steps * speed(self.segment, plan, plan.lr)
        return flow(self.segment, self.problem.standardize).time_to(max(self.seen.gap, NEAR)) > safe_progress / 2

    def _ends_on_a_spike(self) -> bool:
        """Adam and RMSProp can rest at J* and then leap away again."""
        if self.running or self.batches or not self._is_far():
            return False
        return bool(self.segment.known_costs(self.index).min() - self.problem.optimum.cost < NEAR / 2)

    def _overshoot_steps(self) -> int:
        """How long a solver with a velocity may swing before that means anything."""
        return 64 if self.own or self.options.solver in ("momentum", "nesterov", "adam") else 0

    def _is_noisy(self, solver: RateSolver) -> bool:
        # The solver's own α accepts a little jitter for the sake of speed; a bolder one gets less benefit of the doubt.
        boldness = self._boldness(solver)
        least = NEAR / 2 if boldness > 2 * _BOLD else NEAR if boldness > _OWN_CHOICE else 2 * NEAR
        if not self.running:
            # The cosine schedule is quiet only at its very end, so there the last step is what counts.
            return self.seen.swings_above(least) and (self.options.schedule != "cosine" or self._is_far())

        def floor_at_end(then: Symptoms) -> float:
            """The noise floor is proportional to α, and AdaGrad shrinks its own."""
            limit = self.options.steps
            own_shrinking = sqrt(then.steps / limit) if self.options.solver == "adagrad" else 1
            return then.jitter * solver.lr_at(limit - 1) / solver.lr_at(then.steps) * own_shrinking

        lasting = any(then.swings_above(least) and floor_at_end(then) > least for then in self.sightings)
        return self.index >= GRACE and lasting and self.seen.gap > least / 2

    @lazy
    def steps_needed(self) -> float:
        """By this run, at the pace it has."""
        solver, path = self.solver, flow(self.segment, self.problem.standardize)
        if not isinstance(solver, RateSolver):
            return rehearsed_steps(self.segment, self.options)
        if not isinstance(solver, AdaptiveSolver):
            at_full_rate = path.duration / speed(self.segment, self.options, solver.lr)
            steps = at_full_rate / _mean_share(solver, min(at_full_rate, self.options.steps))
            # A user's function may gather speed in ways that its first step does not show.
            return min(steps, extrapolated_steps(path, self.sightings[0])) if self.own else steps
        if self.batches or self.options.schedule != "constant":
            return extrapolated_steps(path, self.sightings[0])
        return rehearsed_steps(self.segment, self.options)

    def _will_not_arrive(self) -> bool:
        return not self.running or self.steps_needed > max(1.5 * self.options.steps, _PATIENCE)

    def _is_too_low(self, solver: RateSolver) -> bool:
        present = speed(self.segment, self.options, solver.lr)
        timid = solver.lr * forward_pace(self.segment) < _TIMID * natural_lr(self.problem, self.options)
        if timid and (not self.running or self.steps_needed > _PATIENCE):
            return True
        # A smaller shortfall matters only if it costs the run its arrival.
        if not self._will_not_arrive():
            return False
        if self.running and isinstance(solver, AdaptiveSolver):
            return False  # it may yet speed up, as it scales its steps to a fading gradient
        plan = best_plan(self.segment, self.problem.standardize).options
        assert plan.lr is not None
        return speed(self.segment, plan, plan.lr) >= 3 * present * _mean_share(solver, self.options.steps)

    def _ill_conditioned(self) -> Diagnosis | None:
        problem, limit = self.problem, self.options.steps
        narrowness, scaled = condition_number(problem, problem.standardize), condition_number(problem, True)
        # Under separation even a round bowl is slow, so it takes more to blame the scales.
        scaling_helps = narrowness > max(5 * scaled, _NARROW if problem.optimum.separable else 20)
        if not scaling_helps and narrowness < _NARROW:
            return None
        fewest = fewest_steps(self.segment)
        plan = best_plan(self.segment, True)
        if scaling_helps and fewest > limit and (fewest > 2 * plan.steps or plan.steps == inf):
            fix = self._fix(standardize=True)
            return (words.badly_scaled if "standardize" in fix else words.narrow_valley)(self.result, fix, narrowness)
        if fewest > max(limit, USUAL.steps) and not problem.optimum.separable and curvature_solver(self.segment):
            return words.narrow_valley(self.result, curvature_solver(self.segment), narrowness)
        return None

    def _fix(self, standardize: bool = False, keep_lr: bool = False) -> Fix:
        """The gentlest change that gets there."""
        limit = max(self.options.steps, USUAL.steps)
        plans = []
        for scaled in dict.fromkeys([standardize or self.problem.standardize, True]):
            plans.append(best_plan(self.segment, scaled))
            if plans[-1].arrives_within(limit):
                return (plans[-1].at_present_lr(self.segment) if keep_lr else plans[-1]).fix(self.segment)
        if self.problem.optimum.separable:  # the limit is out of reach at any α, but a penalty brings the end near
            round_enough = condition_number(self.problem, self.problem.standardize) < _NARROW
            return plans[0 if round_enough else -1].fix(self.segment) | {"l2": gentle_penalty(self.problem)}
        return curvature_solver(self.segment)
