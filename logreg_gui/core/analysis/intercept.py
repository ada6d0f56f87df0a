"""A problem whose intercept is not free, as some of scikit-learn's settings have it."""

from dataclasses import replace
from math import inf

import numpy as np

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.lazy import lazy
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.problem import Problem, ProblemOptions


class BoundInterceptProblem(Problem):
    """θ₀ is penalised as a coefficient `intercept_penalty` times its size would be; if that is ∞, θ₀ stays at 0."""

    def __init__(self, points: Dataset, options: ProblemOptions, intercept_penalty: float) -> None:
        super().__init__(points, options)
        self._has_intercept = intercept_penalty < inf
        self.intercept_penalty = intercept_penalty if self._has_intercept else 0.0

    @lazy
    def frame(self) -> Basis:
        """Scaled but not centred, since centring would mix θ₀ with the other coefficients."""
        sizes = np.abs(self.X).mean(axis=0)
        terms = len(self.terms)
        basis = Basis(self.terms, (0.0,) * len(sizes), tuple(np.where(sizes > 0, sizes, 1).tolist()))
        if self._has_intercept:
            return basis
        return replace(basis, term_centre=np.zeros(terms), term_scale=np.ones(terms), constant=(0,))
