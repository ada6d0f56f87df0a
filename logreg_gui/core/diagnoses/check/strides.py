"""Finds how many steps lie between the rows of a trace that does not number them."""

from dataclasses import replace

import numpy as np

from logreg_gui.core.diagnoses.check.costs import cost_blur, costs_at
from logreg_gui.core.diagnoses.check.evidence import Evidence
from logreg_gui.core.diagnoses.check.search import EFFORT, Account, TraceSearch, first, is_possible
from logreg_gui.core.diagnoses.check.update import NO_MISTAKE, Mistake, Update, error_gradient, mistakes
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.model.models import Binary

_USUAL = (2, 3, 4, 5, 6, 7, 8, 10, 15, 20, 25, 30, 40, 50, 100, 200, 250, 500, 1000, 2000, 5000, 10_000)


def strided_right(search: TraceSearch) -> Account | None:
    """The rows are a right descent's, some steps apart."""
    if search.plain.is_strided:  # the log numbers its steps, so only its ends are in doubt
        return first(_attempt(search, evidence) for evidence in search.affordable(_promising(search)))
    for evidence in search.affordable(_promising(search)):
        if found := _by_following(search, evidence, NO_MISTAKE, EFFORT) or _by_fitting(search, evidence):
            return found
    return None


def strided_mistake(search: TraceSearch) -> Account | None:
    """One mistake, which is only looked for where α tells the stride."""
    if search.plain.is_strided or search.lr is None:
        return None
    guesses = ((evidence, mistake) for evidence in search.common[:4] for mistake in mistakes(1))
    return first(_by_following(search, *guess, 1000) for guess in search.affordable(guesses, EFFORT / 10))


def _promising(search: TraceSearch) -> list[Evidence]:
    """The readings, led by those under which J falls furthest, or the first move is most nearly downhill."""
    readings = [*search.readings, *search.swapped]
    falls, ends, cosines = np.array([_signs_of_descent(evidence) for evidence in readings]).T
    ranks = np.minimum(ends.argsort(kind="stable").argsort(), (-cosines).argsort(kind="stable").argsort())
    ranks[0] = 0
    # The steps of a log that numbers them can be followed even where J rises.
    return [readings[place] for place in ranks.argsort(kind="stable") if falls[place] or search.plain.is_strided]


def _signs_of_descent(evidence: Evidence) -> tuple[bool, float, float]:
    """Whether J falls in ever shorter moves, the J that it ends at, and how nearly downhill the first move is."""
    ends = np.array([evidence.before[0], evidence.before[-1] + evidence.changes[-1]])
    step, coordinates = evidence.changes[0], evidence.coordinates
    pull = -error_gradient(coordinates, evidence.before[0] + np.outer([0, 1], step)).sum(axis=0)
    start, end = costs_at(coordinates, ends)
    lengths = np.linalg.norm(evidence.changes[1:-1], axis=1)
    slows = (lengths[1:] <= 1.5 * lengths[:-1] + 4 * np.linalg.norm(evidence.blur, axis=1).max()).all()
    return (
        bool(end < start and slows),
        end,
        float(np.nan_to_num(pull @ step / np.linalg.norm(pull) / np.linalg.norm(step))),
    )


def _spaced(evidence: Evidence, stride: int) -> Evidence:
    return replace(evidence, gaps=np.full(len(evidence), stride))


def _near(stride: int) -> list[int]:
    """The stride, after any round number that the rounding of θ may have hidden."""
    usual = min(_USUAL, key=lambda usual: abs(usual - stride))
    return [guess for guess in dict.fromkeys([usual, stride]) if guess > 1 and abs(guess - stride) <= stride / 4]


def _by_following(search: TraceSearch, evidence: Evidence, mistake: Mistake, most: int) -> Account | None:
    """With α known, the update is followed from one row until it reaches the next."""
    update = search.start(evidence, mistake[1])
    if search.lr is None or not is_possible(update, _spaced(evidence, 2)):
        return None
    tried = set()
    for move in range(min(2, len(evidence))):
        steps, miss = _nearest(evidence, update, move, most)
        for stride in _near(steps) if miss < 0.1 else ():
            if stride not in tried and (found := _attempt(search, _spaced(evidence, stride), mistake)):
                return found
            tried.add(stride)
    return None


