"""The proximal Newton step: the minimum of a quadratic plus an L1 penalty, by an active-set method."""

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.interrupt import checkpoint


def minimise_with_lasso(theta: Floats, g: Floats, hessian: Floats, weights: Floats) -> tuple[Floats, float]:
    """The step s that minimises −g·s + ½ sᵀHs + Σ weights·|θ − s|, and how far that lies below s = 0."""
    # A trace of ridge makes a flat direction a very long one, which then ends at the first zero it meets.
    H = hessian + np.diag(1e-12 * hessian.diagonal() + 1e-30)
    x, penalised, settled = theta.copy(), weights > 0, False
    for _ in range(20 * len(theta)):
        checkpoint()
        slope = g + H @ (x - theta)
        active = (x != 0) | ~penalised
        joining = ~active & (np.abs(slope) > weights * (1 + 1e-10)) & settled
        if settled and not joining.any():
            break
        signs = np.where(joining, -np.sign(slope), np.sign(x))
        while True:
            moving = active | joining
            move = np.zeros_like(x)
            move[moving] = np.linalg.solve(H[np.ix_(moving, moving)], -(slope + weights * signs)[moving])
            backwards = joining & (move * signs <= 0)
            if not backwards.any():
                break
            joining &= ~backwards
        if settled and not joining.any():
            break
        crossing = np.flatnonzero(penalised & (x * (x + move) < 0))
        settled = len(crossing) == 0
        if settled:
            x += move
        else:
            shares = -x[crossing] / move[crossing]
            x += shares.min() * move
            x[crossing[shares.argmin()]] = 0
    step = theta - x
    return step, float(g @ step - 0.5 * step @ hessian @ step + weights @ (np.abs(theta) - np.abs(x)))
