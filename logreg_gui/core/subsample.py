"""Small copies of a problem to experiment on."""

from typing import Any

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.model.basis import powers
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.options import Options

SAMPLE_SIZE = 2000
_MOST_HESSIAN_WORK = 7e7  # multiplications; a fit takes some fifteen Hessians


def subsample(problem: Problem, **changes: Any) -> Problem:
    """The problem on a sample of its training points, with other settings on request.

    Penalties are given as for all the points, and shrink with the sample so that J stays the same.
    """
    settings = {name: changes.get(name, getattr(problem, name)) for name in ("degree", "l2", "l1", "standardize")}
    settings["model"] = problem.model.name if changes.get("model", "auto") == "auto" else changes["model"]
    known, key = problem.subsamples, tuple(settings.values())
    if key not in known:
        points = next((other.points for other in known.copy().values()), None) or _sampled_points(problem)
        share = len(points) / problem.count
        known[key] = Problem(points, Options(**settings | {name: settings[name] * share for name in ("l2", "l1")}))
    return known[key]


def _sampled_points(problem: Problem) -> Dataset:
    chosen = problem.sample(SAMPLE_SIZE)
    return Dataset(problem.X[chosen], problem.y[chosen], tuple(range(problem.model.classes)))


def is_sampled(problem: Problem) -> bool:
    return problem.count > SAMPLE_SIZE


def is_quick_to_fit(problem: Problem, degree: int) -> bool:
    """Whether the miniature's optimum at this degree takes only a moment."""
    rows, terms = problem.shape[0], len(powers(degree))
    entries = rows * terms**2 * (1 if problem.model.name == "ovr" else rows)
    return min(problem.count, SAMPLE_SIZE) * entries <= _MOST_HESSIAN_WORK and entries <= 250**2
