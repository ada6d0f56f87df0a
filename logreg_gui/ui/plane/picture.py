"""The plane as a picture: every layer, for the screen and for exports alike."""

from functools import partial
from math import log

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from logreg_gui.core.arrays import Floats, Ints, rows_of
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.run.result import StepResult
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.markers import Look, draw_markers, ring_look, selection_look
from logreg_gui.ui.drawing.paint import CachedLayer, clipped, draw_arrows, draw_lines, draw_text, faded, pen
from logreg_gui.ui.plane import geometry
from logreg_gui.ui.plane.grid import draw_grid
from logreg_gui.ui.plane.other_lines import OtherLine, other_lines, shown
from logreg_gui.ui.plane.points_layer import PointsLayer
from logreg_gui.ui.plane.shading import draw_claims, draw_shading
from logreg_gui.ui.theme import Theme

_MOST_ARROWS = 400
_MOST_RINGED = 100_000  # of a larger selection, an even share marks the same area


class PlanePicture:
    """Keeps each layer until it changes: a step leaves the points alone, and a click the shading."""

    def __init__(self) -> None:
        self.backdrop, self.underlay = CachedLayer(opaque=True), CachedLayer()
        self.points, self.rings, self.selection = PointsLayer(), CachedLayer(), CachedLayer()
        self.other_lines: dict[object, list[Floats]] = {}
        self.boundary: tuple[object, list[Floats]] = None, []

    def paint(self, painter: QPainter, rect: QRectF, snapshot: Snapshot, theme: Theme) -> Frame:
        frame = Frame.showing(rect, snapshot.display.limits)
        with clipped(painter, rect):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _Layers(self, painter, frame, snapshot, theme).paint()
        return frame


