"""How J curves at its minimum, along the axes of its Hessian."""

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.lazy import remembered
from logreg_gui.core.model.basis import change_of_basis
from logreg_gui.core.problem import Problem
from logreg_gui.core.subsample import SAMPLE_SIZE

MOST_ENTRIES = 1100  # of θ; a larger Hessian takes seconds to form and factor


def has_small_hessian(problem: Problem) -> bool:
    return problem.shape[0] * problem.shape[1] <= MOST_ENTRIES


@remembered
def principal_curvatures(problem: Problem) -> tuple[Floats, Floats]:
    """The Hessian's eigenvalues at the optimum, rising, and its eigenvectors, each shaped as θ.

    They are in the working coordinates, and are taken on a sample of the points.
    """
    theta = problem.optimum.classifier.theta
    hessian = problem.objective_in(problem.frame, problem.sample(SAMPLE_SIZE)).evaluate(theta, 2).hessian
    # The optimum may not survive rounding in the working coordinates, but its Hessian can be carried there.
    to_frame = np.kron(np.eye(len(theta)), change_of_basis(problem.basis, problem.frame))
    if problem.l1:  # a coefficient that L1 holds at 0 takes no part
        to_frame[((np.abs(theta) <= 1e-9) & (np.arange(theta.shape[1]) > 0)).ravel()] = 0
    curvatures, axes = np.linalg.eigh(np.nan_to_num(to_frame @ hessian @ to_frame.T, posinf=0, neginf=0))
    return curvatures, axes.T.reshape(-1, *theta.shape)


def leading_terms(axis: Floats) -> tuple[int, ...]:
    """The few terms, other than the intercept, that a direction of θ mostly consists of."""
    sizes = np.linalg.norm(np.atleast_2d(axis), axis=0)
    largest = np.argsort(-sizes)[:4]
    return tuple(sorted(term for term in largest.tolist() if term and sizes[term] >= 0.4 * sizes.max()))
