"""How things are shown. None of it changes the run, and Undo leaves it alone."""

from dataclasses import dataclass, field

from logreg_gui.state.limits import Limits

LAYERS = {
    "shading": "Probability shading",
    "boundary": "Boundary",
    "contours": "Probability contours",
    "trail": "Trail of earlier boundaries",
    "optimum": "Best possible boundary",
    "rings": "Rings on misclassified points",
    "batch": "Current batch",
    "pull": "Each point's pull (h − y)x",
    "classifiers": "Each one-vs-rest line",
    "pins": "Pinned runs",
}
TOOLS = {"point": "Point", "spray": "Spray", "erase": "Erase", "line": "Move line"}
TABS = {"landscape": "Landscape", "compare": "Compare", "math": "Math", "metrics": "Metrics", "data": "Data"}
CONCEPTS = {
    "sigmoid": "The sigmoid",
    "point-cost": "Cost of one point",
    "odds": "Probability, odds and log-odds",
    "distribution": "The logistic distribution",
    "likelihood": "Likelihood",
    "surface": "The surface h in 3-D",
}
CHARTS = {
    "cost": "Cost J(θ)",
    "gradient": "Gradient norm",
    "step": "Step length",
    "theta": "Each θⱼ",
    "accuracy": "Accuracy",
}
COST_SCALES = {"linear": "Linear", "log": "Log", "gap": "Log (J − J*)"}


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


ABOUT_THE_POINTS = ("limits", "threshold", "chosen_class", "plane", "axes", "probe", "zoom")  # reset for other points
