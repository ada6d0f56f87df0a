"""The α that the window chooses, until the user moves it."""

from dataclasses import replace

from logreg_gui.core.data.shapes import generate
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.options import Options
from logreg_gui.core.solvers import RateSolver
from logreg_gui.core.solvers.gradient import GradientDescent
from logreg_gui.core.subsample import subsample

_QUICK_TERMS = 1_000_000


def suggested_lr(problem: Problem | None, options: Options) -> float:
    """What `fit` would choose. Before there are points, what suits those that people click in."""
    problem = _small_enough(problem or Problem(generate("two-clouds"), replace(options, model="auto")))
    solver = options.solver_type(problem, options)
    rated = solver if isinstance(solver, RateSolver) else GradientDescent(problem, options)
    return rated.suggested_lr(problem.objective)


def is_safe(problem: Problem, options: Options) -> bool:
    """Whether α is below 2/L."""
    return options.lr is not None and options.lr * _small_enough(problem).objective.curvature_bound < 2


def _small_enough(problem: Problem) -> Problem:
    """The problem itself, or where a pass over it would stall the window, a sample with the same J."""
    return problem if problem.count * problem.shape[1] <= _QUICK_TERMS else subsample(problem)
