"""What a classifier makes of one row that takes no part in the fit."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats, rows_of
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.lazy import remembered
from logreg_gui.core.model.basis import Basis
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.model.terms import Levels
from logreg_gui.core.problem import Problem


@remembered
def typical_row(points: Dataset, levels: Levels) -> tuple[float, ...]:
    """Each quantity's median, and each category's commonest level."""
    if len(points) == 0:
        return (0.0,) * len(levels)
    sample = np.sort(points.X[:: len(points) // 1000 + 1], axis=0)
    row = sample[len(sample) // 2]
    for feature in (feature for feature, own in enumerate(levels) if own is not None):
        values, counts = np.unique(sample[:, feature], return_counts=True)
        row[feature] = values[counts.argmax()]
    return tuple(row.tolist())


@remembered
@np.errstate(all="ignore")
def spreads_in_data_units(problem: Problem) -> Floats:
    """About how much each term varies in the data's units, so that θⱼ times this says how much it matters."""
    sample = rows_of(problem.points.X, problem.rows[problem.sample(300)])
    spreads: Floats = np.nan_to_num(Basis(problem.terms).expand(sample).std(axis=1))
    return spreads


@dataclass(frozen=True, eq=False)
class ProbeReading:
    """`parts` is θⱼxⱼ in the data's units, as (classes, terms); each row sums to that class's entry in `scores`."""

    probabilities: Floats
    scores: Floats
    parts: Floats


@np.errstate(all="ignore")
def read_row(classifier: Classifier, row: tuple[float, ...]) -> ProbeReading | None:
    """The classifier's reading of one row, or None where a term is undefined."""
    X, model = np.array([row]), classifier.model
    terms = Basis(classifier.basis.terms).expand(X)[:, 0]
    if not np.isfinite(terms).all():
        return None
    scores, parts = classifier.scores(X), model.class_scores(classifier.data_theta * terms)
    return ProbeReading(model.probabilities(scores)[:, 0], model.class_scores(scores)[:, 0], parts)
