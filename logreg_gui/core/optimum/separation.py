"""A smaller problem that tells whether θ can still run off, once Newton's method has stopped gaining.

A *contest* is a point against one rival class. Those that θ has won by far weigh nothing in J, so Newton's steps may
harm them freely, and never point along a direction that harms none. Such a direction has to leave the open contests
as they are. It exists just if the won ones, seen along the directions that do so, are separable themselves.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Bools, Floats
from logreg_gui.core.model.models import Binary
from logreg_gui.core.model.objective import Objective

_WON = -15.0  # a rival's score minus that of the point's own class
_LEVEL = 1e-10  # a contest of length 1 that a direction moves by less is not moved


def won_contests(objective: Objective, theta: Floats) -> Objective | None:
    """The won contests as the points of one class, or None if the open ones leave no direction that moves them."""
    R: Any = np.zeros((theta.size, theta.size))
    for slopes, won in _contests(objective, theta):
        R = np.linalg.qr(np.concatenate([R, slopes[~won]]), mode="r")
    _, strengths, directions = np.linalg.svd(R)
    free = directions[strengths <= _LEVEL * strengths[0]]
    design = np.concatenate([slopes[won] @ free.T for slopes, won in _contests(objective, theta)])
    design = design[np.linalg.norm(design, axis=1) > 100 * _LEVEL]
    if len(design) == 0:
        return None
    axes, strengths, _ = np.linalg.svd(design, full_matrices=False)
    axes = axes[:, strengths > 100 * _LEVEL]
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    return Objective(Binary(2), axes.T.copy(), np.zeros(len(axes), np.uint8), None)


def _contests(objective: Objective, theta: Floats) -> Iterator[tuple[Floats, Bools]]:
    """A few at a time: how each contest depends on the flattened θ, scaled to length 1, and whether it is won."""
    rows_of_class, start = objective.model.class_scores(np.eye(len(theta))), 0
    for A, wrongness in objective.wrongness(theta):
        y, start = objective.y[start : start + A.shape[1]], start + A.shape[1]
        terms = (A / np.hypot.reduce(A)).T
        if objective.model.name == "binary":  # its design carries the labels
            yield terms, wrongness[0] < _WON
            continue
        for rival, scores in enumerate(wrongness):
            others = y != rival
            slopes = (rows_of_class[rival] - rows_of_class[y[others]])[:, :, None] * terms[others, None]
            yield slopes.reshape(-1, theta.size), scores[others] < _WON
