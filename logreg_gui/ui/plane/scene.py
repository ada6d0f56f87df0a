"""All that one painting of the plane draws from."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF

from logreg_gui.core.analysis.projection.columns import Slice
from logreg_gui.core.analysis.projection.score_map import ScoreMap
from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.lazy import lazy
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.theme import Theme


@dataclass(frozen=True, eq=False)
class Scene:
    """`x` and `y` are where the points lie on the plane. `names` replace those of the axes, unless they are empty."""

    snapshot: Snapshot
    projection: Slice
    x: Floats
    y: Floats
    frame: Frame
    theme: Theme
    names: tuple[str, str] = ("", "")

    @classmethod
    def of(cls, snapshot: Snapshot, rect: QRectF, theme: Theme, names: tuple[str, str] = ("", "")) -> "Scene":
        projection, frame = Slice(), Frame.showing(rect, snapshot.display.limits)
        return cls(snapshot, projection, *projection.place(snapshot.points.X), frame, theme, names)

    @lazy
    def colours(self) -> tuple[str, ...]:
        """Those of the classes that take part."""
        active = self.snapshot.problem.active if self.snapshot.problem else ()
        return tuple(self.theme.class_colour(self.snapshot.points.styles[index]) for index in active)

    def shows(self, layer: str) -> bool:
        return layer in self.snapshot.display.layers

    def score_map(self, classifier: Classifier, detail: float = 1.0) -> ScoreMap:
        frame = self.frame
        return ScoreMap(self.projection, classifier, frame.area, frame.width / frame.height, detail)

    def in_pixels(self, lines: list[Floats]) -> list[Floats]:
        """A score map's lines."""
        return [self.frame.from_unit(line) for line in lines]

    def borders(self, classifier: Classifier, detail: float = 1.0) -> list[Floats]:
        return self.in_pixels(self.score_map(classifier, detail).borders())

    def pixels(self, chosen: Ints) -> Floats:
        """The centres of some points."""
        return self.frame.pixels(self.x[chosen], self.y[chosen])
