"""Every option, declared once. The keyword, the flag, the control and the project file all come from here."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from logreg_gui.core.model.basis import MAX_DEGREE
from logreg_gui.core.model.models import MODEL_TITLES
from logreg_gui.core.solvers import SOLVERS, Solver, UpdateRule, solver_type
from logreg_gui.core.solvers.schedules import SCHEDULES
from logreg_gui.errors import InputError

Theta = tuple[tuple[float, ...], ...]


class UnknownOption(InputError, TypeError):
    """Bad input, and also what Python calls an unexpected keyword."""


@dataclass(frozen=True)
class Spec:
    title: str
    help: str
    kind: type = float
    low: float = 0
    high: float = math.inf
    choices: tuple[str, ...] = ()
    used_by: Callable[[type[Solver]], bool] = lambda solver: True


def _option(default: Any, title: str, help: str, **details: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(title, help, **details)})


def _has_lr(solver: type[Solver]) -> bool:
    return solver.has_lr


@dataclass(frozen=True)
class Options:
    """Make changed copies with `changed`, which checks the values."""

    solver: str | UpdateRule = _option(  # noqa: RUF009
        "newton", "Solver", "how θ moves at each step", kind=str, choices=(*SOLVERS,)
    )
    lr: float | None = _option(
        None, "Learning rate α", "the learning rate α; by default it is chosen for the data", used_by=_has_lr
    )
    steps: int = _option(50_000, "Step limit", "the most steps to take", kind=int, high=10_000_000)
    tol: float = _option(1e-10, "Tolerance", "stop once J is this close to its minimum; 0 never stops early")
    model: str = _option(
        "auto", "Type", "auto is binary for two classes and softmax for more", kind=str, choices=("auto", *MODEL_TITLES)
    )
    degree: int = _option(1, "Degree", "the highest power of x₁ and x₂", kind=int, low=1, high=MAX_DEGREE)
    l2: float = _option(0.0, "L2 strength λ", "adds (λ / 2m) Σθⱼ² to the cost; scikit-learn's 1/C", high=1e15)
    l1: float = _option(0.0, "L1 strength λ", "adds (λ / m) Σ|θⱼ| to the cost", high=1e15)
    standardize: bool = _option(True, "Standardize features", "centre and scale each term before solving", kind=bool)
    init: str | Theta = _option(  # noqa: RUF009
        "zeros", "Start", "zeros, random, or a θ in the data's units", kind=str, choices=("zeros", "random")
    )
    momentum: float = _option(
        0.9, "Momentum β", "the share of its velocity that a step keeps", high=0.9999, used_by=lambda s: s.has_momentum
    )
    batch_size: int | None = _option(
        None, "Batch size", "points used in a step; by default 1 for sgd, else all", kind=int, low=1, used_by=_has_lr
    )
    schedule: str = _option(
        "constant", "Schedule", "how α shrinks during the run", kind=str, choices=(*SCHEDULES,), used_by=_has_lr
    )
    test_fraction: float = _option(0.0, "Held out", "the share of each class kept out of the fit", high=0.99)
    seed: int = _option(0, "Seed", "decides the random start, the batches and the held-out points", kind=int)

    @classmethod
    def for_fit(cls, **values: Any) -> "Options":
        """`fit` uses Newton's method unless told otherwise, or unless L1 rules it out."""
        if values.get("solver") is None:
            values["solver"] = "line-search" if checked("l1", values.get("l1", 0)) else "newton"
        return _DEFAULTS if values == {"solver": "newton"} else _DEFAULTS.changed(**values)

    def changed(self, **values: Any) -> "Options":
        options = replace(self, **{name: checked(name, value) for name, value in values.items()})
        if options.l1 and not options.solver_type.takes_l1:
            able = ", ".join(name for name, solver in SOLVERS.items() if solver.takes_l1)
            raise InputError(f"The solver {options.solver_name} cannot take an L1 penalty. These can: {able}.")
        return options

    @property
    def solver_type(self) -> type[Solver]:
        return solver_type(self.solver)

    @property
    def solver_name(self) -> str:
        return self.solver if isinstance(self.solver, str) else getattr(self.solver, "__name__", "your function")

    @property
    def asks_for_batches(self) -> bool:
        return self.uses("batch_size") and (self.solver == "sgd" or self.batch_size is not None)

    def uses(self, name: str) -> bool:
        """Whether the option has any effect with this solver."""
        return SPECS[name].used_by(self.solver_type)

    def differences(self, base: "Options") -> dict[str, Any]:
        return {name: getattr(self, name) for name in SPECS if getattr(self, name) != getattr(base, name)}