class _Layers:
    """One painting of the plane, from the back to the front."""

    def __init__(self, picture: PlanePicture, painter: QPainter, frame: Frame, snapshot: Snapshot, theme: Theme):
        self.picture, self.painter, self.frame, self.snapshot, self.theme = picture, painter, frame, snapshot, theme
        self.layers, self.points, self.solo = snapshot.display.layers, snapshot.points, snapshot.display.solo
        self.active = snapshot.problem.active if snapshot.problem else ()
        self.colours = tuple(theme.class_colour(self.points.styles[index]) for index in self.active)

    def paint(self) -> None:
        painter, picture, result, frame = self.painter, self.picture, self.snapshot.result, self.frame
        key = (self.snapshot.classifier, frame, self.theme, self.layers, self.solo, self.colours)
        picture.backdrop.draw(painter, frame.rect, key, self._backdrop)
        others = list(other_lines(self.snapshot, self.theme))
        picture.underlay.draw(
            painter, frame.rect, (others, frame, self.theme, self.points.feature_names), partial(self._underlay, others)
        )
        is_crowded = len(self.points) > 1000  # so many points would bury the boundary
        if result is not None and not is_crowded:
            self._boundary(result, halo=False)
        picture.points.draw(painter, frame, self.points, self.theme, self.solo)
        if result is not None:
            self._marks(result)
        if result is not None and is_crowded:
            self._boundary(result, halo=result.problem.degree == 1)
        if len(self.snapshot.selection):
            self._selection()

    def _backdrop(self, painter: QPainter) -> None:
        classifier = self.snapshot.classifier
        # At a scale such as 125% the layer's last row and column of pixels reach past the frame.
        painter.fillRect(self.frame.rect.adjusted(0, 0, 1, 1), QColor(self.theme.card))
        if classifier is not None and "shading" in self.layers:
            colours = self.colours if self.solo is None else (self.theme.faint, self.colours[self.snapshot.chosen_code])
            draw_shading(painter, self.frame, shown(classifier, self.snapshot), colours, self.theme)
        if classifier is None:
            return
        if "classifiers" in self.layers and classifier.model.name == "ovr" and self.solo is None:
            self._classifiers(painter, classifier)
        if "contours" in self.layers:
            self._contours(painter, shown(classifier, self.snapshot))

    def _underlay(self, others: list[OtherLine], painter: QPainter) -> None:
        draw_grid(painter, self.frame, self.theme, self.points.feature_names)
        known, kept = self.picture.other_lines, dict[object, list[Floats]]()
        for other in others:
            key = other.key, self.frame
            kept[key] = known[key] if key in known else geometry.borders(other.classifier(), self.frame, other.detail)
            draw_lines(painter, kept[key], other.stroke())
        self.picture.other_lines = kept

    def _boundary(self, result: StepResult, *, halo: bool) -> None:
        if "boundary" not in self.layers:
            return
        snapshot, theme = self.snapshot, self.theme
        key = result.classifier, self.solo, snapshot.cutoff, self.frame
        if key != self.picture.boundary[0]:
            deciding = shown(snapshot.deciding(result.classifier), snapshot)
            self.picture.boundary = key, geometry.borders(deciding, self.frame)
        lines, width = self.picture.boundary[1], (2.4 if len(self.active) == 2 else 2) * theme.scale
        if halo:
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
        labelled: list[tuple[float, float]] = []
        for place, (level, lines) in enumerate(levels.items()):
            draw_lines(painter, lines, pen(faded(self.theme.ink, 0.4), self.theme.scale))
            for line in sorted(lines, key=len)[-len(self.active) :]:
                at = (0.14 + 0.06 * place) * (len(line) - 1)
                x, y = (float(np.interp(at, np.arange(len(line)), column)) for column in line.T)
                is_free = all(
                    abs(x - a) > 30 * self.theme.scale or abs(y - b) > 13 * self.theme.scale for a, b in labelled
                )
                if is_free and frame.rect.adjusted(30, 14, -36, -26).contains(x, y):
                    labelled.append((x, y))
                    draw_text(painter, x + 4, y - 5, f"{level:g}", self.theme.font(11), self.theme.muted)

    def _ring(self, painter: QPainter, X: Floats, look: Look, crowd: int | None = None) -> None:
        crowd = self.picture.points.crowd if crowd is None else crowd
        draw_markers(painter, self.frame, X[:, 0], X[:, 1], None, [look], crowd)

    def _marks(self, result: StepResult) -> None:
        snapshot, theme, measured = self.snapshot, self.theme, self.snapshot.measured
        if measured is None:
            return
        if "rings" in self.layers:
            key = (measured, snapshot.cutoff, self.frame, theme)
            self.picture.rings.draw(self.painter, self.frame.rect, key, self._rings)
        if "batch" in self.layers and measured.index and (batch := _last_batch(measured)) is not None:
            self._ring(self.painter, rows_of(measured.problem.X, batch), ring_look(theme, theme.ink, 17, 2))
        if "pull" in self.layers:
            self._pulls(result)

    def _rings(self, painter: QPainter) -> None:
        if (wrong := self.snapshot.wrong) is not None:
            self._ring(painter, rows_of(self.points.X, np.flatnonzero(wrong)), ring_look(self.theme, self.theme.bad))

    def _pulls(self, result: StepResult) -> None:
        """Each point's share of −∇J, as an arrow in the direction in which it pulls (θ₁, θ₂)."""
        problem, model = result.problem, result.problem.model
        every = problem.count // _MOST_ARROWS + 1
        X, y = problem.X[::every], problem.y[::every]
        errors = model.hypotheses(result.classifier.scores(X)) - model.targets(y)
        row = (
            self.snapshot.chosen_code
            if self.solo is not None
            else 0
            if model.rows == 1
            else np.minimum(y, model.rows - 1)
        )
        terms = problem.basis.expand(X)[1:3]
        pulls = -errors[row, np.arange(len(y))] * terms / max(float(np.hypot(*terms).max()), 1e-300)
        starts = self.frame.pixels(*X.T)
        shafts = pulls.T * np.array([110, -110]) * self.theme.scale
        long = np.hypot(*shafts.T) > 4
        stroke = pen(self.theme.accent_ink, 1.4 * self.theme.scale)
        draw_arrows(self.painter, starts[long], (starts + shafts)[long], stroke, 6 * self.theme.scale)

    def _selection(self) -> None:
        selection, look = self.snapshot.selection, selection_look(self.theme)
        chosen = selection[:: len(selection) // _MOST_RINGED + 1]

        def paint(painter: QPainter) -> None:
            # A few selected points among many keep their large rings, so that they can be found.
            self._ring(painter, rows_of(self.points.X, chosen), look, crowd=0)

        key = (self.points, self.frame, self.theme, len(chosen), hash(chosen.tobytes()))
        self.picture.selection.draw(self.painter, self.frame.rect, key, paint)


def _last_batch(result: StepResult) -> Ints | None:
    """The points that the step to this result was taken on."""
    return result.segment.solver.batch(result.segment.age + result.index - 1)
