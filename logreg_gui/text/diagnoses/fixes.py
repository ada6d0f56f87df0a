"""The text on the button that applies a fix."""

from logreg_gui.core.diagnoses.finding import Finding
from logreg_gui.core.solvers import SOLVERS
from logreg_gui.i18n import N_, _
from logreg_gui.text.diagnoses import descent
from logreg_gui.text.numbers import number

# The first entry whose options are all in a fix names it.
_MODEL_LABELS = {
    ("model",): N_("Use {model}"),
    ("degree",): N_("Use degree {degree}"),
    ("terms",): N_("Add these terms"),
    ("class_weight",): N_("Balance the classes"),
    ("l2",): N_("Use L2, λ = {l2}"),
    ("l1",): N_("Use L1, λ = {l1}"),
}
_DESCENT_LABELS = {
    ("solver",): N_("Use {solver}"),
    ("standardize", "l2"): N_("Standardize, with L2"),
    ("standardize",): N_("Standardize"),
    ("momentum", "lr"): N_("Use β = {momentum}, α = {lr}"),
    ("momentum",): N_("Use β = {momentum}"),
    ("lr", "l2"): N_("Use α = {lr}, with L2"),
    ("lr", "cosine"): N_("Use α = {lr}, shrinking"),
    ("lr", "steps"): N_("Use α = {lr}, more steps"),
    ("lr",): N_("Use α = {lr}"),
    ("cosine",): N_("Let α shrink"),
    ("schedule",): N_("Keep α constant"),
    ("batch_size",): N_("Use batches of {batch_size}"),
    ("l2",): _MODEL_LABELS["l2",],
    ("tol",): N_("Use the default tolerance"),
    ("steps",): N_("Allow more steps"),
}


def fix_label(finding: Finding) -> str:
    """The heart of a fix in a few words, or nothing where there is no fix."""
    values = {name: number(value) if isinstance(value, int | float) else value for name, value in finding.fix.items()}
    if "solver" in values:
        values["solver"] = _(SOLVERS[values["solver"]].title)
    changes = {*values, values.get("schedule")}
    labels = _DESCENT_LABELS if finding.code in descent.WORDINGS else _MODEL_LABELS
    return next((_(label).format(**values) for options, label in labels.items() if changes.issuperset(options)), "")
