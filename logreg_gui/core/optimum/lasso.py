"""The proximal Newton step: the minimum of a quadratic plus an L1 penalty, by an active-set method."""

import numpy as np

from logreg_gui.core.arrays import Bools, Floats
from logreg_gui.core.interrupt import checkpoint


def minimise_with_lasso(theta: Floats, g: Floats, hessian: Floats, weights: Floats) -> tuple[Floats, float]:
    """The step s that minimises −g·s + ½ sᵀHs + Σ weights·|θ − s|, and how far that lies below s = 0."""
    # A trace of ridge makes a flat direction a very long one, which then ends at the first zero it meets.
    H = hessian.copy()
    H.ravel()[:: len(H) + 1] += 1e-12 * hessian.diagonal() + 1e-30
    x, free, slope, settled = theta.copy(), weights == 0, g, False
    for _ in range(20 * len(theta)):
        checkpoint()
        active = (x != 0) | free
        signs = np.sign(x)
        if settled:
            # The active terms are at their best, so let in those whose slope outweighs their penalty.
            joining = ~active & (np.abs(slope) > weights * (1 + 1e-10))
            signs[joining] = -np.sign(slope[joining])
            while np.count_nonzero(joining):
                move = _best_move(H, slope + weights * signs, active | joining)
                backwards = joining & (move * signs <= 0)
                if not np.count_nonzero(backwards):
                    break
                joining &= ~backwards
            else:
                break
        else:
            move = _best_move(H, slope + weights * signs, active)
        crossing = (weights * x * (x + move) < 0).nonzero()[0]
        settled = len(crossing) == 0
        if settled:
            x += move
            if np.count_nonzero(active) == len(x):
                break
        else:
            shares = -x[crossing] / move[crossing]
            x += shares.min() * move
            x[crossing[shares.argmin()]] = 0
        slope = g + H.dot(x - theta)
    step = theta - x
    return step, float(step.dot(g - 0.5 * hessian.dot(step)) + weights.dot(np.abs(theta) - np.abs(x)))


def _best_move(H: Floats, slope: Floats, moving: Bools) -> Floats:
    """Newton's step for some terms, while the others stay."""
    chosen, move = moving.nonzero()[0], np.zeros(len(slope))
    move[chosen] = np.linalg.solve(H.take(chosen, 0).take(chosen, 1), -slope[chosen])
    return move