def _by_fitting(search: TraceSearch, evidence: Evidence) -> Account | None:
    """A few long steps take much the same path as many short ones, and more so the nearer the true stride they are.

    So α and λ are fitted for one stride after another, for as long as the fit improves.
    """
    if search.lr and search.l2 is not None:
        return None
    lengths = np.linalg.norm(evidence.changes[:2], axis=1)
    start = int(len(evidence) >= 3 and lengths[1] > lengths[0] / 20)  # the first move may be of another length
    part, unknowns = evidence.part(start, start + 3), ("lr",) if search.l2 is not None else ("lr", "l2")
    update, (reach, curvature) = search.start(part), _reach_and_curvature(part)
    rungs = [rung for rung in _USUAL if reach / rung * curvature < 2.2]  # fewer steps would be unstable
    misfit, tried = np.inf, {1}
    for rung in search.affordable(rungs, EFFORT / 2):
        spaced = _spaced(part, rung)
        update = spaced.fitted(replace(update, lr=reach / rung), unknowns)
        residuals = spaced.residuals(spaced.predicted(update))[0]
        earlier, misfit, reach = (
            misfit,
            float(np.linalg.norm(residuals) / np.linalg.norm(part.changes)),
            rung * update.lr,
        )
        if not (update.lr > 0 and np.isfinite(misfit)):
            return None
        if search.lr:
            strides = _near(round(min(reach / search.lr, _USUAL[-1]))) if misfit < 0.05 else []
        else:
            strides = [rung] if spaced.agreeing(update, unknowns) == len(spaced) else []
        for stride in strides:
            if stride not in tried and (found := _attempt(search, _spaced(evidence, stride), lr=update.lr)):
                return found
            tried.add(stride)
        if misfit > 0.96 * earlier and not strides and update.lr * curvature < 1:
            return None
    return None


def _reach_and_curvature(evidence: Evidence) -> tuple[float, float]:
    """Roughly α times the steps in the first move, which is ‖Δθ‖² over the fall in J; and J's curvature after it."""
    coordinates, exercise = evidence.coordinates, evidence.coordinates.exercise
    ends = evidence.before[0] + np.outer([0, 1], evidence.changes[0])
    fall = abs(np.diff(costs_at(coordinates, ends)).item()) + cost_blur(coordinates, ends, evidence.blur[:2], 0).sum()
    hessian = Binary(2).hessian(ends[1:] @ coordinates.to_data, exercise.x, exercise.y, exercise.weights)
    curvature = np.linalg.norm(np.nan_to_num(coordinates.to_data @ hessian @ coordinates.to_data.T), 2)
    return float(evidence.changes[0] @ evidence.changes[0] / fall) or np.inf, float(curvature)


def _attempt(
    search: TraceSearch, evidence: Evidence, mistake: Mistake = NO_MISTAKE, lr: float | None = None
) -> Account | None:
    """A log often has the start, or the last step, besides every kth. So those two moves may be of any length."""
    if found := search.attempt(evidence, mistake, lr=lr):
        return found
    if len(evidence) < 3:
        return None
    found = search.attempt(evidence.part(1, len(evidence) - 1), mistake, lr=lr)
    if found is None:
        return None
    gaps = evidence.gaps.copy()
    for move in (0, len(evidence) - 1):
        gaps[move] = _nearest(evidence, found.update, move, int(evidence.gaps.max()) + 1)[0]
    uneven = replace(evidence, gaps=gaps)
    update = uneven.explained(found.update, found.unknowns)
    return None if update is None else replace(found, evidence=uneven, update=update)


def _nearest(evidence: Evidence, update: Update, move: int, most: int) -> tuple[int, float]:
    """After how many steps from one row the update comes nearest to the next, and by what share it misses."""
    exercise = evidence.coordinates.exercise
    theta, blur = evidence.before[move : move + 1].copy(), evidence.blur[move : move + 2].max()
    target, best, least, limit = theta + evidence.changes[move], 1, np.inf, exercise.work + EFFORT
    for step in range(1, most + 1):
        checkpoint()
        theta += update.change(evidence.coordinates, theta)
        distance = np.abs(theta - target).max()
        if distance < least - 0.01 * blur:
            best, least = step, distance
        if step > 1.5 * best + 10 or exercise.work > limit:
            break
    return best, float(max(least - 4 * blur, 0) / (np.abs(evidence.changes[move]).max() + blur))
