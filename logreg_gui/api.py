"""The Python API: `fit`, `show`, and the result that they give."""

from typing import TYPE_CHECKING, Any

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.lazy import lazy
from logreg_gui.core.model.term_choice import check_defined, check_levels
from logreg_gui.core.run.options import Options
from logreg_gui.core.run.result import StepResult
from logreg_gui.core.run.run import Run
from logreg_gui.files.arrays import as_points, as_rows

if TYPE_CHECKING:
    from logreg_gui.core.diagnoses import Diagnosis
    from logreg_gui.ui.window import Window


class Result(StepResult):
    """A fit, with all that can be asked of it. Everything is worked out when it is first asked for."""

    @lazy
    def stderr(self) -> Floats | None:
        """Standard errors in θ's shape, or None where they are not valid."""
        from logreg_gui.core.analysis.inference import standard_errors

        return standard_errors(self)

    @lazy
    def diagnoses(self) -> list["Diagnosis"]:
        from logreg_gui.core.diagnoses import diagnose

        return diagnose(self)

    def predict(self, X: Any) -> np.ndarray[Any, Any]:
        """The predicted label of each row of X."""
        labels = self.problem.points.labels[list(self.problem.active)]
        return np.asarray(labels[self.classifier.predict(self._rows(X), self.threshold)])

    def predict_proba(self, X: Any) -> Floats:
        """(points, classes); each row sums to 1."""
        return self.classifier.probabilities(self._rows(X)).T

    def _rows(self, X: Any) -> Floats:
        terms = self.problem.terms
        rows = as_rows(X, terms.features, terms.features_in_use)
        check_levels(terms, rows)
        check_defined(terms, rows)
        return rows

    def __repr__(self) -> str:
        from logreg_gui.text.summary import summarise

        return summarise(self, self.diagnoses)


def fit(X: Any, y: Any, *, weights: Any = None, **options: Any) -> Result:
    """Fit a logistic regression to the m × 2 points X with labels y.

    The options are solver, lr, steps, tol, model, degree, l2, l1, standardize, init, momentum, batch_size,
    schedule, test_fraction and seed. Bad input raises ValueError.
    """
    chosen = Options.for_fit(**options)
    return fit_points(as_points(X, y, weights).split(chosen.test_fraction, chosen.seed), chosen)


def fit_points(points: Dataset, options: Options) -> Result:
    """Run to the end on points that are already split."""
    run = Run.fresh(points, options)
    run.last.advance()
    return Result(run, run.last_step)


def show(X: Any = None, y: Any = None, *, block: bool | None = None, **options: Any) -> "Window":
    """Open the window on these points, or on the start scene, paused at step 0. The options are `fit`'s.

    It waits until the window is closed, unless `block` is False or an event loop is already running, as in
    IPython after `%gui qt`.
    """
    from logreg_gui.ui.app import show_points

    return show_points(X, y, block, options, Result)
