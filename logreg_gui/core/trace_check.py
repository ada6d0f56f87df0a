"""Checks someone's own gradient descent, one step at a time, and names the classic mistake in it.

Each step is recomputed from *their* θ before it, so an error never carries over, and the rounding of the values
that they wrote down can be bounded.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import isfinite

import numpy as np

from logreg_gui.core.arrays import Bools, Floats, blocks
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.model.models import sigmoid
from logreg_gui.errors import InputError
from logreg_gui.text.numbers import counted, number, subscript

_WITNESSES = 200  # steps on each side of the first bad one that a mistake has to explain
_INTERCEPT: Floats = np.array([1.0, 0.0, 0.0])
_HUGE = 1e38  # beyond this a value may have overflowed, in single precision or on its way through a file
_CELLS = 1 << 17  # scores worked out at a time


@dataclass(frozen=True, eq=False)
class TraceCheck:
    """`theirs` and `expected` are (n, 3): their trace, and the right descent from the same start.

    Without a given α, `lr` is inferred, and `lr_if_summed` is the α that the same steps imply if the gradient was
    summed over the points and not averaged.
    """

    ok: bool
    first_bad_step: int | None
    cause: str | None
    title: str
    message: str
    lr: float
    lr_if_summed: float | None
    theirs: Floats
    expected: Floats


class _Descent:
    """The right update and the classic wrong ones. Each maps θs, as (n, 3), to the changes that they would make."""

    def __init__(self, points: Dataset, l2: float) -> None:
        active = np.flatnonzero(points.counts)
        if len(active) != 2:
            raise InputError(f"Checking a descent needs points of exactly two classes, not {len(active)}.")
        self.count: int = len(points)
        self.design = np.vstack([np.ones(self.count), points.X.T])
        self.y = (points.y == active[1]).astype(float)
        self.ridge: Floats = l2 / self.count * (1 - _INTERCEPT)
        sizes = np.abs(self.design)
        self.couplings: Floats = sizes @ sizes.T / self.count  # the mean of |xᵢxⱼ|

    def gradient(self, thetas: Floats, h: Callable[[Floats], Floats] = sigmoid) -> Floats:
        total = np.zeros_like(thetas)
        for steps in blocks(len(thetas), max(1, _CELLS // self.count)):
            for block in blocks(self.count, _CELLS):
                A = self.design[:, block]
                total[steps] += (h(thetas[steps] @ A) - self.y[block]) @ A.T
        return total / self.count + self.ridge * thetas

    def right(self, thetas: Floats, lr: float) -> Floats:
        return -lr * self.gradient(thetas)

    def wrong_sign(self, thetas: Floats, lr: float) -> Floats:
        return self.right(thetas, -lr)

    def wrong_sign_of_loss(self, thetas: Floats, lr: float) -> Floats:
        return self.wrong_sign(thetas, lr) - 2 * lr * self.ridge * thetas

    def sum_not_mean(self, thetas: Floats, lr: float) -> Floats:
        return self.right(thetas, lr * self.count)

    def sum_of_loss(self, thetas: Floats, lr: float) -> Floats:
        return self.sum_not_mean(thetas, lr) + (self.count - 1) * lr * self.ridge * thetas

    def sequential_update(self, thetas: Floats, lr: float) -> Floats:
        moved = thetas.copy()
        for term in range(3):
            moved[:, term] += self.right(moved, lr)[:, term]
        return moved - thetas

    def intercept_not_updated(self, thetas: Floats, lr: float) -> Floats:
        return self.right(thetas, lr) * (1 - _INTERCEPT)

    def no_sigmoid(self, thetas: Floats, lr: float) -> Floats:
        return -lr * self.gradient(thetas, lambda scores: scores)

    def penalised_intercept(self, thetas: Floats, lr: float) -> Floats:
        return self.right(thetas, lr) - lr * self.ridge[1:2] * thetas * _INTERCEPT

    def replay(self, start: Floats, lr: float, length: int) -> Floats:
        """Where the descent overflows, it stays at its last finite θ."""
        thetas = np.tile(start, (length, 1))
        for step in range(1, length):
            checkpoint()
            moved = thetas[step - 1] + self.right(thetas[step - 1 : step], lr)[0]
            if not np.isfinite(moved).all() or np.array_equal(moved, thetas[step - 1]):
                thetas[step:] = thetas[step - 1]
                break
            thetas[step] = moved
        return thetas


Update = Callable[[_Descent, Floats, float], Floats]

# With a penalty, a slip of sign or scale may or may not take in the penalty's term, so each has two forms.
_MISTAKES: list[tuple[str, Update]] = [
    ("wrong_sign", _Descent.wrong_sign),
    ("wrong_sign", _Descent.wrong_sign_of_loss),
    ("sum_not_mean", _Descent.sum_not_mean),
    ("sum_not_mean", _Descent.sum_of_loss),
    ("intercept_not_updated", _Descent.intercept_not_updated),
    ("penalised_intercept", _Descent.penalised_intercept),
    ("sequential_update", _Descent.sequential_update),
    ("no_sigmoid", _Descent.no_sigmoid),
]

_ADVICE = {
    "wrong_sign": (
        "The update has the wrong sign",
        "It moves θ up the gradient, so the cost rises. Subtract: θ := θ − α (1/m) Σ (h − y) x, and mind that it is "
        "h − y, not y − h.",
    ),
    "sum_not_mean": (
        "The gradient is a sum, not a mean",
        "The step is {count:,} times too long, once for each point. Divide the sum Σ (h − y) x by m.",
    ),
    "intercept_not_updated": (
        "θ₀ is never updated",
        "θ₁ and θ₂ move as they should, but the intercept stays put. Give every point x₀ = 1 and update θ₀ as well.",
    ),
    "penalised_intercept": (
        "The intercept is penalised",
        "The penalty's term (λ/m) θⱼ is applied to θ₀ too. Add it only for j ≥ 1.",
    ),
    "sequential_update": (
        "The θⱼ are updated one after another",
        "The gradient for θ₁ already uses the new θ₀. Work out the whole gradient first, then change all of θ at once.",
    ),
    "no_sigmoid": (
        "The sigmoid is missing",
        "The step uses h = θᵀx, as linear regression does. Use h = 1 / (1 + exp(−θᵀx)).",
    ),
    "unknown": (
        "The descent departs from the right one",
        "No classic mistake explains it. Check α, λ and which class is y = 1, and that the features are not scaled.",
    ),
}


class _Trace:
    """Their θs, and how far each value may be from what their program held."""

    def __init__(self, descent: _Descent, thetas: Floats) -> None:
        self.descent, self.thetas = descent, thetas
        self.before, self.changes = thetas[:-1], np.diff(thetas, axis=0)
        self.rounding = _rounding(thetas)
        # Nothing can be said of a step from a θ that has already overflowed.
        overflowed = np.flatnonzero(~(np.abs(self.before) < _HUGE).all(axis=1))
        self.steps = int(overflowed.min(initial=len(self.before)))

    def agrees(self, update: Update, lr: float, steps: slice) -> Bools:
        before, rounding = self.before[steps], self.rounding[:-1][steps]
        change = update(self.descent, before, lr)
        error = np.abs(self.changes[steps] - change)
        arithmetic = 2e-6 * np.abs(change) + 1e-7 * lr * self.descent.couplings[0]  # theirs may be in single precision
        arithmetic += 1e-12 * np.abs(change).max(axis=1, keepdims=True)
        allowed = rounding + self.rounding[1:][steps] + arithmetic
        doubtful = np.flatnonzero(~(error <= allowed).all(axis=1))
        # The rounding of θ also moves the step that is computed from it, by much where the features are large.
        for nudge in np.eye(3) if len(doubtful) else ():
            shift = rounding[doubtful] * nudge
            moves = [update(self.descent, before[doubtful] + side * shift, lr) - change[doubtful] for side in (1, -1)]
            allowed[doubtful] += 1.5 * np.maximum(*np.abs(moves))
        overflows = ~(np.abs(before + change) < _HUGE).all(axis=1) & ~np.isfinite(self.changes[steps]).all(axis=1)
        return np.asarray(((error <= allowed) & np.isfinite(error)).all(axis=1) | overflows)

    def first_disagreement(self, update: Update, lr: float) -> int | None:
        """Counted from 0."""
        for steps in blocks(self.steps, max(4, _CELLS // self.descent.count)):
            agreed = self.agrees(update, lr, steps)
            if not agreed.all():
                return int(steps.start + agreed.argmin())
        return None

    def fitted_lr(self, update: Update, steps: int) -> float:
        """The α with which this update best matches the first steps, each weighted by how exactly it is known."""
        before, changes = self.before[:steps], self.changes[:steps]
        direct = self.rounding[:steps] + self.rounding[1 : steps + 1] + 1e-300
        direct += 1e-9 * np.abs(np.nan_to_num(changes)).max(axis=1, keepdims=True)  # a 0 is not exact either
        lr, is_sequential = 1e-12, update is _Descent.sequential_update  # at 1e-12 any update is proportional to α
        for attempt in range(20 if is_sequential else 2):
            change = update(self.descent, before, lr)
            slope = (update(self.descent, before, lr * 1.001) - change) / (0.001 * lr) if lr > 1e-12 else change / lr
            weights = 1 / (direct + abs(lr) * (self.rounding[:steps] @ self.descent.couplings) / 4)
            known = np.isfinite(changes)
            if is_sequential and attempt == 0 and change[:, 0].any():
                known[:, 1:] = False  # θ₀ goes first, so it alone stays proportional to α and cannot mislead
            weights /= weights[known].max(initial=0)
            lever, shortfall = (weights * slope)[known], (weights * (changes - change))[known]
            correction = lever @ shortfall / (lever @ lever)
            if not isfinite(correction) or not lr + correction > 0:
                break
            lr += float(correction)
        return lr if lr > 1e-12 else 0.0


def _rounding(thetas: Floats) -> Floats:
    """Half a unit in a value's last digit, from the sixth to the tenth, or in a decimal at which all values stop."""
    sizes = np.where(np.isfinite(thetas), np.abs(thetas), 0)
    leading = 10 ** np.floor(np.log10(sizes))
    shorter = [6, 7, 8, 9]
    digits = np.select([_is_whole(sizes / leading * 10 ** (count - 1)) for count in shorter], shorter, 10)
    digits[0] = np.maximum(digits[0], digits[1].min())  # a start such as 0.5 is short because it is exact
    rounding: Floats = 5.01 * leading / 10.0**digits
    if (np.abs(sizes.astype(np.float32) - sizes) <= rounding)[sizes < _HUGE].all():  # theirs may be single precision
        rounding += 1.2e-7 * sizes * (digits > 6)
    for decimals in range(6, 13):
        if _is_whole(sizes[sizes < 1e6] * 10.0**decimals).all():
            return np.maximum(rounding, 0.501 / 10.0**decimals)
    return rounding


