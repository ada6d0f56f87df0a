"""The convergence debugger: what is wrong with a run, why, and the options that mend it."""

import numpy as np

from logreg_gui.core.diagnoses.bounds import LrBounds, lr_bounds
from logreg_gui.core.diagnoses.capacity import overfit, underfit
from logreg_gui.core.diagnoses.descent import descent_trouble
from logreg_gui.core.diagnoses.diagnosis import Diagnosis
from logreg_gui.core.diagnoses.structure import collinear, never_predicted, separable
from logreg_gui.core.run.result import StepResult

__all__ = ["Diagnosis", "LrBounds", "diagnose", "lr_bounds"]


@np.errstate(all="ignore")
def diagnose(result: StepResult) -> list[Diagnosis]:
    """Most important first. A healthy run has none."""
    found = [
        descent_trouble(result),
        overfit(result) or underfit(result),
        separable(result),
        never_predicted(result),
        collinear(result),
    ]
    return [diagnosis for diagnosis in found if diagnosis is not None]
