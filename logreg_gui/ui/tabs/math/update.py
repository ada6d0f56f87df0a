"""The last stage of the Math tab: each solver's rule in words and LaTeX. Its numbers all come from the engine."""

from dataclasses import dataclass

from logreg_gui.core.analysis.worked_step import RateMove, SearchMove, WorkedStep
from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.basis import term_names
from logreg_gui.text.numbers import number
from logreg_gui.ui.tabs.math.blocks import Block, Line, Note, Row, Rule, Stage, Table, figure


@dataclass(frozen=True)
class _Recipe:
    rules: tuple[str, ...]
    memory: str = ""  # a letter for each array that the solver remembers
    counts_steps: bool = False


_DESCENT = _Recipe((r"\theta := \theta - \alpha \nabla J",))
_VELOCITY = r"v := \beta v + \nabla J, \quad "
_RECIPES = {
    "gd": _DESCENT,
    "sgd": _DESCENT,
    "momentum": _Recipe((_VELOCITY + r"\theta := \theta - \alpha v",), "v"),
    "nesterov": _Recipe((_VELOCITY + r"\theta := \theta - \alpha (\nabla J + \beta v)",), "v"),
    "adagrad": _Recipe(
        (r"s := s + (\nabla J)^2", r"\theta := \theta - \alpha \nabla J / (\sqrt{s} + 10^{-10})"),
        "s",
    ),
    "rmsprop": _Recipe(
        (r"s := 0.99 s + 0.01 (\nabla J)^2", r"\theta := \theta - \alpha \nabla J / (\sqrt{s} + 10^{-8})"),
        "s",
    ),
    "adam": _Recipe(
        (
            r"v := 0.9 v + 0.1 \nabla J, \quad s := 0.999 s + 0.001 (\nabla J)^2",
            r"\theta := \theta - \alpha \dfrac{v / (1 - 0.9^t)}{\sqrt{s / (1 - 0.999^t)} + 10^{-8}}",
        ),
        "vs",
        counts_steps=True,
    ),
}
_SCHEDULES = {
    "inverse": "{lr} / (1 + {index}/100)",
    "sqrt": "{lr} / √(1 + {index}/100)",
    "cosine": "{lr} × (1 + cos({last}π/{budget})) / 2",
}
_ANY_STEP = Rule(r"\theta := \theta + \Delta\theta")


def update_stage(step: WorkedStep) -> Stage:
    options, move, row = step.result.options, step.move, step.row
    rows = [Row.of(r"\theta", step.theta[row])]
    if isinstance(move, RateMove):
        blocks = _with_rate(step, move, rows)
    elif isinstance(move, SearchMove):
        blocks = _with_search(step, move, rows)
    else:
        blocks = [_ANY_STEP, Note(_why_unexplained(step))]
    if step.following is not None:
        rows += [
            Row.of(r"\Delta\theta", step.following[row] - step.theta[row]),
            Row.of(r"\text{next } \theta", step.following[row], True),
        ]
    table = Table(list(term_names(step.problem.degree)), rows)
    return Stage(f"Update: {options.solver_type.title}", [*blocks, table])


def _why_unexplained(step: WorkedStep) -> str:
    options = step.result.options
    if step.overflows:
        return "The next θ would overflow, so the run stops here. Lower α, and Reset."
    if step.following is None:
        return "Take a step to see what your function returns."
    if options.solver == "newton":
        return "Not a plain Newton step: it was found on a sample of the points, or by a safeguard."
    return options.solver_type.about


def _with_rate(step: WorkedStep, move: RateMove, rows: list[Row]) -> list[Block]:
    options, row = step.result.options, step.row
    recipe = _RECIPES.get(options.solver) if isinstance(options.solver, str) else None
    settings = [f"α = {_scheduled(step)}**{number(move.rate, 5)}**"]
    if options.uses("momentum"):
        settings.append(f"β = {number(options.momentum)}")
    if recipe is None:
        about = options.solver_type.about
        if callable(options.solver):
            about = f"f is {options.solver_name}. Only the run calls it, so this is a step already taken."
        rule = Rule(r"\theta := f(\theta, \nabla J, \alpha)")
        return [rule, Note(about), Line(",   ".join(settings))]
    if recipe.counts_steps:
        settings.append(f"t = {move.age:,}")
    for letter, before, after in zip(recipe.memory, move.before, move.after, strict=False):
        rows += [Row.of(rf"\text{{old }} {letter}", before[row]), Row.of(rf"\text{{new }} {letter}", after[row])]
    shrinking = _shrinking(step, r"\alpha", move.rate, move.unshrunk, rows)
    return [*map(Rule, recipe.rules), Line(",   ".join(settings)), *shrinking]


def _scheduled(step: WorkedStep) -> str:
    """How the schedule makes this step's α, up to the equals sign."""
    options, index = step.result.options, step.result.index
    if options.schedule not in _SCHEDULES:
        return ""
    lr, last = number(step.result.lr or 0, 5), max(min(index, options.steps - 1), 0)
    return _SCHEDULES[options.schedule].format(lr=lr, index=index, last=last, budget=max(options.steps, 1)) + " = "


def _shrinking(step: WorkedStep, symbol: str, length: float, unshrunk: Floats, rows: list[Row]) -> list[Block]:
    problem = step.problem
    if not problem.l1:
        return []
    rows.append(Row.of(r"\text{before L1}", unshrunk[step.row]))
    rule = rf"\theta_j := \operatorname{{sign}}(\theta_j) \max(|\theta_j| - {symbol} \lambda_1 / m, 0), \quad j \geq 1"
    reach = figure(length * problem.l1 / problem.count)
    return [
        Rule(rule),
        Line(f"L1 moves each towards 0 by {figure(length)} × {number(problem.l1)} / {problem.count:,} = **{reach}**"),
    ]


def _with_search(step: WorkedStep, move: SearchMove, rows: list[Row]) -> list[Block]:
    solver, length = step.result.options.solver, f"t = **{number(move.length, 5)}**"
    if move.length == 0:
        return [_ANY_STEP, Note("No step lowers J any further, so θ stays.")]
    if move.is_downhill:
        how = "halved until J falls enough" if solver == "line-search" else "found by a line search"
        blocks: list[Block] = [Rule(r"\theta := \theta - t \nabla J"), Line(f"{length}, {how}")]
        if solver != "line-search":
            blocks.append(Note("With no curvature learnt, the step goes straight downhill."))
        return blocks + _shrinking(step, "t", move.length, step.theta - move.length * move.direction, rows)
    if solver == "newton":
        letter, rule = "H", r"d = H^{-1} \nabla J, \quad \theta := \theta - t d"
        how = "the full step" if abs(move.length - 1) < 1e-4 else "halved until J falls enough"
        about = "H holds J's second derivatives, and d solves H d = the gradient."
    else:
        letter, rule, how = "B", r"d = B \nabla J, \quad \theta := \theta - t d", "found by a line search"
        about = "B estimates H⁻¹, from how the gradient changed over the earlier steps."
    if move.matrix is not None:
        rows[:0] = [Row.of(rf"{letter}_{{{place}j}}", values) for place, values in enumerate(move.matrix)]
    rows.insert(-1, Row.of("d", move.direction[step.row]))
    return [Rule(rule), Note(about), Line(f"{length}, {how}")]
