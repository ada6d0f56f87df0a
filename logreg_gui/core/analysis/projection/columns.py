"""The plane whose axes are the data's own columns."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from logreg_gui.core.analysis.projection.base import Area, Projection, grid_nodes
from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.model.terms import Levels


@dataclass(frozen=True)
class Slice(Projection):
    """The columns `axes` vary over the plane, and any others keep the values that they have in the row `through`.

    There may be a single axis. One that has `levels` is a category, and each place on it stands for the nearest level.
    """

    axes: tuple[int, ...] = (0, 1)
    through: tuple[float, ...] = (0.0, 0.0)
    levels: Levels = (None, None)

    def place(self, X: Floats) -> tuple[Floats, Floats]:
        return X[:, self.axes[0]], X[:, self.axes[1]] if len(self.axes) > 1 else np.zeros(len(X))

    def rows(self, x: Floats, y: Floats) -> Floats:
        """The whole rows at places on the plane."""
        X = np.empty((len(x), len(self.through)), order="F")
        X[:] = self.through
        return self._with_places(X, x, y)

    def moved(self, X: Floats, shift: Floats) -> Floats:
        """Rows that have been moved across the plane and up it."""
        x, y = self.place(X)
        return self._with_places(X.copy(), x + shift[0], y + shift[1])

    def _with_places(self, X: Floats, x: Floats, y: Floats) -> Floats:
        for axis, levels, values in zip(self.axes, self.levels, (x, y), strict=False):
            X[:, axis] = values if levels is None else _nearest(np.array(levels), values)
        return X

    def scores(self, classifier: Classifier, x: Floats, y: Floats) -> Floats:
        return classifier.scores(self.rows(x, y))

    def is_linear(self, classifier: Classifier) -> bool:
        return classifier.basis.terms.is_linear and not any(self.levels)

    def grid_shape(self, classifier: Classifier, aspect: float, detail: float) -> tuple[int, int]:
        if len(self.axes) == 1:
            return 2, 700
        # The step from one level to the next is only as sharp as the grid is fine.
        across, up = (8 if levels else 1 for levels in self.levels)
        return super().grid_shape(classifier, aspect * across / up, detail)

    @np.errstate(all="ignore")
    def grid_scores(self, classifier: Classifier, area: Area, shape: tuple[int, int]) -> Floats:
        """NaN where a term is undefined, as a logarithm is below 0."""
        return classifier.theta @ _grid_terms(self, classifier.basis, area, shape)

    def classifier_of(self, like: Classifier, plane: Floats, area: Area) -> Classifier:
        """The linear classifier whose scores are a + bu + cv, where u and v run from −1 to 1 over the area."""
        count = len(self.axes)
        basis = Basis(like.basis.terms, area[0][:count], area[1][:count])
        return Classifier(like.model, basis, plane[:, : 1 + count])


def _nearest(levels: Floats, values: Floats) -> Floats:
    return levels[np.searchsorted((levels[1:] + levels[:-1]) / 2, values)]


@lru_cache(4)
def _grid_terms(projection: Slice, basis: Basis, area: Area, shape: tuple[int, int]) -> Floats:
    return basis.expand(projection.rows(*grid_nodes(area, shape)))
