"""Small copies of a problem to experiment on, and a cache that lasts as long as its subject."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from logreg_gui.core.basis import powers
from logreg_gui.core.options import Options
from logreg_gui.core.points import Points
from logreg_gui.core.problem import Problem

SAMPLE_SIZE = 2000
_MOST_HESSIAN_WORK = 7e7  # multiplications; a fit takes some fifteen Hessians

Owner = TypeVar("Owner")
Answer = TypeVar("Answer")
Details = ParamSpec("Details")


def remembered(
    compute: Callable[Concatenate[Owner, Details], Answer],
) -> Callable[Concatenate[Owner, Details], Answer]:
    """Keep each answer while the first argument lives. An answer must not refer to it, or it would live for ever."""
    answers: WeakKeyDictionary[Owner, dict[Hashable, Answer]] = WeakKeyDictionary()

    @wraps(compute)
    def recall(owner: Owner, /, *details: Details.args, **named: Details.kwargs) -> Answer:
        known, key = answers.setdefault(owner, {}), (details, tuple(sorted(named.items())))
        if key not in known:
            known[key] = compute(owner, *details, **named)
        return known[key]

    return recall


def miniature(problem: Problem, **changes: Any) -> Problem:
    """The problem on a sample of its training points, with other settings on request.

    Penalties are given as for all the points, and shrink with the sample so that J stays the same.
    """
    settings = {name: changes.get(name, getattr(problem, name)) for name in ("degree", "l2", "l1", "standardize")}
    settings["model"] = problem.model.name if changes.get("model", "auto") == "auto" else changes["model"]
    known, key = problem.miniatures, tuple(settings.values())
    if key not in known:
        points = next((other.points for other in known.copy().values()), None) or _sampled_points(problem)
        share = len(points) / problem.count
        known[key] = Problem(points, Options(**settings | {name: settings[name] * share for name in ("l2", "l1")}))
    return known[key]


def _sampled_points(problem: Problem) -> Points:
    chosen = problem.sample(SAMPLE_SIZE)
    return Points(problem.X[chosen], problem.y[chosen], tuple(range(problem.model.classes)))


def is_sampled(problem: Problem) -> bool:
    return problem.count > SAMPLE_SIZE


def is_quick_to_fit(problem: Problem, degree: int) -> bool:
    """Whether the miniature's optimum at this degree takes only a moment."""
    rows, terms = problem.shape[0], len(powers(degree))
    entries = rows * terms**2 * (1 if problem.model.name == "ovr" else rows)
    return min(problem.count, SAMPLE_SIZE) * entries <= _MOST_HESSIAN_WORK and entries <= 250**2
