"""The optimum of an objective, whatever its model."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.model.objective import Objective
from logreg_gui.core.optimum.conditioning import has_uneven_weights, minimise_with_care
from logreg_gui.core.optimum.search import Goal, Search, minimise


@dataclass(frozen=True, eq=False)
class Optimum:
    """`searches` has one entry for each one-vs-rest classifier, and a single one for any other model.

    Under separation `cost` is the value that J tends to, and `classifier` only a θ on the way there.
    """

    classifier: Classifier
    cost: float
    searches: list[Search]

    @property
    def exists(self) -> bool:
        return all(search.kind == "finite" for search in self.searches)

    @property
    def separable(self) -> bool:
        return any(search.separable for search in self.searches)

    @property
    def complete(self) -> bool:
        """Whether every point can be put on its right side, so that J tends to 0."""
        return all(search.kind == "complete" for search in self.searches)

    @property
    def direction(self) -> Floats | None:
        """Under separation: a direction of θ, in the classifier's basis, that lowers no margin and raises some."""
        if not self.separable:
            return None
        return np.concatenate([0 * part.theta if part.direction is None else part.direction for part in self.searches])


def find_optimum(
    objective: Objective, basis: Basis, slack: float, init: Floats | None = None, gap: float = 0.0
) -> Optimum:
    """`objective` and `init` are in `basis`. `slack` and `gap` are those of a `Goal`."""
    parts = objective.shape[0] if objective.model.has_independent_rows else 1
    if init is not None and not objective.model.theta_is_unique:
        has_lasso = objective.penalty is not None and objective.penalty.lasso is not None
        init = init if has_lasso else init - init.mean(axis=0)  # the same probabilities, at the least L2 penalty
    starts = [None] * parts if init is None else np.split(init, parts)
    goal, searches = Goal(slack / parts, gap / parts), []
    for part, start in zip(objective.independent_parts(), starts, strict=True):
        search = Search() if part.penalty is None and has_uneven_weights(part) else minimise(part, goal, start, True)
        searches.append(minimise_with_care(part, goal, len(basis.terms.inputs)) if search.kind == "unknown" else search)
    theta = searches[0].theta if parts == 1 else np.concatenate([search.theta for search in searches])
    cost = sum(search.cost for search in searches)
    return Optimum(Classifier(objective.model, basis, theta), max(cost, 0.0), searches)
