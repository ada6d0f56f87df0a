"""Short names for runs, for legends and tables."""

from collections.abc import Sequence

from logreg_gui.core.model.models import MODEL_TITLES
from logreg_gui.core.run.options import Options
from logreg_gui.core.run.result import StepResult
from logreg_gui.state.document import Pin
from logreg_gui.text.numbers import number

_BETA = 2  # its place among a run's traits
_SHORT_TITLES = {"gd": "GD", "sgd": "SGD", "newton": "Newton"}


def solver_label(options: Options) -> str:
    """As the list of solvers spells it, but short."""
    if isinstance(options.solver, str):
        return _SHORT_TITLES.get(options.solver, options.solver_type.title)
    return options.solver_name


def _traits(result: StepResult) -> list[str]:
    options, uses = result.options, result.options.uses
    penalty = " ".join(
        f"{name} = {number(value, 3)}" for name, value in (("L2", options.l2), ("L1", options.l1)) if value
    )
    return [
        solver_label(options),
        f"α = {number(options.lr, 3)}" if uses("lr") and options.lr else "",
        f"β = {number(options.momentum, 3)}" if uses("momentum") else "",
        f"batch {options.batch_size:,}" if uses("batch_size") and options.batch_size else "",
        options.schedule if uses("schedule") and options.schedule != "constant" else "",
        MODEL_TITLES[result.model].lower(),
        f"degree {options.degree}",
        penalty or "no penalty",
        "standardized" if options.standardize else "unscaled",
    ]


def run_labels(results: Sequence[StepResult]) -> list[str]:
    """Each run's settings, leaving out those that all of them share."""
    traits = [_traits(result) for result in results]
    telling = [len(set(column)) > 1 for column in zip(*traits, strict=True)]
    betas = {row[_BETA] for row in traits} - {""}
    telling[_BETA] = len(betas) > 1  # the solver's name already tells who has one
    labels = [", ".join(text for text, tells in zip(row, telling, strict=True) if tells and text) for row in traits]
    return [label or row[1] or row[0] for label, row in zip(labels, traits, strict=True)]


def pin_labels(result: StepResult, pins: Sequence[Pin]) -> list[str]:
    """The label of the run on screen, then each pin's: its name, if it has one."""
    own, *others = run_labels([result, *(pin.result for pin in pins)])
    return [own, *(pin.name or label for pin, label in zip(pins, others, strict=True))]


def with_solver(label: str, result: StepResult) -> str:
    """For a table, where there is room to name the solver even if all runs share it."""
    name = solver_label(result.options)
    return label if label.startswith(name) else f"{name}, {label}"


def full_label(result: StepResult) -> str:
    return ", ".join(filter(None, _traits(result)))
