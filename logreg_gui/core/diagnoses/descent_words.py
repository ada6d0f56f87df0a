"""What the debugger says about a descent that does not reach J*."""

from logreg_gui.core.diagnoses.bounds import stability_factors
from logreg_gui.core.diagnoses.diagnosis import Diagnosis, Fix, label_for
from logreg_gui.core.diagnoses.symptoms import count_rises
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.solvers import RateSolver
from logreg_gui.core.subsample import is_sampled, subsample
from logreg_gui.text.numbers import counted, number


def _label(fix: Fix) -> str:
    """A penalty is only a helper here, so it does not get the headline."""
    if "l2" not in fix:
        return label_for(fix)
    main = label_for({name: value for name, value in fix.items() if name not in ("l2", "steps")})
    return f"{main}, with L2" if main else label_for(fix)


def _rate(result: StepResult) -> str:
    return f"α = {number(result.lr or 0, 3)}"


def _distance(result: StepResult) -> str:
    return f"J is {number(result.cost, 3)} and could be {number(round(result.problem.optimum.cost, 6), 3)}"


def _guarantee(result: StepResult) -> str:
    problem, options, solver = result.problem, result.options, result.segment.solver
    factors = stability_factors(options)
    if factors is None or options.solver == "nesterov" or (isinstance(solver, RateSolver) and solver.uses_batches):
        return ""
    safe = number(factors[0] / problem.objective.curvature_bound, 3)
    return f" Any α below {safe} is certain to {'settle' if options.uses('momentum') else 'lower J at every step'}."


def too_high(result: StepResult, fix: Fix, unstable: float | None) -> Diagnosis:
    rises = count_rises(result.segment, result.index)
    if result.status == "diverged":
        seen = f"the numbers overflowed after {counted(result.index, 'step')}"
    elif rises:
        seen = f"the cost has gone up {counted(rises, 'time')} in {counted(result.index, 'step')}"
    else:
        seen = "θ jumps across the minimum"
    limit = ""
    if unstable is not None and (result.lr or 0) > unstable and result.options.schedule == "constant":
        about = "about " * is_sampled(result.problem)
        limit = f" Above {about}{number(unstable, 3)} it cannot settle."
    message = f"With {_rate(result)} {seen}.{limit}{_guarantee(result) or f' {_distance(result)}.'}"
    why = (
        "The gradient tells which way is downhill only close to where θ is. A long step crosses the valley and lands "
        "on the far side, often higher than it began, so J swings or blows up. The more sharply J curves, the shorter "
        "the step has to be: for gradient descent, α times the curvature must stay below 2."
    )
    return Diagnosis("lr_too_high", "The learning rate is too high", message, fix, _label(fix), why, "problem")


def uphill(result: StepResult, fix: Fix) -> Diagnosis:
    message = f"Its first step went along the gradient, not against it, so no α will do. {_distance(result)}."
    why = (
        "The gradient points the way in which J rises fastest. To lower J, subtract it: return theta - lr * gradient. "
        "A plus sign belongs to the version that maximises the likelihood, whose gradient has the opposite sign."
    )
    return Diagnosis("lr_too_high", "Your function steps uphill", message, fix, _label(fix), why, "problem")


def standing_still(result: StepResult, fix: Fix) -> Diagnosis:
    message = f"With {_rate(result)} its first step took θ no further downhill. {_distance(result)}."
    why = (
        "The function has to return the new θ, as in: return theta - lr * gradient. If it works the step out but "
        "returns the θ that it was given, or if the step is too small to change a digit of θ, the run never moves."
    )
    return Diagnosis("lr_too_low", "Your function does not move θ", message, fix, _label(fix), why, "problem")


def too_low(result: StepResult, fix: Fix) -> Diagnosis:
    shrinking = "" if result.options.schedule == "constant" else " and shrinking,"
    message = f"With {_rate(result)}{shrinking} the cost falls slowly: {_distance(result)}.{_guarantee(result)}"
    why = (
        "Every step is proportional to α, so a tenth of the α needs about ten times the steps. How large α may be "
        "depends on how sharply J curves, and these points allow much more. The run is heading the right way; it is "
        "only slow."
    )
    title = "The learning rate is small for these points"
    return Diagnosis("lr_too_low", title, message, fix, _label(fix), why, "advice")


def noise_floor(result: StepResult, fix: Fix, gap: float, batch_size: int) -> Diagnosis:
    message = (
        f"Each step sees only {counted(batch_size, 'point')}, so with {_rate(result)} the cost jitters about "
        f"{number(gap, 2)} above its minimum. Smaller steps or bigger batches calm it."
    )
    why = (
        "A batch gives only an estimate of the gradient. At the minimum the true gradient is 0 but the estimate is "
        "not, so θ keeps being knocked about. The jitter grows with α and falls with the batch size. An α that shrinks "
        "during the run is quick at first and quiet at the end."
    )
    label = _label({name: value for name, value in fix.items() if name != "lr" or "schedule" not in fix})
    return Diagnosis("noise_floor", "The batches keep the cost jittering", message, fix, label, why, "advice")


def _times(ratio: float) -> str:
    if ratio >= 1e12:
        return "over a trillion"
    for size, name in ((1e9, " billion"), (1e6, " million")):
        if ratio >= size:
            return number(ratio / size, 2) + name
    return f"{float(f'{ratio:.2g}'):,.0f}"


def badly_scaled(result: StepResult, fix: Fix, condition_number: float) -> Diagnosis:
    X = subsample(result.problem).X
    spans = [f"{number(column.min(), 3)} to {number(column.max(), 3)}" for column in X.T]
    outcome = "no α suits both" if result.lr else "the solver crawls"
    message = (
        f"x₁ runs from {spans[0]} and x₂ from {spans[1]}. J curves {_times(condition_number)} times more one way "
        f"than another, so {outcome}."
    )
    why = (
        "Features of very different sizes, or far from 0, turn J into a long, narrow ravine. A step short enough not "
        "to bounce off its walls barely moves along its floor. Standardizing centres and scales each feature, which "
        "makes the ravine a bowl; the same boundaries are still possible."
    )
    title = "The features' scales make J a ravine"
    return Diagnosis("ill_conditioned", title, message, fix, _label(fix), why, "problem")


def narrow_valley(result: StepResult, fix: Fix, condition_number: float) -> Diagnosis:
    message = (
        f"J curves {_times(condition_number)} times more one way than another, so this solver would need too many "
        f"steps at any α. {_distance(result)}."
    )
    why = (
        "Terms that rise and fall together, such as x₁² and x₁⁴, can stand in for one another, which makes J a long, "
        "narrow valley. Scaling each term does not widen it. Newton's method measures the curvature and takes a step "
        "of the right length in every direction; a penalty or a lower degree helps too."
    )
    title = "Similar terms make J a narrow valley"
    return Diagnosis("ill_conditioned", title, message, fix, _label(fix), why, "problem")
