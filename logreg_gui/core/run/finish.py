"""Whether a run has arrived, without asking for J* before it may have."""

from math import inf, isfinite

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.lazy import lazy
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.problem import Problem
from logreg_gui.core.run.options import Options
from logreg_gui.core.solvers import SOLVERS, Solver, State

_SCOUTING_STEPS = 12  # for one question
_CHEAP_HESSIAN = 2e7  # multiplications; below this, finding J* is quicker than putting it off


class FinishLine:
    """A run has arrived once J is within the tolerance of J*, or under separation within the slack of its limit.

    Only the optimum proves that. But any θ with a clearly lower J disproves it, and a line search that scouts ahead
    finds one in a step or two. So the answers are the same whether or not the optimum is known yet.
    """

    def __init__(self, problem: Problem, options: Options) -> None:
        self._problem, self._options = problem, options
        self.above = inf if options.tol else -inf  # a J from here up is known not to have arrived
        self._ahead: State | None = None

    def scout(self, cost: float, classifier: Classifier) -> None:
        """Look for a J so far below `cost` that a run at this θ cannot have arrived."""
        if self._options.solver_type.finds_optimum:
            return
        problem, ahead = self._problem, self._ahead
        slack = 0 if problem.penalised else problem.separation_slack
        margin = 2 * max(self._options.tol * problem.shape[0], slack, 1e-9)
        if ahead is None or not _cost(ahead) <= cost:
            ahead = self._searcher.init(classifier.theta_in(self._searcher.basis))
        for _ in range(_SCOUTING_STEPS):
            if not isfinite(_cost(ahead)) or cost >= self.above:
                break
            checkpoint()
            with np.errstate(all="ignore"):
                ahead = self._ahead = self._searcher.step(ahead, ahead.age)
            self.above = min(self.above, _cost(ahead) * (1 + 1e-9) + margin)

    @property
    def is_known(self) -> bool:
        """Whether `is_passed` needs no search."""
        return self._problem.known_optimum is not None

    @property
    def is_cheap(self) -> bool:
        rows, terms = self._problem.shape
        return self._options.solver_type.finds_optimum or self._problem.count * (rows * terms) ** 2 < _CHEAP_HESSIAN

    def is_passed(self, cost: float, parts: Floats | None) -> bool:
        """Each one-vs-rest classifier has to arrive with its own part of J. It may have to find the optimum."""
        lines = self._lines
        self.above = sum(lines)
        return cost < self.above and (parts is None or bool((parts < lines).all()))

    @lazy
    def _lines(self) -> list[float]:
        searches = self._problem.optimum.searches
        slack = self._problem.separation_slack / len(searches)
        return [
            search.cost + (slack if search.separable else max(self._options.tol, 4e-15 * search.cost))
            if search.kind != "unknown"
            else -inf
            for search in searches
        ]

    @lazy
    def _searcher(self) -> Solver:
        return SOLVERS["line-search"](self._problem, self._options)


def _cost(state: State) -> float:
    return state.value.cost if state.value else inf