SPECS: dict[str, Spec] = {declared.name: declared.metadata["spec"] for declared in fields(Options)}
_DEFAULTS = Options()


def nearest(word: object, valid: Iterable[str]) -> str:
    """The end of a message about a word that is not among the valid ones."""
    valid = list(valid)
    guess = closest(word, valid)
    return (f"Did you mean {guess!r}? " if guess else "") + f"Choose from: {', '.join(valid)}."


def closest(word: object, valid: Iterable[str]) -> str | None:
    """The valid word that was most likely meant, if any is near."""
    from difflib import get_close_matches

    valid, text = list(valid), str(word).lower()
    if _OTHER_NAMES.get(text) in valid:
        return _OTHER_NAMES[text]
    return next(iter(get_close_matches(text, valid, 1, 0.5)), None)


# What courses and other libraries call the same things; spelling alone would suggest the wrong one.
_OTHER_NAMES = {
    **dict.fromkeys(["alpha", "learning_rate", "eta"], "lr"),
    **dict.fromkeys(["max_iter", "iterations", "epochs"], "steps"),
    **dict.fromkeys(["c", "lambda", "penalty"], "l2"),
    **dict.fromkeys(["gradient", "gradient-descent", "gradient_descent", "gradient descent"], "gd"),
    "random_state": "seed",
    "multinomial": "softmax",
    "one-vs-rest": "ovr",
}


def checked(name: str, value: Any, called: str | None = None) -> Any:
    """The value as the option stores it. A refusal speaks of the option as `called`, such as by its flag."""
    if name not in SPECS:
        raise UnknownOption(f"There is no option {name!r}. {nearest(name, SPECS)}")
    spec = SPECS[name]
    if (value is None and getattr(_DEFAULTS, name) is None) or (name == "solver" and callable(value)):
        return value
    if name == "init" and not (isinstance(value, str) and not any(map(str.isdigit, value))):
        return _checked_theta(value)
    if spec.choices:
        if not isinstance(value, str) or value.lower() not in spec.choices:
            raise InputError(f"There is no {name} {value!r}. {nearest(value, spec.choices)}")
        return value.lower()
    if spec.kind is bool:
        if not isinstance(value, bool | np.bool_ | int) or value not in (0, 1):
            raise InputError(f"{name} must be True or False, not {value!r}.")
        return bool(value)
    return _checked_number(name, value, called or name)


def _checked_number(name: str, value: Any, called: str) -> float:
    spec = SPECS[name]
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    whole = spec.kind is int
    in_range = spec.low <= number <= spec.high and math.isfinite(number) and not (name == "lr" and number == 0)
    if not in_range or (whole and not number.is_integer()):
        if spec.high < math.inf:
            span = f"from {spec.low:g} to {spec.high:,}" if whole else f"from {spec.low:g} to {spec.high:g}"
        else:
            span = "above 0" if name == "lr" else f"of {spec.low:g} or more"
        raise InputError(f"{called} must be a {'whole ' * whole}number {span}, not {value}.")
    if whole:
        return int(value) if str(value).isdecimal() else int(number)  # a float would round a long seed
    return number


def _checked_theta(value: Any) -> Theta:
    """Rows of numbers. As text, commas or spaces part the numbers and semicolons the rows."""
    given = value
    if isinstance(value, str):
        plain = value.translate(str.maketrans("−,[]()", "-     "))
        value = [row.split() for row in plain.split(";") if row.strip()]
    try:
        theta = np.atleast_2d(np.array(value, dtype=float))
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"init must be zeros, random, or the numbers of a θ, not {given!r}.") from None
    if theta.ndim != 2 or not (np.abs(theta) < 1e150).all():
        raise InputError("init must be a row or a table of finite numbers, each smaller than 1e150.")
    return tuple(map(tuple, theta.tolist()))
