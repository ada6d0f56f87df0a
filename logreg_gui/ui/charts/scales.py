"""How an axis spaces its values, and which of them it names."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any

import numpy as np

from logreg_gui.ui.drawing.ticks import Ticks, linear_ticks, log_ticks, step_label


@dataclass(frozen=True)
class Scale:
    """`place` maps values to evenly spaced places, and `value` maps them back.

    `ticks` takes the lowest and highest places in view and the most ticks that fit, and gives places with labels.
    """

    place: Callable[[Any], Any]
    value: Callable[[Any], Any]
    ticks: Callable[[float, float, float], Ticks]
    farthest: float = inf  # the largest place that has a value


def _log_step_ticks(low: float, high: float, most: float) -> Ticks:
    first, last = LOG_STEPS.value(max(low, 0)), LOG_STEPS.value(high)
    if last < 10 * max(first, 0.5):
        steps = [step for step, label in linear_ticks(first, last, most, whole=True)]
    else:
        steps = [0, *(10**power for power in range(0, 12, 1 if high - low <= 1.5 * most else 2))]
    return [(LOG_STEPS.place(step), step_label(step)) for step in steps]


LINEAR = Scale(np.asarray, np.asarray, linear_ticks)
LOG = Scale(lambda values: np.log10(np.maximum(values, 1e-300)), lambda places: 10.0**places, log_ticks, 305)
STEPS = Scale(np.asarray, np.asarray, partial(linear_ticks, whole=True))
LOG_STEPS = Scale(lambda steps: np.log10(1.0 + steps), lambda at: 10.0 ** np.minimum(at, 12) - 1, _log_step_ticks, 12)
