"""Whether the model is too stiff for the points, or bends so freely that it learns their noise."""

from math import inf

import numpy as np

from logreg_gui.core.diagnoses.finding import Finding, Fix
from logreg_gui.core.diagnoses.remedies import with_solver_settings
from logreg_gui.core.diagnoses.symptoms import GRACE, milestone
from logreg_gui.core.lazy import remembered
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.model.terms import MAX_DEGREE, count_terms
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.subsample import SAMPLE_SIZE, is_quick_to_fit, subsample

_TRIAL_PENALTY = 0.01  # keeps a trial fit finite, and so quick, where its degree separates the points
_MORE_RIGHT = 0.05  # the share of the points that a higher degree has to put right
_WORTHWHILE = 0.1  # the least fall in J that is worth a change of model


def underfit(result: StepResult) -> Finding | None:
    problem = result.problem
    degree = _better_degree(problem)
    if degree == problem.degree:
        return None
    now, then = _trial(problem, problem.degree), _trial(problem, degree)
    is_slight = now.optimum.cost - then.optimum.cost < 2 * _WORTHWHILE
    if is_slight and result.status == "running":  # the fit is a fair one, so let it be watched in peace
        return None
    fix: Fix = {"degree": degree} | ({} if problem.standardize else {"standardize": True})
    if not problem.penalised and not subsample(problem, **fix).optimum.exists:
        fix["l2"] = _TRIAL_PENALTY
    numbers = {
        "accuracy": _accuracy(now),
        "cost": now.optimum.cost,
        "new_accuracy": _accuracy(then),
        "new_cost": then.optimum.cost,
    }
    return Finding("underfit", with_solver_settings(result.segment, fix), "slight" if is_slight else "", numbers)


def _trial(problem: Problem, degree: int) -> Problem:
    """The subsample at another degree. L2 stands in for L1, whose fits are slower."""
    return subsample(problem, degree=degree, standardize=True, l1=0.0, l2=max(problem.l2 + problem.l1, _TRIAL_PENALTY))


def _accuracy(small: Problem) -> float:
    """The accuracy at the optimum of a subsample."""
    return float(np.average(small.optimum.classifier.predict(small.X) == small.y, weights=small.row_weights))


@remembered
def _better_degree(problem: Problem) -> int:
    """The lowest degree, from the present one on, that no higher one beats by far."""
    degrees = [degree for degree in range(problem.degree, MAX_DEGREE + 1) if is_quick_to_fit(problem, degree)]
    free_rows = problem.model.rows - (not problem.model.theta_is_unique)

    def aic(degree: int) -> float:
        """Akaike's estimate of how much better a fit looks on its own points than on new ones."""
        return free_rows * count_terms(problem.terms.levels, degree) / min(problem.count, SAMPLE_SIZE)

    def is_beaten(degree: int) -> bool:
        now = _trial(problem, degree)
        cost, accuracy = now.optimum.cost, _accuracy(now) + _MORE_RIGHT
        target = cost + aic(degree) - max(_WORTHWHILE, cost / 4)
        hopeful = (higher for higher in degrees if higher > degree and aic(higher) < target and accuracy <= 1)
        trials = (_trial(problem, higher) for higher in hopeful)
        return any(then.optimum.cost + aic(then.degree) < target and _accuracy(then) >= accuracy for then in trials)

    return next((degree for degree in degrees if degree == degrees[-1] or not is_beaten(degree)), problem.degree)


def overfit(result: StepResult) -> Finding | None:
    problem = result.problem
    index = milestone(result.index, GRACE) if result.status == "running" else result.index
    if problem.test is None or index == 0:
        return None
    training, held_out = _costs(problem, result.segment.classifier(index))
    # A θ that is bad on its own points too has a trouble of another kind.
    if not _is_far_above(held_out, training) or training > problem.optimum.cost + 2 * _WORTHWHILE:
        return None
    change, new_held_out = _restraint(problem)
    if not change or new_held_out > held_out - _WORTHWHILE:
        return None
    training, held_out = _costs(problem, result.classifier)
    numbers = {"training": training, "held_out": held_out, "new_held_out": new_held_out}
    return Finding("overfit", with_solver_settings(result.segment, dict(change)), numbers=numbers)


def _is_far_above(held_out: float, training: float) -> bool:
    return held_out > training + max(2 * _WORTHWHILE, training / 2)


def _costs(problem: Problem, classifier: Classifier) -> tuple[float, float]:
    """The mean loss of the training points and of the held-out ones, without any penalty, on samples of each."""
    assert problem.test is not None
    small, (X, y), weights = subsample(problem), problem.test, problem.test_weights
    some = slice(None, None, len(y) // (4 * SAMPLE_SIZE) | 1)
    training = np.average(classifier.point_costs(small.X, small.y), weights=small.weights)
    held_out = np.average(classifier.point_costs(X[some], y[some]), weights=None if weights is None else weights[some])
    return float(training), float(held_out)


@remembered
def _restraint(problem: Problem) -> tuple[Fix, float]:
    """The mildest penalty or lower degree that closes the gap, or else the best, with its held-out cost."""
    present = _costs(problem, problem.optimum.classifier)[1]
    best: tuple[Fix, float] = ({}, inf)
    for degree in (degree for degree in range(problem.degree, 0, -1) if is_quick_to_fit(problem, degree)):
        for l2 in sorted({max(problem.l2, strength) for strength in (0.1, 1.0, 10.0)}):
            change = {name: new for name, new in (("degree", degree), ("l2", l2)) if new != getattr(problem, name)}
            training, held_out = _costs(problem, subsample(problem, **change).optimum.classifier)
            if change and not _is_far_above(held_out + _WORTHWHILE / 2, training) and held_out < present - _WORTHWHILE:
                return change, held_out
            best = min(best, (change, held_out), key=lambda entry: entry[1])
    return best
