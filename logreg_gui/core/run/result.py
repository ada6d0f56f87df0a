"""A run as it stands at one step. The window draws one, and `lg.Result` extends one."""

from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.lazy import lazy
from logreg_gui.core.model.basis import Basis, convert
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.run.run import Run
from logreg_gui.core.run.segment import Status
from logreg_gui.core.solvers import RateSolver


class History:
    """Every step up to a result's. Those that the window has thinned out are taken again, where that can be done."""

    def __init__(self, run: Run, last_step: int) -> None:
        self._pieces = [
            (span, np.arange(last + 1) if span.segment.repeatable else span.segment.recorded(last))
            for span, last in run.pieces(last_step)
        ]
        self.first_step = run.first_step

    @lazy
    def steps(self) -> Ints:
        """The number of each entry's step: 0, 1, 2, … unless the window's memory caps have left gaps."""
        return np.concatenate([span.start + indices for span, indices in self._pieces])

    @lazy
    def theta(self) -> Floats:
        """(steps + 1, rows, terms), in the data's units."""
        parts = []
        for span, indices in self._pieces:
            segment = span.segment
            parts.append(convert(segment.thetas(indices), segment.solver.basis, Basis(segment.problem.terms)))
            parts[-1][0] = segment.init.data_theta
        return np.concatenate(parts)

    @lazy
    def cost(self) -> Floats:
        """(steps + 1,), on all the training points."""
        for span, indices in self._pieces:
            for index in indices[np.isnan(span.segment.record.costs[indices])].tolist():
                checkpoint()
                span.segment.cost(index)
        return np.concatenate([span.segment.record.costs[indices] for span, indices in self._pieces])

    def __repr__(self) -> str:
        return f"<History of steps {self.first_step:,} to {self.steps[-1]:,}: .theta and .cost>"


class StepResult:
    """A result works everything out when first asked. Of two classes, y = 1 is predicted from h = `threshold` up."""

    def __init__(self, run: Run, steps: int, threshold: float = 0.5) -> None:
        self.run, self.steps, self.threshold = run, steps, threshold
        self.segment, self.index = run.locate(steps)
        self.problem, self.options = self.segment.problem, self.segment.options

    @lazy
    def classifier(self) -> Classifier:
        return self.segment.classifier(self.index)

    @lazy
    def theta(self) -> Floats:
        """(rows, terms), in the data's own units."""
        return self.classifier.data_theta.copy()

    @property
    def cost(self) -> float:
        """J on the training points, with any penalty."""
        return self.segment.cost(self.index)

    @property
    def status(self) -> Status:
        return self.segment.status(self.index)

    @property
    def model(self) -> str:
        return self.problem.model.name

    @property
    def lr(self) -> float | None:
        """The α in use, also where it was chosen for you; None for a solver that has none."""
        solver = self.segment.solver
        return solver.lr if isinstance(solver, RateSolver) else None

    @property
    def classes(self) -> list[Any]:
        """The labels that take part, in the order of `predict_proba`'s columns."""
        return [self.problem.points.classes[index] for index in self.problem.active]

    @property
    def class_names(self) -> list[str]:
        return [str(label) for label in self.classes]

    @property
    def terms(self) -> list[str]:
        """1, x₁, x₂, x₁², …"""
        return list(self.problem.terms.symbols)

    @property
    def names(self) -> list[str]:
        """The terms in the data's own words."""
        return list(self.problem.terms.names)

    @lazy
    def history(self) -> History:
        return History(self.run, self.steps)

    @lazy
    def predictions(self) -> Ints:
        """For every point, held out or not, the index in `classes` of its predicted class."""
        return self.classifier.predict(self.problem.points.X, self.threshold)

    @lazy
    def correct(self) -> float:
        """The weight of the training points that are predicted rightly: without weights, how many they are."""
        problem = self.problem
        right = self.predictions == problem.codes
        if problem.points.training is not None:
            right = right[problem.points.training]
        return int(np.count_nonzero(right)) if problem.row_weights is None else float(problem.row_weights[right].sum())

    @property
    def accuracy(self) -> float:
        """On the training points."""
        return self.correct / self.problem.total_weight

    @lazy
    def test_accuracy(self) -> float | None:
        if self.problem.test is None:
            return None
        X, y = self.problem.test
        return float(np.average(self.classifier.predict(X, self.threshold) == y, weights=self.problem.test_row_weights))

    @lazy
    def test_cost(self) -> float | None:
        """The mean loss of the held-out points, without any penalty."""
        test = self.problem.test
        return None if test is None else self.classifier.mean_cost(*test, self.problem.test_weights)
