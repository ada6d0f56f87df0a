"""The α that the window chooses, until the user moves it."""

from dataclasses import replace
from math import inf

from logreg_gui.core.data.shapes import generate
from logreg_gui.core.diagnoses.bounds import safe_lr
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.options import Options
from logreg_gui.core.solvers import RateSolver
from logreg_gui.core.solvers.gradient import GradientDescent
from logreg_gui.core.subsample import subsample
from logreg_gui.state.pace import is_small


def suggested_lr(problem: Problem | None, options: Options) -> float:
    """What `fit` would choose. Before there are points, what suits those that people click in."""
    plain = replace(options, model="auto", terms=None, categorical=())
    problem = _small_enough(problem or Problem(generate("two-clouds"), plain))
    solver = options.solver_type(problem, options)
    rated = solver if isinstance(solver, RateSolver) else GradientDescent(problem, options)
    return rated.suggested_lr(problem.objective)


def is_safe(problem: Problem, options: Options) -> bool:
    """Whether α is below 2/L."""
    return (options.lr or inf) < (safe_lr(_small_enough(problem), replace(options, solver="gd")) or 0)


def _small_enough(problem: Problem) -> Problem:
    """The problem itself, or where a pass over it would stall the window, a sample with the same J."""
    return problem if is_small(problem) else subsample(problem)
