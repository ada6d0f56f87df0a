"""How α shrinks: each gives the share of α used at step t of a run of `budget` steps."""

from collections.abc import Callable
from math import cos, pi, sqrt

SCHEDULES: dict[str, Callable[[int, int], float]] = {
    "constant": lambda t, budget: 1.0,
    "inverse": lambda t, budget: 1 / (1 + t / 100),
    "sqrt": lambda t, budget: 1 / sqrt(1 + t / 100),
    "cosine": lambda t, budget: (1 + cos(pi * min(t, budget - 1) / max(budget, 1))) / 2,
}
