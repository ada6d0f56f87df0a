"""What a check finds, as codes and numbers. The sentences are in `text.check`."""

from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Convention:
    """One of the right ways to set up a descent and to log it."""

    scaling: str = "none"  # a key of `exercise.SCALINGS`
    spares_indicators: bool = False  # columns of 0 and 1 are left unscaled
    in_data_units: bool = False  # θ is converted back before it is logged
    intercept_last: bool = False
    swapped: tuple[int, int] | None = None  # two terms, counted from 1
    flipped: bool = False  # the first class is y = 1


@dataclass(frozen=True)
class Hint:
    """What can be said beyond a cause's name. `terms` are indices of θ, and `values` depend on the code."""

    code: str
    terms: tuple[int, ...] = ()
    values: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", tuple(np.nan_to_num(self.values).tolist()))  # JSON has no infinity


@dataclass(frozen=True)
class Departure:
    """The first wrong step. `theirs` is None where their value is not a finite number."""

    step: int  # as the log numbers it
    taken: int  # steps since the first row
    row: int  # of the trace, after the step
    term: int  # the θⱼ that is furthest off
    theirs: float | None
    right: float


@dataclass(frozen=True)
class Verdict:
    """No `causes` means that all that was checked is right."""

    causes: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ("descent",)  # or "gradient" and "cost", for functions
    count: float = 0  # m
    positive: str = ""  # the class that was taken as y = 1
    degree: int = 1
    convention: Convention = field(default_factory=Convention)
    lr: float | None = None
    l2: float = 0.0
    given_lr: float | None = None
    given_l2: float | None = None
    momentum: float = 0.0
    steps: int = 0
    stride: int = 1  # the usual number of steps from one row to the next
    decimals: int | None = None  # where θ was rounded to only a few
    departure: Departure | None = None
    hints: tuple[Hint, ...] = ()

    @property
    def first_bad_step(self) -> int | None:
        return self.departure.step if self.departure else None

    @property
    def lr_if_summed(self) -> float | None:
        """Without a given α, a gradient that is summed looks like a mean with m times the α."""
        is_open = self.given_lr is None and not {"never_moves", "unknown", "sum_not_mean"} & set(self.causes)
        return self.lr / self.count if self.lr and is_open else None
