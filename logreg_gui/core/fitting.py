"""A whole fit in one call."""

from typing import Any

from logreg_gui.core.inputs import as_points
from logreg_gui.core.options import Options
from logreg_gui.core.points import Points
from logreg_gui.core.result import Result
from logreg_gui.core.run import Run


def fit(X: Any, y: Any, **options: Any) -> Result:
    """Fit a logistic regression to the m × 2 points X with labels y.

    The options are solver, lr, steps, tol, model, degree, l2, l1, standardize, init, momentum, batch_size,
    schedule, test_fraction and seed. Bad input raises ValueError.
    """
    chosen = Options.for_fit(**options)
    return fit_points(as_points(X, y).split(chosen.test_fraction, chosen.seed), chosen)


def fit_points(points: Points, options: Options) -> Result:
    """Run to the end on points that are already split."""
    run = Run.fresh(points, options)
    run.last.advance()
    return Result(run, run.last_step)
