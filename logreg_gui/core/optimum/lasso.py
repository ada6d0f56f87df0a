"""The proximal Newton step: the minimum of a quadratic plus an L1 penalty."""

from collections.abc import Callable

import numpy as np

from logreg_gui.core.arrays import Bools, Floats
from logreg_gui.core.interrupt import checkpoint


def minimise_with_lasso(theta: Floats, g: Floats, hessian: Floats, weights: Floats) -> tuple[Floats, float]:
    """The step s that minimises −g·s + ½ sᵀHs + Σ weights·|θ − s|, and how far that lies below s = 0.

    An active-set method finds it exactly.
    """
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
            if np.count_nonzero(joining) > (room := max(16, int(np.count_nonzero(active)))):
                joining[np.argsort((np.abs(slope) - weights) * joining)[:-room]] = False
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
            # Stopping at the first zero is safe. Going on, with each term held at its zero, is often far better.
            first, whole = x + shares.min() * move, x + move
            first[crossing[shares.argmin()]] = whole[crossing] = 0
            x = max(first, whole, key=lambda end: _gain(theta, end, g, H.dot, weights))
        slope = g + H.dot(x - theta)
    return theta - x, _gain(theta, x, g, hessian.dot, weights)


def shrink_with_lasso(
    theta: Floats, g: Floats, times: Callable[[Floats], Floats], diagonal: Floats, weights: Floats
) -> tuple[Floats, float]:
    """`minimise_with_lasso` to a few digits, for an H of which only products are known (FISTA, with restarts)."""
    x, ahead, slope, slope_ahead = theta, theta, g, g
    stiffness, age, first = diagonal + 1e-30, 0, 0.0
    for _ in range(1000):
        checkpoint()
        target, reach = ahead - slope_ahead / stiffness, weights / stiffness
        moved = target - np.clip(target, -reach, reach)
        move = moved - ahead
        change, length = times(move), float(move.dot(stiffness * move))
        if move.dot(change) > length:
            stiffness = 2 * stiffness
            continue
        first, moved_slope = first or length, slope_ahead + change
        age = age + 1 if move.dot(stiffness * (moved - x)) > 0 else 0
        momentum = age / (age + 3)
        ahead, slope_ahead = moved + momentum * (moved - x), moved_slope + momentum * (moved_slope - slope)
        x, slope = moved, moved_slope
        if length <= 1e-3 * first:
            break
    return theta - x, _gain(theta, x, g, times, weights)


def _gain(theta: Floats, end: Floats, g: Floats, times: Callable[[Floats], Floats], weights: Floats) -> float:
    step = theta - end
    return float(step.dot(g - 0.5 * times(step)) + weights.dot(np.abs(theta) - np.abs(end)))


def _best_move(H: Floats, slope: Floats, moving: Bools) -> Floats:
    """Newton's step for some terms, while the others stay."""
    chosen, move = moving.nonzero()[0], np.zeros(len(slope))
    move[chosen] = np.linalg.solve(H.take(chosen, 0).take(chosen, 1), -slope[chosen])
    return move
