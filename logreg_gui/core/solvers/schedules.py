"""How α shrinks during a run."""

import math
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    """`share` is the part of α that is used at a step, counted from 0, of a run of `budget` steps."""

    share: Callable[[int, int], float]
    code: str = ""  # the share in Copy as Python
    arithmetic: str = ""  # α times the share, for the Math tab


SCHEDULES = {
    "constant": Schedule(lambda step, budget: 1.0),
    "inverse": Schedule(lambda step, budget: 1 / (1 + step / 100), "1 / (1 + step / 100)", "{lr} / (1 + {step}/100)"),
    "sqrt": Schedule(
        lambda step, budget: 1 / math.sqrt(1 + step / 100), "1 / math.sqrt(1 + step / 100)", "{lr} / √(1 + {step}/100)"
    ),
    "cosine": Schedule(
        lambda step, budget: (1 + math.cos(math.pi * min(step, budget - 1) / max(budget, 1))) / 2,
        "(1 + math.cos(math.pi * min(step, {budget} - 1) / {budget})) / 2",
        "{lr} × (1 + cos({last}π/{budget})) / 2",
    ),
}
