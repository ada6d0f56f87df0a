"""θ on a scale on which terms can be compared: how far one standard deviation of each term moves the score."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.core.analysis.separation import unbounded
from logreg_gui.core.arrays import Bools, Floats
from logreg_gui.core.lazy import remembered
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.model.scaling import with_standardized_terms
from logreg_gui.core.problem import Problem


@remembered
@np.errstate(all="ignore")
def term_spreads(problem: Problem) -> Floats:
    """The standard deviation of each term as the solver sees it. It is 0 for the intercept and any constant term."""
    basis = problem.basis
    if not problem.standardize:
        basis = with_standardized_terms(basis, problem.X, problem.row_weights)
    spreads = np.ones(len(problem.terms)) if problem.standardize else np.array(basis.term_scale)
    spreads[[0, *basis.constant]] = 0
    return spreads


@np.errstate(all="ignore")
def influences(problem: Problem, classifier: Classifier) -> Floats:
    """Each θⱼ times the spread of its term, in θ's shape.

    Without a penalty, softmax's rows can all shift alike. They are then centred, so that equal models look equal.
    """
    theta = classifier.theta_in(problem.basis)
    if not problem.model.theta_is_unique and not problem.penalised:
        theta = theta - theta.mean(axis=0)
    return np.asarray(np.nan_to_num(theta * term_spreads(problem)).clip(-1e300, 1e300))


@dataclass(frozen=True, eq=False)
class Goals:
    """The influences that a run tends to. One is NaN if it is `unbounded`, or while the optimum is not known."""

    problem: Problem
    values: Floats
    unbounded: Bools

    @classmethod
    def of(cls, problem: Problem) -> "Goals":
        """The problem's goals. Finding them may make passes over the points, but does not search for the optimum."""
        term_spreads(problem)  # from here on `influences` is quick
        if (optimum := problem.known_optimum) is None:
            return cls(problem, np.full(problem.shape, np.nan), np.zeros(problem.shape, bool))
        free = unbounded(problem)
        return cls(problem, np.where(free, np.nan, influences(problem, optimum.classifier)), free)
