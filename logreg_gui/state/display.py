"""How things are shown. None of it changes the run, and Undo leaves it alone."""

from collections.abc import Container
from dataclasses import dataclass, field

from logreg_gui.i18n import N_
from logreg_gui.state.limits import Limits
from logreg_gui.state.views import VIEWS

LAYERS = {
    "shading": N_("Probability shading"),
    "boundary": N_("Boundary"),
    "contours": N_("Probability contours"),
    "trail": N_("Trail of earlier boundaries"),
    "optimum": N_("Best possible boundary"),
    "sure": N_("How sure is the line?"),
    "rings": N_("Rings on misclassified points"),
    "batch": N_("Current batch"),
    "pull": N_("Each point's pull (h − y)x"),
    "normal": N_("(θ₁, θ₂) as an arrow"),
    "least-squares": N_("The line of linear regression"),
    "classifiers": N_("Each one-vs-rest line and its claims"),
    "pins": N_("Pinned runs"),
}
TOOLS = {
    "point": N_("Point"),
    "spray": N_("Spray"),
    "erase": N_("Erase"),
    "line": N_("Move line"),
    "probe": N_("Probe"),
}
TABS = {  # in the order of their keys, Ctrl+1 and on
    "landscape": N_("Landscape"),
    "compare": N_("Compare"),
    "math": N_("Math"),
    "metrics": N_("Metrics"),
    "data": N_("Data"),
    "coefficients": N_("Coefficients"),
}
CONCEPTS = {name: entry.title for name, entry in VIEWS.items() if entry.is_concept}
CHARTS = {
    "cost": N_("Cost J(θ)"),
    "gradient": N_("Gradient norm"),
    "step": N_("Step length"),
    "theta": N_("Each θⱼ"),
    "accuracy": N_("Accuracy"),
}
COST_SCALES = {"linear": N_("Linear"), "log": N_("Log"), "gap": N_("Log (J − J*)")}
# The values that a field of Display may take. A project's other values are passed over.
CHOICES: dict[str, Container[str]] = {
    "tool": TOOLS,
    "chart": CHARTS,
    "cost_scale": COST_SCALES,
    "tab": TABS,
    "coefficients_page": ("bars", "table", "odds-ratios"),
    "metrics_page": ("confusion", "roc", "precision-recall", "calibration"),
    "concept": CONCEPTS,
    "plane": ("all", "columns", "margins"),
}


@dataclass(frozen=True)
class Display:
    limits: Limits = field(default_factory=Limits)
    # The last two draw nothing until there is a batch or a pinned run.
    layers: frozenset[str] = frozenset({"shading", "boundary", "trail", "batch", "pins"})
    tool: str = "point"
    chosen_class: int = 0
    solo: int | None = None  # the class whose one-vs-rest classifier is shown alone
    threshold: float = 0.5  # the h from which a binary model predicts the second class
    location: float | None = None  # μ and γ in the view of the logistic distribution; None follows the model
    spread: float | None = None
    chart: str = "cost"
    cost_scale: str = "linear"
    log_steps: bool = False
    tab: str = "landscape"
    concept: str | None = None  # shown in place of the tabs
    enlarged: bool = False
    presenting: bool = False
    plane: str = "all"  # how more than two features are drawn
    axes: tuple[int, int] = (0, 1)  # the features of a slice
    probe: tuple[float, ...] | None = None  # a point that stays out of the fit
    zoom: Limits = field(default_factory=lambda: Limits((0.0, 0.0), (1.0, 1.0), False))  # of a projection
    coefficients_page: str = "bars"
    metrics_page: str = "confusion"


ABOUT_THE_POINTS = ("limits", "threshold", "chosen_class", "plane", "axes", "probe", "zoom")  # reset for other points
