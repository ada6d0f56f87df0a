"""The plane as a picture: every layer, for the screen and for exports alike."""

from math import log

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.classifier import Classifier
from logreg_gui.core.models import Model
from logreg_gui.core.result import Result
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.markers import Look, draw_markers, ring_look, selection_look
from logreg_gui.ui.drawing.paint import CachedLayer, clipped, draw_arrows, draw_lines, draw_text, faded, mixed, pen
from logreg_gui.ui.plane import geometry
from logreg_gui.ui.plane.grid import draw_grid
from logreg_gui.ui.plane.points_layer import PointsLayer
from logreg_gui.ui.plane.shading import draw_claims, draw_shading
from logreg_gui.ui.theme import Theme

_MOST_ARROWS = 400


def trail_steps(first: int, step: int, most: int) -> list[int]:
    """Earlier steps, ever further apart. They stay the same as the run goes on, so their lines can be kept."""
    steps, offset = [], 0
    while first + offset < step:
        steps.append(first + offset)
        offset += max(1, round(0.4 * offset))
    return steps[-most:]


def alone(classifier: Classifier, row: int) -> Classifier:
    """One row of one-vs-rest, as the binary classifier that it is."""
    return Classifier(Model("binary", 2), classifier.basis, classifier.theta[row : row + 1])


class PlanePicture:
    """Keeps each layer until it changes: a step leaves the points alone, and a click the shading."""

    def __init__(self) -> None:
        self.backdrop, self.rings, self.selection = CachedLayer(opaque=True), CachedLayer(), CachedLayer()
        self.points = PointsLayer()
        self._lines: dict[object, list[Floats]] = {}
        self._used: dict[object, list[Floats]] = {}

    def paint(self, painter: QPainter, rect: QRectF, snapshot: Snapshot, theme: Theme) -> Frame:
        frame = Frame.showing(rect, snapshot.display.limits)
        self._lines, self._used = self._used, {}
        with clipped(painter, rect):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _Layers(self, painter, frame, snapshot, theme).paint()
        return frame

    def remembered(self, key: object, classifier: Classifier, frame: Frame, detail: float) -> list[Floats]:
        key = (key, frame)
        self._used[key] = self._lines[key] if key in self._lines else geometry.borders(classifier, frame, detail)
        return self._used[key]


