"""Runs every check on a result."""

import numpy as np

from logreg_gui.core.diagnoses.capacity import overfit, underfit
from logreg_gui.core.diagnoses.classes import never_predicted
from logreg_gui.core.diagnoses.descent import descent_trouble
from logreg_gui.core.diagnoses.finding import Finding
from logreg_gui.core.diagnoses.structure import collinear, separable
from logreg_gui.core.run.result import StepResult


@np.errstate(all="ignore")
def examine(result: StepResult) -> list[Finding]:
    """The findings, most important first. A healthy run has none."""
    found = [
        descent_trouble(result),
        overfit(result) or underfit(result),
        separable(result),
        never_predicted(result),
        collinear(result),
    ]
    return [finding for finding in found if finding is not None]
