"""Runs every check on a result."""

from dataclasses import replace

import numpy as np

from logreg_gui.core.diagnoses.capacity import overfit, underfit
from logreg_gui.core.diagnoses.classes import imbalanced, never_predicted
from logreg_gui.core.diagnoses.descent import descent_trouble, has_stopped_short
from logreg_gui.core.diagnoses.finding import Finding
from logreg_gui.core.diagnoses.outliers import outlier
from logreg_gui.core.diagnoses.penalty import penalty_too_strong
from logreg_gui.core.diagnoses.remedies import DEFAULTS, with_solver_settings
from logreg_gui.core.diagnoses.structure import collinear, separable
from logreg_gui.core.diagnoses.symptoms import SHORT
from logreg_gui.core.run.result import StepResult


@np.errstate(all="ignore")
def examine(result: StepResult) -> list[Finding]:
    """The findings, most important first. A healthy run has none."""
    descent, outliers = descent_trouble(result), outlier(result.problem)
    # A few far rows make any model look too stiff, and any penalty too strong.
    capacity = overfit(result) or (None if outliers else penalty_too_strong(result.problem) or underfit(result))
    on_the_model = [outliers, capacity]
    is_the_reason = descent is None and has_stopped_short(result)
    on_the_model.insert(0 if is_the_reason else len(on_the_model), separable(result, is_the_reason))
    on_the_model += [never_predicted(result), imbalanced(result.problem, result.threshold), collinear(result.problem)]
    findings = [descent] if descent else []
    findings += [replace(found, fix=with_solver_settings(result.segment, found.fix)) for found in on_the_model if found]
    if has_stopped_short(result) and result.options.tol > SHORT / 2:  # the mended run would end as early
        findings[0] = replace(findings[0], fix=findings[0].fix | {"tol": DEFAULTS.tol})
    return findings