def _is_whole(values: Floats) -> Bools:
    return np.abs(values - values.round()) <= 1e-15 * values


@np.errstate(all="ignore")
def check_trace(points: Dataset, trace: Floats, lr: float | None = None, l2: float = 0.0) -> TraceCheck:
    """`trace` holds one θ (θ₀, θ₁, θ₂) a row, from the start, for the unscaled features. The second class is y = 1."""
    thetas = _checked(trace, lr, l2)
    descent = _Descent(points, l2)
    theirs = _Trace(descent, thetas)
    rate, bad, cause = _judge(theirs, lr) if lr is not None else _judge_without_rate(theirs)
    expected = descent.replay(thetas[0], rate, len(thetas))
    if cause is None:
        title = "Your descent is right"
        message = f"It matches gradient descent with α = {number(rate)} for {counted(theirs.steps, 'step')}."
        if theirs.steps < len(thetas) - 1 or not np.isfinite(thetas[-1]).all():
            message += " Then θ overflows, because α is too high."
    else:
        assert bad is not None
        title, advice = _ADVICE[cause]
        right = thetas[bad] + descent.right(thetas[bad : bad + 1], rate)[0]
        message = f"{_departure(bad + 1, thetas[bad + 1], right)} {advice.format(count=descent.count)}"
        if cause == "unknown" and not np.isfinite(thetas[bad + 1]).all():
            message = (
                f"At step {bad + 1:,} θ stops being a finite number. Look for an exponential that overflows: "
                "exp(z) / (1 + exp(z)) fails for a large z, where 1 / (1 + exp(−z)) does not."
            )
        elif cause == "unknown" and lr is not None:
            message = _other_rate_message(theirs, lr) or message
    lr_if_summed = rate / descent.count if lr is None else None
    if lr_if_summed is not None:
        message += (
            f" The steps imply α = {number(rate)} if the gradient is a mean, as it should be, or α = "
            f"{number(lr_if_summed)} if it is a sum over the {descent.count:,} points. Give α to tell which."
        )
    first_bad_step = None if bad is None else bad + 1
    return TraceCheck(cause is None, first_bad_step, cause, title, message, rate, lr_if_summed, thetas, expected)


