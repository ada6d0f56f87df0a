"""What is to be minimised: the training points with a model, a degree and a penalty."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import sqrt
from typing import TYPE_CHECKING

import numpy as np

from logreg_gui.core.arrays import Floats, Ints, rows_of
from logreg_gui.core.data.dataset import MAX_COORDINATE, Dataset, count_classes
from logreg_gui.core.lazy import is_known, lazy
from logreg_gui.core.model import scaling
from logreg_gui.core.model.basis import Basis, change_of_basis, powers
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.model.kernels.moments import Moments, moments_of_powers
from logreg_gui.core.model.models import Binary, Model
from logreg_gui.core.model.objective import Objective, Penalty
from logreg_gui.core.optimum.search import SAMPLE_ABOVE, Descent, descend
from logreg_gui.errors import InputError

if TYPE_CHECKING:
    from logreg_gui.core.run.options import Options

_BINARY = Binary(2)


@dataclass(frozen=True, eq=False)
class Optimum:
    """`descents` has one entry for each one-vs-rest classifier, and a single one for any other model.

    Under separation `cost` is the value that J tends to, and `classifier` only a θ on the way there.
    """

    classifier: Classifier
    cost: float
    descents: list[Descent]

    @property
    def separable(self) -> bool:
        return any(descent.separable for descent in self.descents)

    @property
    def exists(self) -> bool:
        return all(descent.kind == "finite" for descent in self.descents)


class Problem:
    """Cheap to make: everything is computed when first needed. A class with no training points takes no part."""

    def __init__(self, points: Dataset, options: "Options") -> None:
        self.points = points
        self.settings = self._settings(options)
        model, self.degree, self.l2, self.l1, self.standardize = self.settings
        self.counts = points.training_counts
        self.active: tuple[int, ...] = tuple(index for index, count in enumerate(self.counts.tolist()) if count)
        if len(self.active) < 2:
            found = f"every point is in the class {points.names[self.active[0]]!r}" if self.active else "there are none"
            raise InputError(f"A fit needs points of at least two classes, but {found}.")
        self.count = len(points) if points.held_out is None else int(self.counts.sum())
        self.model = Model.choose(model, len(self.active))
        self.shape = (self.model.rows, len(powers(self.degree)))
        if self.degree > 1 and not self.standardize:
            self._check_powers()

    def _check_powers(self) -> None:
        limit = MAX_COORDINATE ** (1 / self.degree)
        for column in self.points.X.T:
            largest = max(-column.min(), column.max())
            if largest > limit or 0 < largest < 1 / limit:
                fault = "large" if largest > 1 else "small"
                raise InputError(f"{largest:.3g} to the power {self.degree} is too {fault}. Turn standardize on.")

    @staticmethod
    def _settings(options: "Options") -> tuple[str, int, float, float, bool]:
        return options.model, options.degree, options.l2, options.l1, options.standardize

    def revised(self, points: Dataset, options: "Options") -> "Problem":
        """This same problem, with all it has worked out, if only the solver's settings differ."""
        same = points.X is self.points.X and points.y is self.points.y and points.held_out is self.points.held_out
        if not same or self._settings(options) != self.settings:
            return Problem(points, options)
        if points is self.points:
            return self
        renamed = Problem(points, options)
        vars(renamed).update(vars(self) | vars(renamed))
        return renamed

    @property
    def penalised(self) -> bool:
        return self.l2 > 0 or self.l1 > 0

    @property
    def work(self) -> int:
        """Roughly the multiplications in one pass over the points."""
        return self.count * self.shape[0] * (self.shape[1] + 10)

    @lazy
    def codes(self) -> Ints:
        """Every point's class, counted among the active ones; 255 for a class that takes no part."""
        if len(self.active) == len(self.points.classes):
            return self.points.y
        table = np.full(len(self.points.classes), 255, np.uint8)
        table[list(self.active)] = range(len(self.active))
        return table[self.points.y]

    @lazy
    def X(self) -> Floats:
        """The training points."""
        held_out = self.points.held_out
        return self.points.X if held_out is None else self.points.X.T.compress(~held_out, axis=1).T

    @lazy
    def y(self) -> Ints:
        return self.codes if self.points.held_out is None else self.codes[~self.points.held_out]

    @lazy
    def test(self) -> tuple[Floats, Ints] | None:
        """The held-out points and their classes, if there are any."""
        if self.points.held_out is None:
            return None
        chosen = self.points.held_out & (self.codes != 255)
        return (self.points.X.T.compress(chosen, axis=1).T, self.codes[chosen]) if chosen.any() else None

    @lazy
    def basis(self) -> Basis:
        """The working coordinates: those that the solver and the penalty see."""
        return scaling.standardised(self.X, self.degree) if self.standardize else Basis(self.degree)

    @lazy
    def objective(self) -> Objective:
        """J in the working coordinates."""
        return self.objective_in(self.basis)

    @lazy
    def frame(self) -> Basis:
        """Coordinates in which Newton's method loses nothing to rounding."""
        if not self.l1 or self.degree == 1:
            return scaling.robust(self.X, self.degree)
        # L1 survives the centring and scaling of single terms, but not their mixing.
        return self.basis if self.standardize else scaling.with_standard_terms(self.basis, self.X)

    @lazy
    def framed_objective(self) -> Objective:
        return self.objective_in(self.frame)

    def objective_in(self, basis: Basis, chosen: Ints | None = None, row: int | None = None) -> Objective:
        """J with θ in any basis; on request for the `chosen` points only, or one `row` of one-vs-rest."""
        X, y = (self.X, self.y) if chosen is None else (rows_of(self.X, chosen), self.y[chosen])
        moments = moments_of_powers(self.degree) if basis.term_centre is None else None
        return self._objective_of(basis.design(X), y, row, self._penalty_in(basis), moments)

    def _objective_of(
        self, design: Floats, y: Ints, row: int | None, penalty: Penalty | None, moments: Moments | None = None
    ) -> Objective:
        if row is None:
            return Objective(self.model, design, y, penalty, moments=moments)
        return Objective(_BINARY, design, np.equal(y, row).view(np.uint8), penalty, moments=moments)

    def _penalty_in(self, basis: Basis) -> Penalty | None:
        if not self.penalised:
            return None
        to_working = np.eye(basis.terms) if basis is self.basis else change_of_basis(basis, self.basis)
        to_working[:, 0] = 0  # the intercept is never penalised
        return Penalty(
            ridge=to_working * sqrt(self.l2 / self.count) if self.l2 else None,
            lasso=to_working.diagonal() * (self.l1 / self.count) if self.l1 else None,
        )

    def sample(self, size: int) -> Ints:
        """Indices of about `size` training points, always the same ones, with every class among them."""
        if size >= self.count:
            return np.arange(self.count)
        starts = np.arange(size) * self.count // size
        chosen = starts + np.random.default_rng(0).integers(self.count // size, size=size)
        seen = count_classes(self.y[chosen], self.model.classes)
        missing = [np.flatnonzero(self.y == code)[:1] for code in np.flatnonzero(seen == 0)]
        return np.concatenate([chosen, *missing])

    @property
    def separation_slack(self) -> float:
        """How near to its limit J has to come for a separable run to end."""
        return min(0.001, 0.5 / self.count)

    @lazy
    def optimum(self) -> Optimum:
        rows: list[int | None] = [*range(self.model.rows)] if self.model.name == "ovr" else [None]
        descents = [self._descend(row, self.separation_slack / len(rows)) for row in rows]
        theta = descents[0].theta if len(rows) == 1 else np.concatenate([descent.theta for descent in descents])
        cost = sum(descent.cost for descent in descents)
        return Optimum(Classifier(self.model, self.frame, theta), max(cost, 0.0), descents)

    @property
    def known_optimum(self) -> Optimum | None:
        """The optimum if it has been found already. It never blocks."""
        return self.optimum if is_known(self, "optimum") else None

    def _descend(self, row: int | None, slack: float) -> Descent:
        descent = descend(self.objective_in(self.frame, row=row), slack, self._samples(row), wary=True)
        if descent.kind != "unknown":
            return descent
        from logreg_gui.core.optimum.conditioning import descend_with_care

        def objective_of(design: Floats, chosen: Ints | slice) -> Objective:
            return self._objective_of(design, self.y[chosen], row, self._penalty_in(self.frame))

        return descend_with_care(self.frame.design(self.X), objective_of, self.degree, slack, not self.penalised)

    def _samples(self, row: int | None) -> Iterator[Objective]:
        """Where the points are many: a small sample to come near the optimum, and a larger one to come nearer."""
        if self.count <= SAMPLE_ABOVE:
            return
        small = min(self.count // 5, max(4096, 100 * self.shape[0] * self.shape[1]))
        # A polynomial goes wild beyond the points that it was fitted to, so a sample needs the outermost ones.
        rim = scaling.outermost(self.X, self.frame, small // 8) if self.degree > 1 else np.zeros(0, np.intp)
        for size in (small, self.count // 8) if self.count > 20 * small else (small,):
            yield self.objective_in(self.frame, np.concatenate([self.sample(size), rim]), row)

    def start(self, options: "Options") -> Classifier:
        """The θ that `init` asks for."""
        if options.init == "zeros":
            return Classifier(self.model, Basis(self.degree), np.zeros(self.shape))
        if options.init == "random":
            # Drawn around the points, so that the boundary is in sight whatever their units.
            frame = scaling.robust(self.X, self.degree)
            sizes = [0.5 ** max(first + second - 1, 0) for first, second in powers(self.degree)]
            theta = np.random.default_rng([options.seed, 0]).normal(size=self.shape) * sizes
            theta[:, list(frame.constant)] = 0
            return Classifier(self.model, replace(frame, constant=()), theta)
        theta = np.array(options.init)
        if theta.shape != self.shape and (1 not in theta.shape or theta.size != self.shape[0] * self.shape[1]):
            raise InputError(
                f"init has {theta.shape[0]} × {theta.shape[1]} numbers, but the {self.model.name} model at degree "
                f"{self.degree} needs {self.shape[0]} × {self.shape[1]}."
            )
        return Classifier(self.model, Basis(self.degree), theta.reshape(self.shape))

    @lazy
    def subsamples(self) -> dict[tuple[object, ...], "Problem"]:
        """Small copies with other settings, as `miniature` makes them."""
        return {}

    def release(self) -> None:
        """Free the arrays that can be made again."""
        for name in ("objective", "framed_objective", "X", "y", "test", "codes", "miniatures"):
            vars(self).pop(name, None)
