"""Why a run ended, or how it stands."""

from logreg_gui.core.run.result import StepResult
from logreg_gui.i18n import _, ngettext
from logreg_gui.text.numbers import number, percent


def ending(result: StepResult) -> tuple[str, str]:
    """A headline, and a sentence or two that explain it."""
    status, steps = result.status, result.steps
    if status == "converged":
        headline = ngettext("Converged in {steps:,} step", "Converged in {steps:,} steps", steps)
        sentence = _("J is within {tolerance} of its minimum, so more steps would change little.")
        sentence = sentence.format(tolerance=number(result.options.tol))
    elif status == "diverged":
        headline = ngettext("Diverged after {steps:,} step", "Diverged after {steps:,} steps", steps)
        sentence = _("θ or J grew too large for a number to hold, so this is the last finite step.")
    elif status == "separable":
        headline = ngettext(
            "Separable, stopped after {steps:,} step", "Separable, stopped after {steps:,} steps", steps
        )
        sentence = _separation(result)
    elif status == "max_steps":
        headline = ngettext("Stopped at the limit of {steps:,} step", "Stopped at the limit of {steps:,} steps", steps)
        sentence = _standing(result)
    else:
        headline, sentence = _("At step {steps:,}") if steps else _("At the start"), _standing(result)
    return headline.format(steps=steps), sentence


def ending_sentences(result: StepResult) -> str:
    """The ending as running text."""
    headline, explanation = ending(result)
    return _("{headline}. {explanation}").format(headline=headline, explanation=explanation)


def _separation(result: StepResult) -> str:
    if result.problem.optimum.cost == 0:
        return _("Every point is on its right side, so θ would grow for ever: no θ is best.")
    if result.accuracy == 1:
        message = _(
            "Every point is predicted rightly, and some stand apart from all rivals, so θ would grow for ever: "
            "no θ is best."
        )
    elif result.problem.model.classes > 2:
        message = _(
            "Some class, or part of one, stands apart, though only {accuracy} of the points are right, so θ would "
            "grow for ever: no θ is best."
        )
    else:
        message = _(
            "Part of a class stands apart, though only {accuracy} of the points are right, so θ would grow for "
            "ever: no θ is best."
        )
    return message.format(accuracy=percent(result.accuracy))


def _standing(result: StepResult) -> str:
    cost, optimum = number(result.cost), result.problem.known_optimum
    if optimum is None:
        message = _("J is {cost}, and {accuracy} of the points are right.")
        return message.format(cost=cost, accuracy=percent(result.accuracy))
    gap = result.cost - optimum.cost
    if optimum.separable:
        message = _("J is {cost}. The points are separable, so it only ever tends to {best} while θ grows.")
    elif not optimum.exists:
        message = _(
            "J is {cost}. Rounding hides its minimum: try a lower degree, or a penalty on standardized features."
        )
    elif gap < 1e-12:
        message = _("J is {cost}, which is its minimum.")
    elif gap > 1e-3:
        message = _("J is {cost}, which is {gap} above its minimum of {best}.")
    else:
        message = _("J is {cost}, which is {gap} above its minimum.")
    return message.format(cost=cost, gap=number(gap, 2), best=number(optimum.cost))
