"""A result in words: why it ended, its equations and its coefficients."""

from collections.abc import Callable, Mapping, Sequence
from math import floor, log10
from textwrap import fill
from typing import TYPE_CHECKING, Any
from unicodedata import combining, east_asian_width

from logreg_gui.core.analysis.inference import Coefficient, coefficients, why_no_errors
from logreg_gui.core.model.models import MODEL_TITLES
from logreg_gui.text.numbers import counted, number, percent, polynomial, printable

if TYPE_CHECKING:
    from logreg_gui.core.diagnoses import Diagnosis
    from logreg_gui.core.run.result import StepResult

Spelling = Callable[[str], str]
FixWording = Callable[[Mapping[str, Any]], str]

_WIDTH = 100
_TERMS_IN_AN_EQUATION = 6  # the table below it has them all


def ending(result: "StepResult") -> tuple[str, str]:
    """A headline, and one sentence on why the run ended or how it stands."""
    status, steps = result.status, counted(result.steps, "step")
    if status == "converged":
        tolerance = number(result.options.tol)
        return f"Converged in {steps}", f"J is within {tolerance} of its minimum, so more steps would change little."
    if status == "diverged":
        return f"Diverged after {steps}", "θ or J grew too large for a number to hold, so this is the last finite step."
    if status == "separable":
        return f"Separable, stopped after {steps}", f"{_separation(result)}, so θ would grow for ever: no θ is best."
    if status == "max_steps":
        return f"Stopped at the limit of {steps}", _standing(result)
    return f"At step {result.steps:,}" if result.steps else "At the start", _standing(result)


def _separation(result: "StepResult") -> str:
    if all(descent.kind == "complete" for descent in result.problem.optimum.descents):
        return "Every point is on its right side"
    if result.correct == result.problem.count:
        return "Every point is predicted rightly, and some stand apart from all rivals"
    apart = "Some class, or part of one," if result.problem.model.classes > 2 else "Part of a class"
    return f"{apart} stands apart, though only {percent(result.accuracy)} of the points are right"


def _standing(result: "StepResult") -> str:
    cost, optimum = f"J is {number(result.cost)}", result.problem.known_optimum
    if optimum is None:
        return f"{cost}, and {percent(result.accuracy)} of the points are right."
    if not (optimum.exists or optimum.separable):
        return f"{cost}. Rounding hides its minimum: try a lower degree, or a penalty on standardized features."
    gap, best = result.cost - optimum.cost, number(optimum.cost)
    if optimum.separable:
        return f"{cost}. The points are separable, so it only ever tends to {best} while θ grows."
    if gap < 1e-12:
        return f"{cost}, which is its minimum."
    return f"{cost}, which is {number(gap, 2)} above its minimum" + (f" of {best}." if gap > 1e-3 else ".")


def equations(result: "StepResult", most_terms: int | None = None) -> list[str]:
    """The model with its numbers, in the data's units: a line for each class that has a score."""
    model, names = result.problem.model, [printable(name) for name in result.class_names]
    form = {"binary": "P({}) = g({})", "ovr": "h({}) = g({})"}.get(model.name, "score({}) = {}")
    lines = [
        form.format(names[owner], polynomial(row, result.problem.terms.symbols, most_terms))
        for owner, row in zip(model.row_classes, result.theta, strict=True)
    ]
    return [*lines, form.format(names[-1], 0)] if model.name == "reference" else lines


