"""Whether the model is too stiff for the points, or bends so freely that it learns their noise."""

from math import inf

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.diagnoses.diagnosis import Diagnosis, Fix, label_for
from logreg_gui.core.diagnoses.remedies import with_suitable_lr
from logreg_gui.core.diagnoses.symptoms import GRACE, milestone
from logreg_gui.core.lazy import remembered
from logreg_gui.core.model.basis import MAX_DEGREE, powers
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.subsample import SAMPLE_SIZE, is_quick_to_fit, subsample
from logreg_gui.text.numbers import number, percent

_TRIAL_PENALTY = 0.01  # keeps a trial fit finite, and so quick, where its degree separates the points
_MORE_RIGHT = 0.05  # the share of the points that a higher degree has to put right
_WORTHWHILE = 0.1  # the least fall in J that is worth a change of model


def underfit(result: StepResult) -> Diagnosis | None:
    problem = result.problem
    degree = _better_degree(problem)
    if degree is None:
        return None
    now, then = _trial(problem, problem.degree), _trial(problem, degree)
    is_slight = now.optimum.cost - then.optimum.cost < 2 * _WORTHWHILE
    if is_slight and result.status == "running":  # the fit is a fair one, so let it be watched in peace
        return None
    shape = "A straight boundary" if problem.degree == 1 else f"Degree {problem.degree}"
    message = (
        f"{shape} gets about {percent(_accuracy(now))} of the points right, at a cost of "
        f"{number(now.optimum.cost, 2)}. Degree {degree} gets {percent(_accuracy(then))}, at "
        f"{number(then.optimum.cost, 2)}."
    )
    why = (
        "The boundary is where θᵀx = 0, so with the terms 1, x₁ and x₂ it can only be straight, and each degree allows "
        "a little more bending. More steps or another α cannot help, as even the best boundary of this kind misses the "
        "bend. Terms such as x₁² and x₁x₂ let the same method follow the classes."
    )
    fix: Fix = {"degree": degree} | ({} if problem.standardize else {"standardize": True})
    if not problem.penalised and not subsample(problem, **fix).optimum.exists:
        fix["l2"] = _TRIAL_PENALTY
    fix = with_suitable_lr(result.segment, fix)
    if is_slight:
        return Diagnosis("underfit", "A higher degree would fit better", message, fix, label_for(fix), why, "note")
    return Diagnosis("underfit", "The boundary needs to bend more", message, fix, label_for(fix), why, "advice")


def _trial(problem: Problem, degree: int) -> Problem:
    """L2 stands in for L1, whose fits are much slower."""
    return subsample(problem, degree=degree, standardize=True, l1=0.0, l2=max(problem.l2 + problem.l1, _TRIAL_PENALTY))


def _accuracy(small: Problem) -> float:
    return float(np.mean(small.optimum.classifier.predict(small.X) == small.y))


@remembered
def _better_degree(problem: Problem) -> int | None:
    """The lowest degree that no higher one beats by far, unless that is the present one."""
    degrees = [degree for degree in range(problem.degree, MAX_DEGREE + 1) if is_quick_to_fit(problem, degree)]
    count = min(problem.count, SAMPLE_SIZE)
    free_rows = problem.model.rows - (problem.model.name == "softmax")

    def aic_charge(degree: int) -> float:
        """Akaike's estimate of how much better a fit looks on its own points than on new ones."""
        return free_rows * len(powers(degree)) / count

    def is_beaten(degree: int) -> bool:
        now = _trial(problem, degree)
        cost, accuracy = now.optimum.cost, _accuracy(now) + _MORE_RIGHT
        target = cost + aic_charge(degree) - max(_WORTHWHILE, cost / 4)
        hopeful = (higher for higher in degrees if higher > degree and aic_charge(higher) < target and accuracy <= 1)
        trials = (_trial(problem, higher) for higher in hopeful)
        return any(
            then.optimum.cost + aic_charge(then.degree) < target and _accuracy(then) >= accuracy for then in trials
        )

    enough = next((degree for degree in degrees if degree == degrees[-1] or not is_beaten(degree)), problem.degree)
    return enough if enough > problem.degree else None


def overfit(result: StepResult) -> Diagnosis | None:
    problem = result.problem
    index = milestone(result.index, GRACE) if result.status == "running" else result.index
    if problem.test is None or index == 0:
        return None
    training, held_out = _costs(problem, result.segment.classifier(index))
    # A θ that is bad on its own points too has a trouble of another kind.
    if not _is_far_above(held_out, training) or training > problem.optimum.cost + 2 * _WORTHWHILE:
        return None
    change, cost_then = _restraint(problem)
    if not change or cost_then > held_out - _WORTHWHILE:
        return None
    training, held_out = _costs(problem, result.classifier)
    message = (
        f"The cost is {number(round(training, 4), 2)} on the training points but {number(held_out, 2)} on the "
        f"held-out ones. {'A lower degree' if 'degree' in change else 'A stronger penalty'} brings that to about "
        f"{number(cost_then, 2)}."
    )
    why = (
        "With many terms and few points, the boundary can wind round single points that lie where they do by chance. "
        "That lowers the training cost, but new points meet confident mistakes. A penalty keeps θ small and the "
        "boundary smooth; a lower degree or more points help too."
    )
    fix = with_suitable_lr(result.segment, dict(change))
    return Diagnosis("overfit", "The model has learnt the noise", message, fix, label_for(fix), why, "advice")


def _is_far_above(held_out: float, training: float) -> bool:
    return held_out > training + max(2 * _WORTHWHILE, training / 2)


@remembered
def _held_out_sample(problem: Problem) -> tuple[Floats, Ints]:
    assert problem.test is not None
    X, y = problem.test
    if len(y) <= 4 * SAMPLE_SIZE:
        return X, y
    chosen = np.random.default_rng(0).integers(len(y), size=4 * SAMPLE_SIZE)
    return X[chosen], y[chosen]


def _costs(problem: Problem, classifier: Classifier) -> tuple[float, float]:
    """The mean loss of the training points and of the held-out ones, without any penalty."""
    small = subsample(problem)
    training, held_out = classifier.point_costs(small.X, small.y), classifier.point_costs(*_held_out_sample(problem))
    return float(training.mean()), float(held_out.mean())


@remembered
def _restraint(problem: Problem) -> tuple[Fix, float]:
    """The mildest penalty or lower degree that closes the gap, or else the best, with its held-out cost."""
    present = _costs(problem, problem.optimum.classifier)[1]
    best: tuple[Fix, float] = ({}, inf)
    for degree in range(problem.degree, 0, -1):
        if not is_quick_to_fit(problem, degree):
            continue
        for l2 in sorted({max(problem.l2, strength) for strength in (0.1, 1.0, 10.0)}):
            change: Fix = {"degree": degree, "l2": l2}
            change = {name: value for name, value in change.items() if value != getattr(problem, name)}
            training, held_out = _costs(problem, subsample(problem, **change).optimum.classifier)
            if change and not _is_far_above(held_out + _WORTHWHILE / 2, training) and held_out < present - _WORTHWHILE:
                return change, held_out
            if held_out < best[1]:
                best = change, held_out
    return best
