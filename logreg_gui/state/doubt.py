"""What the plane draws to say how sure the fit is: a 95% band, or a fan of refits."""

from dataclasses import dataclass

from logreg_gui.core.analysis.inference import score_errors
from logreg_gui.core.analysis.refits import refits
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.problem import Problem
from logreg_gui.state.plane import MOVING_KINDS, kind_of
from logreg_gui.state.snapshot import Snapshot


@dataclass(frozen=True)
class DoubtRequest:
    """A curve has its band unasked, so there the layer adds the fan. Elsewhere the fan stands in for a missing band."""

    problem: Problem
    seed: int
    is_curve: bool
    is_asked: bool

    @classmethod
    def of(cls, snapshot: Snapshot) -> "DoubtRequest | None":
        kind, display = kind_of(snapshot), snapshot.display
        is_asked = "sure" in display.layers and kind not in MOVING_KINDS
        has_ended = snapshot.status == "converged" and (kind == "curve" or display.tool == "probe")
        if snapshot.problem is None or not (is_asked or has_ended):
            return None
        return cls(snapshot.problem, snapshot.options.seed, kind == "curve", is_asked)

    def has_band(self) -> bool:
        """Whether the problem has standard errors. Telling may take a search for the optimum."""
        return score_errors(self.problem, self.problem.points.X[:1]) is not None

    def has_fan(self) -> bool:
        return self.is_asked and (self.is_curve or not self.has_band())

    def answer(self) -> "Doubt":
        return Doubt(self.problem, self.has_band(), tuple(refits(self.problem, self.seed)) if self.has_fan() else ())


@dataclass(frozen=True, eq=False)
class Doubt:
    """With `has_band`, the problem's standard errors are known, and quick to ask for."""

    problem: Problem
    has_band: bool
    refits: tuple[Classifier, ...]