def _checked(trace: Floats, lr: float | None, l2: float) -> Floats:
    try:
        thetas = np.array(trace, dtype=float)
    except (TypeError, ValueError):
        raise InputError("The trace must be a table of numbers, with θ₀, θ₁ and θ₂ in each row.") from None
    if thetas.ndim != 2 or thetas.shape[1] != 3:
        raise InputError(f"The trace needs three numbers in each row, θ₀, θ₁ and θ₂; its shape is {thetas.shape}.")
    if len(thetas) < 2:
        raise InputError("The trace needs at least two rows: the starting θ, and θ after one step.")
    if not (np.abs(thetas[0]) < _HUGE).all():
        raise InputError(f"The trace's first row, the starting θ, must hold finite numbers below {_HUGE:g}.")
    if lr is not None and not (isfinite(lr) and lr > 0):
        raise InputError(f"lr must be a number above 0, not {lr}.")
    if not (isfinite(l2) and l2 >= 0):
        raise InputError(f"l2 must be a number of 0 or more, not {l2}.")
    return thetas


Verdict = tuple[float, int | None, str | None]  # α, the first bad step counted from 0, and its cause


def _witness_count(trace: _Trace) -> int:
    return int(np.clip(20 * _CELLS // trace.descent.count, 4, _WITNESSES))


def _judge(trace: _Trace, lr: float) -> Verdict:
    bad = trace.first_disagreement(_Descent.right, lr)
    if bad is None:
        return lr, None, None
    witnesses = slice(bad, min(bad + _witness_count(trace), trace.steps))
    causes = (cause for cause, update in _MISTAKES if trace.agrees(update, lr, witnesses).all())
    return lr, bad, next(causes, "unknown")


def _judge_without_rate(trace: _Trace) -> Verdict:
    """Each reading of the trace gets the α that suits it best."""
    steps = min(_witness_count(trace), trace.steps)
    lr = trace.fitted_lr(_Descent.right, steps)
    if lr and trace.agrees(_Descent.right, lr, slice(steps)).all():
        return _judge(trace, lr)
    for cause, update in _MISTAKES:
        rate = trace.fitted_lr(update, steps) if cause != "sum_not_mean" else 0
        if rate and trace.agrees(update, rate, slice(steps)).all():
            return rate, trace.first_disagreement(_Descent.right, rate) or 0, cause
    # It may go wrong only later: take α from the longest opening that is right.
    for opening in (64, 16, 4, 2, 1):
        lr = trace.fitted_lr(_Descent.right, min(opening, steps))
        if lr and trace.agrees(_Descent.right, lr, slice(min(opening, steps))).all():
            return _judge(trace, lr)
    return lr or float(4 / np.linalg.eigvalsh(trace.descent.couplings)[-1]), 0, "unknown"


def _other_rate_message(trace: _Trace, given: float) -> str:
    lr, bad, _ = _judge_without_rate(trace)
    if bad is not None:
        return ""
    return f"The steps are those of gradient descent with α = {number(lr)}, not {number(given)}. Check the α in use."


def _departure(step: int, theirs: Floats, right: Floats) -> str:
    term = int(np.nan_to_num(np.abs(theirs - right) / (np.abs(theirs) + np.abs(right) + 1e-300), nan=2).argmax())
    return f"Step {step:,} gives θ{subscript(term)} = {number(theirs[term], 6)}, not {number(right[term], 6)}."
