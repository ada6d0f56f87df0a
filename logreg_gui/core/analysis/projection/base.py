"""What the plane needs of any projection."""

from abc import ABC, abstractmethod
from math import sqrt

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.classifier import Classifier

Area = tuple[tuple[float, float], tuple[float, float]]  # a rectangle's centre, and half its width and height


class Projection(ABC):
    """Maps rows to the plane, and scores places on it."""

    holds_each_score = True  # otherwise only the differences between the classes' scores are true

    @abstractmethod
    def place(self, X: Floats) -> tuple[Floats, Floats]:
        """Where rows lie, across and up."""

    @abstractmethod
    def scores(self, classifier: Classifier, x: Floats, y: Floats) -> Floats:
        """θᵀx at places on the plane, as (rows of θ, places)."""

    def is_linear(self, classifier: Classifier) -> bool:
        """Whether the scores are linear in the place, so that boundaries are straight."""
        return True

    def grid_shape(self, classifier: Classifier, aspect: float, detail: float) -> tuple[int, int]:
        """Nodes down and across. There are fewer with more classes or terms, so that a frame takes the same time."""
        cells = min(16_000, max(6000, 80_000 // classifier.model.classes))
        if not self.is_linear(classifier):
            cells = min(cells, 1_500_000 // classifier.theta.shape[1])
        across = max(8, 4 * round(sqrt(detail * cells * aspect) / 4))
        return max(8, int(detail * cells) // across), across

    def grid_scores(self, classifier: Classifier, area: Area, shape: tuple[int, int]) -> Floats:
        """θᵀx on `grid_nodes`, as (rows of θ, nodes)."""
        return self.scores(classifier, *grid_nodes(area, shape))


def grid_nodes(area: Area, shape: tuple[int, int]) -> tuple[Floats, Floats]:
    """A grid that reaches the area's edges, row by row from its top left."""
    (x, y), (width, height) = area
    across, up = np.meshgrid(np.linspace(-1, 1, shape[1]), np.linspace(1, -1, shape[0]))
    return x + width * across.ravel(), y + height * up.ravel()