class _Layers:
    """One painting of the plane, from the back to the front."""

    def __init__(self, picture: PlanePicture, painter: QPainter, frame: Frame, snapshot: Snapshot, theme: Theme):
        self.picture, self.painter, self.frame, self.snapshot, self.theme = picture, painter, frame, snapshot, theme
        self.layers, self.points, self.solo = snapshot.display.layers, snapshot.points, snapshot.display.solo
        self.active = snapshot.problem.active if snapshot.problem else ()
        self.colours = tuple(theme.class_colour(self.points.styles[index]) for index in self.active)

    def paint(self) -> None:
        result, frame = self.snapshot.result, self.frame
        key = (self.snapshot.classifier, frame, self.theme, self.layers, self.solo, self.colours, self.points.axes)
        self.picture.backdrop.draw(self.painter, frame.rect, key, self._backdrop)
        if result is not None:
            self._lines(result)
        self.picture.points.draw(self.painter, frame, self.points, self.theme, self.solo)
        if result is not None:
            self._marks(result)
        if result is not None and self._is_crowded:
            self._boundary(result, halo=True)
        if len(self.snapshot.selection):
            self._selection()

    def _backdrop(self, painter: QPainter) -> None:
        classifier = self.snapshot.classifier
        if classifier is not None and "shading" in self.layers:
            colours = self.colours if self.solo is None else (self.theme.faint, self.colours[self._solo_row])
            draw_shading(painter, self.frame, self._shown(classifier), colours, self.theme)
        else:
            painter.fillRect(self.frame.rect, QColor(self.theme.card))
        draw_grid(painter, self.frame, self.theme, self.points.axes)
        if classifier is None:
            return
        if "classifiers" in self.layers and classifier.model.name == "ovr" and self.solo is None:
            self._classifiers(painter, classifier)
        if "contours" in self.layers:
            self._contours(painter, self._shown(classifier))

    @property
    def _solo_row(self) -> int:
        return self.active.index(self.solo)

    def _shown(self, classifier: Classifier) -> Classifier:
        return classifier if self.solo is None else alone(classifier, self._solo_row)

    def _borders(self, key: object, classifier: Classifier, detail: float = 1.0) -> list[Floats]:
        deciding = self._shown(self.snapshot.deciding(classifier))
        return self.picture.remembered((key, self.solo, self.snapshot.cutoff), deciding, self.frame, detail)

    def _lines(self, result: Result) -> None:
        painter, theme, scale, optimum = self.painter, self.theme, self.theme.scale, self.snapshot.optimum
        if "trail" in self.layers:
            self._trail(result)
        if "pins" in self.layers and self.solo is None:
            for pin in self.snapshot.document.pins:
                classifier = pin.classifier_at(result.steps)
                lines = self.picture.remembered((pin, classifier), classifier, self.frame, 0.5)
                draw_lines(painter, lines, pen(theme.pin_colour(pin.colour), (2.4 if pin.verdict else 1.5) * scale))
        if "optimum" in self.layers and optimum is not None and optimum.exists:
            stroke = pen(mixed(theme.card, theme.ink, 0.7), 1.3 * scale, dash=6 * scale)
            draw_lines(painter, self._borders(optimum, optimum.classifier), stroke)
        if not self._is_crowded:
            self._boundary(result, halo=False)

    @property
    def _is_crowded(self) -> bool:
        """Whether the points would bury the boundary, so that it has to go on top."""
        return len(self.points) > 1000

    def _boundary(self, result: Result, *, halo: bool) -> None:
        if "boundary" in self.layers:
            lines, theme = self._borders(result.classifier, result.classifier), self.theme
            width = (2.4 if len(self.active) == 2 else 2) * theme.scale
            if halo and result.problem.degree == 1:
                draw_lines(self.painter, lines, pen(theme.card, width + 2 * theme.scale))
            draw_lines(self.painter, lines, pen(theme.ink, width))

    def _classifiers(self, painter: QPainter, classifier: Classifier) -> None:
        draw_claims(painter, self.frame, classifier, self.theme)
        for row, colour in zip(geometry.frame_theta(classifier, self.frame), self.colours, strict=True):
            lines = geometry.level_lines(row, classifier.basis.degree, self.frame, 0, geometry.cells_for(classifier))
            draw_lines(painter, lines, pen(colour, 1.6 * self.theme.scale))

    def _contours(self, painter: QPainter, classifier: Classifier) -> None:
        """Lines of equal h, or with many classes of the likeliest one's probability."""
        frame, degree, theta = self.frame, classifier.basis.degree, geometry.frame_theta(classifier, self.frame)
        if classifier.model.name == "binary":
            levels = {
                h: geometry.level_lines(theta[0], degree, frame, log(h / (1 - h))) for h in (0.1, 0.25, 0.75, 0.9)
            }
        else:
            scores = geometry.grid_scores(theta, degree, frame, geometry.cells_for(classifier))
            likeliest = classifier.model.probabilities(scores).max(axis=0)
            levels = {h: geometry.contours(likeliest, h, frame) for h in (0.6, 0.9)}
        for place, (level, lines) in enumerate(levels.items()):
            draw_lines(painter, lines, pen(faded(self.theme.ink, 0.4), self.theme.scale))
            for line in sorted(lines, key=len)[-len(self.active) :]:
                at = (0.14 + 0.06 * place) * (len(line) - 1)
                x, y = (float(np.interp(at, np.arange(len(line)), column)) for column in line.T)
                if frame.rect.adjusted(30, 14, -36, -26).contains(x, y):
                    draw_text(painter, x + 4, y - 5, f"{level:g}", self.theme.font(11), self.theme.muted)

    def _trail(self, result: Result) -> None:
        rows = 1 if self.solo is not None else result.problem.shape[0]
        most = 14 if rows == 1 else max(2, 18 // rows)
        run = result.run
        # After an edit the trail starts again, so that it shows how the boundary answered.
        start = next((span.start for span in reversed(run.spans) if span.marked and span.start < result.steps), 0)
        steps = trail_steps(max(start, run.first_step), result.steps, most)
        for age, step in enumerate(reversed(steps)):
            lines = self._borders(run.locate(step), run.classifier(step), detail=0.3)
            draw_lines(self.painter, lines, pen(faded(self.theme.ink, 0.2 - 0.15 * age / most), self.theme.scale))

    def _ring(self, painter: QPainter, X: Floats, look: Look, crowd: int | None = None) -> None:
        crowd = self.picture.points.crowd if crowd is None else crowd
        draw_markers(painter, self.frame, X[:, 0], X[:, 1], None, [look], crowd)

    def _marks(self, result: Result) -> None:
        snapshot, theme, measured = self.snapshot, self.theme, self.snapshot.measured
        if measured is None:
            return
        if "rings" in self.layers:
            key = (measured, snapshot.cutoff, self.frame, theme)
            self.picture.rings.draw(self.painter, self.frame.rect, key, self._rings)
        if "batch" in self.layers and measured.index and (batch := _last_batch(measured)) is not None:
            self._ring(self.painter, _rows(measured.problem.X, batch), ring_look(theme, theme.ink, 17, 2))
        if "pull" in self.layers:
            self._pulls(result)

    def _rings(self, painter: QPainter) -> None:
        if (wrong := self.snapshot.wrong) is not None:
            self._ring(painter, _rows(self.points.X, np.flatnonzero(wrong)), ring_look(self.theme, self.theme.bad))

    def _pulls(self, result: Result) -> None:
        """Each point's share of −∇J, as an arrow in the direction in which it pulls (θ₁, θ₂)."""
        problem, model = result.problem, result.problem.model
        every = problem.count // _MOST_ARROWS + 1
        X, y = problem.X[::every], problem.y[::every]
        errors = model.hypotheses(result.classifier.scores(X)) - model.targets(y)
        row = self._solo_row if self.solo is not None else 0 if model.rows == 1 else np.minimum(y, model.rows - 1)
        terms = problem.basis.expand(X)[1:3]
        pulls = -errors[row, np.arange(len(y))] * terms / max(float(np.hypot(*terms).max()), 1e-300)
        starts = self.frame.pixels(*X.T)
        shafts = pulls.T * np.array([110, -110]) * self.theme.scale
        shown = np.hypot(*shafts.T) > 4
        stroke = pen(self.theme.accent_ink, 1.4 * self.theme.scale)
        draw_arrows(self.painter, starts[shown], (starts + shafts)[shown], stroke, 6 * self.theme.scale)

    def _selection(self) -> None:
        chosen, look = self.snapshot.selection, selection_look(self.theme)

        def paint(painter: QPainter) -> None:
            # A few selected points among many keep their large rings, so that they can be found.
            self._ring(painter, _rows(self.points.X, chosen), look, crowd=0)

        key = (self.points, self.frame, self.theme, len(chosen), hash(chosen.tobytes()))
        self.picture.selection.draw(self.painter, self.frame.rect, key, paint)


def _rows(X: Floats, chosen: Ints) -> Floats:
    return X.T.take(chosen, axis=1).T


def _last_batch(result: Result) -> Ints | None:
    """The points that the step to this result was taken on."""
    return result.segment.solver.batch(result.segment.age + result.index - 1)
