"""The sweep of λ: the penalty's path for the points and the model on screen."""

from dataclasses import dataclass, replace
from typing import Any

from logreg_gui.core.analysis.influence import term_spreads
from logreg_gui.core.analysis.penalty_path import PenaltyPath, penalty_path
from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.lazy import remembered
from logreg_gui.core.problem import Problem, ProblemOptions
from logreg_gui.state.document import Document
from logreg_gui.state.merging import same_rows


@dataclass(frozen=True, eq=False)
class PenaltySweep:
    """`problem` has the swept strength at 0. `influences` is the path's θ on the standardized terms."""

    problem: Problem
    seed: int
    path: PenaltyPath
    influences: Floats

    @classmethod
    def of(cls, document: Document, penalty: str | None = None) -> "PenaltySweep":
        """Of "l2" or "l1": by default the one in use, or else L2. It takes many fits, so call it on a worker."""
        problem, seed = document.problem, document.options.seed
        assert problem is not None
        penalty = penalty or ("l1" if problem.l1 and not problem.l2 else "l2")
        options = _without(problem.options, penalty)
        return cls(Problem(problem.points, options), seed, *_path(problem.points, options, penalty, seed))

    def holds_for(self, document: Document) -> bool:
        problem = document.problem
        if problem is None or _without(problem.options, self.path.penalty) != self.problem.options:
            return False
        return document.options.seed == self.seed and same_rows(problem.points, self.problem.points)

    def values(self, index: int) -> dict[str, Any]:
        """The options that give one of its fits."""
        return {"l2": self.problem.l2, "l1": self.problem.l1, self.path.penalty: self.path.strengths.item(index)}


def _without(options: ProblemOptions, penalty: str) -> ProblemOptions:
    """The other penalty stays only where the user has chosen both."""
    if options.l2 and options.l1:
        return replace(options, l2=0.0) if penalty == "l2" else replace(options, l1=0.0)
    return replace(options, l2=0.0, l1=0.0)


@remembered
def _path(points: Dataset, options: ProblemOptions, penalty: str, seed: int) -> tuple[PenaltyPath, Floats]:
    problem = Problem(points, options)
    path = penalty_path(problem, penalty, seed)
    return path, path.working_theta * term_spreads(problem)
