"""The α that the window chooses, until the user moves it."""

from dataclasses import replace

from logreg_gui.core.objective import Objective
from logreg_gui.core.options import Options
from logreg_gui.core.points import Points
from logreg_gui.core.problem import Problem
from logreg_gui.core.shapes import generate
from logreg_gui.core.solvers import RateSolver
from logreg_gui.core.solvers.gradient import GradientDescent

_QUICK_WORK = 4_000_000


def suggested_rate(problem: Problem | None, options: Options) -> float:
    """What `fit` would choose. Before there are points, what suits those that people click in."""
    problem = _small_enough(problem or Problem(generate("two-clouds"), replace(options, model="auto")), options)
    solver = options.solver_type(problem, options)
    rated = solver if isinstance(solver, RateSolver) else GradientDescent(problem, options)
    return rated.suggested_rate(problem.objective)


def is_safe(problem: Problem, options: Options) -> bool:
    """Whether α is below 2/L."""
    objective: Objective = _small_enough(problem, options).objective
    return options.lr is not None and options.lr * objective.curvature_bound < 2


def _small_enough(problem: Problem, options: Options) -> Problem:
    """The problem itself, or where a pass over it would stall the window, a sample with the same J."""
    size = max(2000, _QUICK_WORK // (problem.shape[1] * 4))
    if problem.count <= size:
        return problem
    chosen = problem.sample(size)
    share = len(chosen) / problem.count
    points = Points(problem.X[chosen], problem.y[chosen], tuple(range(problem.model.classes)))
    return Problem(points, replace(options, l2=options.l2 * share, l1=options.l1 * share))
