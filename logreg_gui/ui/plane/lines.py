"""The boundary, and the lines behind it: the grid, its trail, pinned runs and the optimum."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtGui import QPainter, QPen

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.model.models import Binary
from logreg_gui.core.run.result import StepResult
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.drawing.paint import CachedLayer, draw_lines, faded, mixed, pen
from logreg_gui.ui.plane.grid import draw_grid
from logreg_gui.ui.plane.scene import Scene
from logreg_gui.ui.theme import Theme

_CROWD = 1000  # more points than this would bury the boundary, so it is drawn over them


class BoundaryLayer:
    def __init__(self) -> None:
        self._key: object = None
        self._lines: list[Floats] = []

    def paint(self, painter: QPainter, scene: Scene, *, on_top: bool) -> None:
        snapshot, theme, classifier = scene.snapshot, scene.theme, scene.snapshot.classifier
        if classifier is None or not scene.shows("boundary") or on_top != (len(scene.x) > _CROWD):
            return
        if (key := (classifier, snapshot.display.solo, snapshot.cutoff, scene.projection, scene.frame)) != self._key:
            self._key, self._lines = key, scene.borders(shown(snapshot.deciding(classifier), snapshot))
        width = (2.4 if classifier.model.classes == 2 else 2) * theme.scale
        if on_top and scene.projection.is_linear(classifier):
            draw_lines(painter, self._lines, pen(theme.card, width + 2 * theme.scale))
        draw_lines(painter, self._lines, pen(theme.ink, width))


class GuideLayer:
    def __init__(self) -> None:
        self._image = CachedLayer()
        self._lines: dict[object, list[Floats]] = {}

    def paint(self, painter: QPainter, scene: Scene) -> None:
        others = list(other_lines(scene.snapshot, scene.theme))
        key = (others, scene.projection, scene.frame, scene.theme, scene.snapshot.points.features, scene.names)
        self._image.draw(painter, scene.frame.rect, key, partial(self._draw, scene, others))

    def _draw(self, scene: Scene, others: list["OtherLine"], painter: QPainter) -> None:
        draw_grid(painter, scene)
        known, self._lines = self._lines, {}
        for other in others:
            key = other.key, scene.projection, scene.frame
            self._lines[key] = known[key] if key in known else scene.borders(other.classifier(), other.detail)
            draw_lines(painter, self._lines[key], other.stroke())


@dataclass(frozen=True)
class OtherLine:
    """`key` says which boundary it is, so that one drawn before need not be worked out again."""

    key: object
    classifier: Callable[[], Classifier] = field(compare=False)
    stroke: Callable[[], QPen] = field(compare=False)
    detail: float = 1.0  # the share of the usual grid that is enough for it


def shown(classifier: Classifier, snapshot: Snapshot) -> Classifier:
    """Itself, or the row of one-vs-rest that is looked at alone, as the binary classifier that it is."""
    if snapshot.display.solo is None:
        return classifier
    return Classifier(Binary(2), classifier.basis, classifier.theta[snapshot.chosen_code, None])


def other_lines(snapshot: Snapshot, theme: Theme) -> Iterator[OtherLine]:
    result, display, optimum = snapshot.result, snapshot.display, snapshot.optimum
    if result is None:
        return

    def line(key: object, classifier: Callable[[], Classifier], stroke: Callable[[], QPen], detail: float) -> OtherLine:
        key = key, display.solo, snapshot.cutoff
        return OtherLine(key, lambda: shown(snapshot.deciding(classifier()), snapshot), stroke, detail)

    def fading(share: float) -> QPen:
        return pen(faded(theme.ink, 0.2 - 0.15 * share), theme.scale)

    if "trail" in display.layers:
        rows = 1 if display.solo is not None else result.problem.shape[0]
        most = 14 if rows == 1 else max(2, 18 // rows)
        for age, step in enumerate(_trail_steps(result)[: -most - 1 : -1]):
            segment, index = result.run.locate(step)
            yield line((segment, index), partial(segment.classifier, index), partial(fading, age / most), 0.3)
    if "pins" in display.layers and display.solo is None:
        for pin in snapshot.document.pins:
            stroke = partial(pen, theme.pin_colour(pin.colour), (2.4 if pin.verdict else 1.5) * theme.scale)
            key = pin, result.steps if pin.verdict else None  # someone's own trace keeps pace with the run
            yield OtherLine(key, partial(pin.classifier_at, result.steps), stroke, 0.5)
    if "optimum" in display.layers and optimum is not None and optimum.exists:
        dashed = partial(pen, mixed(theme.card, theme.ink, 0.7), 1.3 * theme.scale, 6 * theme.scale)
        yield line(optimum, lambda: optimum.classifier, dashed, 1.0)


def _trail_steps(result: StepResult) -> list[int]:
    """Earlier steps, ever further apart. They stay the same as the run goes on, so their lines can be kept."""
    run = result.run
    # After an edit the trail starts again, so that it shows how the boundary answered.
    edited = next((span.start for span in reversed(run.spans) if span.marked and span.start < result.steps), 0)
    return run.ladder(result.steps, 2, edited)[:-1]
