"""Finds the optimum where rounding would defeat plain Newton: very far outliers, and nearly dependent terms.

Newton's method then runs on a better-behaved copy of the design that has the same optimum.
"""

from collections.abc import Callable
from math import inf, nan, sqrt
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, Ints, blocks
from logreg_gui.core.model.objective import Objective
from logreg_gui.core.optimum.search import FAR, Descent, descend

_REMOTE = 1e6
_ENTANGLED = 1e-4  # singular values of the design, as shares of the largest
_ON_A_LINE = 1e-7
_DEPENDENT = 1e-10
_NEGLIGIBLE = {"finite": 1e-10, "quasi": 1e-6, "complete": inf, "unknown": 0}  # a share of J that outliers may keep


@np.errstate(all="ignore")
def descend_with_care(
    design: Floats, objective_of: Callable[[Floats, Ints | slice], Objective], degree: int, slack: float, may_mix: bool
) -> Descent:
    """`objective_of` makes J from a design, which it takes over, and the training points that it stands for."""
    sizes = np.maximum(design.max(axis=0), -design.min(axis=0))
    mixing = _untangling(design, sizes, degree) if may_mix else None
    if mixing is not None:
        design = mixing @ design
    far, descent = np.flatnonzero(sizes > FAR), None

    def descend_within(reach: float, may_separate: bool) -> Descent:
        """Pulling a point in along its own ray leaves it on the same side of every boundary."""
        pulled_in = objective_of(design * np.minimum(1, reach / sizes), slice(None))
        return descend(pulled_in, slack, may_separate=may_separate)

    # So separation can be settled with no point far out, where an outlier cannot be mistaken for it.
    may_separate = float(sizes.max()) < _REMOTE or descend_within(1, True).kind != "finite"
    if len(far):
        # Nor does J* change, as long as the outliers end up safely on their right side.
        descent = descend_within(FAR, may_separate)
        descent.costs[1:] = [nan] * (len(descent.costs) - 1)
        outliers = objective_of(design[:, far] * (FAR / sizes[far]), far)
        if not outliers.unpenalised_cost(descent.theta) * len(far) / len(sizes) < _NEGLIGIBLE[descent.kind]:
            descent = None
    descent = descent or descend_within(inf, may_separate)
    if mixing is not None:
        descent.theta, descent.thetas = descent.theta @ mixing, [theta @ mixing for theta in descent.thetas]
    descent.delicate = True
    return descent


def _untangling(design: Floats, sizes: Floats, degree: int) -> Floats | None:
    """Mixtures of the terms that are uncorrelated, without those that vary only by rounding. None if not needed."""
    R: Any = np.zeros((len(design), len(design)))
    for block in blocks(len(sizes), 1024):
        # Every point counts alike here, or one outlier would make all the terms look the same.
        R = np.linalg.qr(np.concatenate([R, (design[:, block] / sizes[block]).T]), mode="r")
    lengths = np.hypot.reduce(R)
    used = lengths > 0
    R[:, used] /= lengths[used]
    _, strengths, directions = np.linalg.svd(R[:, used], full_matrices=False)
    if strengths[-1] > _ENTANGLED * strengths[0]:
        return None
    rank = int(np.count_nonzero(strengths > _DEPENDENT * strengths[0]))
    if np.linalg.svd(R[:3, :3], compute_uv=False)[-1] < _ON_A_LINE:  # such as °C and °F, rounded to eight digits
        rank = min(rank, degree + 1)
    mixing = np.zeros((rank, len(design)))
    mixing[:, used] = directions[:rank] / strengths[:rank, None] / lengths[used] * sqrt(len(sizes))
    return mixing