def as_keywords(options: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def summarise(
    result: "StepResult", diagnoses: Sequence["Diagnosis"], *, fix_as: FixWording = as_keywords, spell: Spelling = str
) -> str:
    """All that a person wants to know of a fit.

    `fix_as` words the options that cure a diagnosis. `spell` replaces the signs
    that a terminal lacks, before the table's columns are lined up.
    """
    headline, sentence = ending(result)
    sections = [
        [fill(f"{headline}. {sentence}", _WIDTH), *_setting(result)],
        [f"  {line}" for line in (*equations(result, _TERMS_IN_AN_EQUATION), *_legend(result))],
        _coefficient_table(result, spell),
        _scores(result),
    ]
    for found in diagnoses:
        message = fill(printable(f"{found.title}: {found.message}"), _WIDTH, subsequent_indent="  ")
        sections.append([message, *([f"  Try: {fix_as(found.fix)}"] if found.fix else [])])
    return spell("\n\n".join("\n".join(lines) for lines in sections))


def _setting(result: "StepResult") -> list[str]:
    problem, options = result.problem, result.options
    model = [
        f"{MODEL_TITLES[result.model]} model",
        *([f"degree {problem.degree}"] if problem.degree > 1 else []),
        *(f"{name} λ = {number(value)}" for name, value in (("L2", problem.l2), ("L1", problem.l1)) if value),
        f"{counted(problem.count, 'point')} in {counted(problem.model.classes, 'class')}",
    ]
    solver = options.solver_name + ("" if result.lr is None else f" with α = {number(result.lr)}")
    features = "standardized" if problem.standardize else "unscaled"
    return [f"{', '.join(model)}. Solver: {solver}, on {features} features."]


def _legend(result: "StepResult") -> list[str]:
    link = "g(z) = 1 / (1 + exp(−z))" if result.problem.model.uses_sigmoid else "P = exp(score) / Σ exp(score)"
    axes = zip(("x₁", "x₂"), result.problem.points.feature_names, strict=True)
    return ["where " + ", ".join([link, *(f"{sign} = {printable(name)}" for sign, name in axes if name != sign)])]


def _coefficient_table(result: "StepResult", spell: Spelling) -> list[str]:
    rows = [coefficient_cells(entry) for entry in coefficients(result)]
    header = ["class", "term", "θ", "std. error", "95% interval", "odds ratio"]
    shown = [place for place in range(result.model == "binary", len(header)) if any(row[place] for row in rows)]
    table = [[spell(row[place]) for place in shown] for row in (header, *rows)]
    reason = why_no_errors(result)
    return _aligned(table, left=1 + (0 in shown)) + ([] if reason is None else [f"  {reason}"])


def coefficient_cells(entry: Coefficient) -> list[str]:
    odds = entry.odds_ratio
    # The odds ratio of one more second is 1.000002: show the digits in which it differs from 1.
    digits = 4 if odds is None or odds == 1 else min(max(4, 2 - floor(log10(abs(odds - 1)))), 15)
    return [
        printable(entry.class_name),
        entry.term,
        number(entry.estimate, 6),
        "" if entry.stderr is None else number(entry.stderr),
        "" if entry.interval is None else " to ".join(map(number, entry.interval)),
        "" if odds is None else number(odds, digits),
    ]


def _aligned(rows: Sequence[Sequence[str]], left: int) -> list[str]:
    """The first `left` columns are words; the others are numbers, set to the right."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(place: int, cell: str) -> str:
        gap = " " * (widths[place] - _width(cell))
        return cell + gap if place < left else gap + cell

    return [("  " + "   ".join(padded(*entry) for entry in enumerate(row))).rstrip() for row in rows]


def _width(text: str) -> int:
    return sum(0 if combining(letter) else 2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def _scores(result: "StepResult") -> list[str]:
    problem = result.problem
    cost = f"Cost J = {number(result.cost, 6)}{' with the penalty' * problem.penalised}"
    lines = [f"{cost}, accuracy {percent(result.accuracy)} ({result.correct:,} of {problem.count:,})."]
    if problem.test is not None and result.test_cost is not None and result.test_accuracy is not None:
        held_out = counted(len(problem.test[1]), "held-out point")
        lines.append(f"On {held_out}: cost {number(result.test_cost, 6)}, accuracy {percent(result.test_accuracy)}.")
    return lines
