"""How α shrinks: each gives the share of α used at a step, counted from 0, of a run of `budget` steps."""

import math
from collections.abc import Callable


def constant(step: int, budget: int) -> float:
    return 1.0


def inverse(step: int, budget: int) -> float:
    return 1 / (1 + step / 100)


def sqrt(step: int, budget: int) -> float:
    return 1 / math.sqrt(1 + step / 100)


def cosine(step: int, budget: int) -> float:
    return (1 + math.cos(math.pi * min(step, budget - 1) / max(budget, 1))) / 2


SCHEDULES: dict[str, Callable[[int, int], float]] = {rule.__name__: rule for rule in (constant, inverse, sqrt, cosine)}
