"""How much more the terms make J curve one way than another, and which terms do that."""

import numpy as np

from logreg_gui.core.analysis.curvature import leading_terms
from logreg_gui.core.arrays import Floats, blocks
from logreg_gui.core.diagnoses.finding import Finding, Fix
from logreg_gui.core.diagnoses.symptoms import SHORT
from logreg_gui.core.lazy import remembered
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.problem import Problem
from logreg_gui.core.subsample import subsample


@remembered
def condition_number(problem: Problem, standardize: bool) -> float:
    """The largest curvature over the smallest, leaving out directions that change no score."""
    curvatures, scaled = (
        np.linalg.eigvalsh(subsample(problem, standardize=choice).objective.bounding_hessian)
        for choice in (standardize, True)
    )
    rank = int(np.count_nonzero(scaled > 1e-14 * scaled[-1]))
    return float(curvatures[-1] / max(curvatures[-rank], 1e-16 * curvatures[-1]))


def ill_conditioned(problem: Problem, fix: Fix) -> Finding:
    """The finding with its culprits. The scales are to blame if standardizing would widen the valley much."""
    narrowness = condition_number(problem, problem.standardize)
    if "standardize" in fix or narrowness > 5 * condition_number(problem, True):
        case, terms = "scales", _badly_scaled_terms(problem)
    else:
        terms = _valley_terms(problem)
        case = "valley" if terms else "penalty"
    return Finding("ill_conditioned", fix, case, {"condition": narrowness}, terms)


@remembered
def _badly_scaled_terms(problem: Problem) -> tuple[int, ...]:
    """The few terms whose size is furthest from the intercept's 1, worst first."""
    design = Basis(problem.terms).design(subsample(problem).X)
    sizes = np.hypot.reduce(design, axis=1) / np.sqrt(design.shape[1])
    spreads = design.std(axis=1)
    # An L2 penalty curves J along a small term, which then does no harm.
    smallness = np.where(spreads > 1e-13 * sizes, 1 / np.sqrt(spreads**2 + 4 * problem.l2 / problem.total_weight), 0)
    badness = np.nan_to_num(np.maximum(sizes, smallness))[1:]
    worst = np.argsort(-badness)[:3]
    return tuple((worst[badness[worst] >= min(badness.max() / 3, 30)] + 1).tolist())


@remembered
def _valley_terms(problem: Problem) -> tuple[int, ...]:
    """The terms of the flattest direction that θ has far to go along. There are none if that is the intercept's."""
    small = subsample(problem, standardize=True)
    curvatures, axes = np.linalg.eigh(small.objective.bounding_hessian)
    falls = curvatures * np.square(problem.optimum.classifier.theta_in(small.basis) @ axes).sum(axis=0) / 2
    is_curved = curvatures > 1e-14 * curvatures[-1]
    matters = is_curved & (curvatures < curvatures[-1] / 30) & (falls > SHORT)
    return leading_terms(axes[:, np.argmax(matters if matters.any() else is_curved)])


@remembered
def term_ranges(problem: Problem) -> Floats:
    """(terms, 2): the least and the greatest value of each term."""
    designs = (Basis(problem.terms).design(problem.X[block]) for block in blocks(problem.count))
    ends = np.array([[design.min(axis=1), design.max(axis=1)] for design in designs])
    return np.column_stack([ends[:, 0].min(axis=0), ends[:, 1].max(axis=0)])
