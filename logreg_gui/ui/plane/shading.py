"""The areas of the plane: probability shading, and the hatching of one-vs-rest's disputes."""

from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.core.model.models import softplus
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.paint import as_image, device_scale, draw_segments, faded, is_raster, pen, polygon
from logreg_gui.ui.plane.geometry import areas_above, cells_for, frame_theta, grid_scores, top_two
from logreg_gui.ui.theme import Theme

UNCLAIMED, DISPUTED = Qt.BrushStyle.BDiagPattern, Qt.BrushStyle.DiagCrossPattern
_HATCH_GAP = 8  # as in the two patterns


def draw_shading(
    painter: QPainter, frame: Frame, classifier: Classifier, colours: tuple[str, ...], theme: Theme
) -> None:
    """The likeliest class's colour, as strong as its lead in probability: blank where it is a toss-up."""
    scores = grid_scores(frame_theta(classifier, frame), classifier.basis.degree, frame, cells_for(classifier))
    if classifier.model.name == "binary":
        winner, log_ratio = (scores[0] >= 0).view(np.uint8), np.abs(scores[0])
    else:
        winner, best, second = top_two(classifier.model.class_scores(scores))
        log_ratio = softplus(-second) - softplus(-best) if classifier.model.name == "ovr" else best - second
    lead = np.tanh(np.abs(log_ratio) / 2)  # (P₁ − P₂) / (P₁ + P₂) for the two likeliest classes
    pixels = _ramps(colours, theme.card, theme.dark).take(winner.astype(np.intp) * 256 + (lead * 255).astype(np.intp))
    image = as_image(pixels, opaque=True)
    if not is_raster(painter):
        image = _enlarged(image)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    # The outer nodes lie on the frame's edges, so half of each outer pixel is left out.
    nodes = QRectF(0.5, 0.5, image.width() - 1, image.height() - 1) if is_raster(painter) else QRectF(image.rect())
    painter.drawImage(frame.rect, image, nodes)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


def _enlarged(image: QImage) -> QImage:
    """Smoothed beforehand, as a PDF viewer would show each node as a block. It ends at the outer nodes."""
    large = image.scaled(image.size() * 6, mode=Qt.TransformationMode.SmoothTransformation)
    return large.copy(large.rect().adjusted(3, 3, -3, -3))


@lru_cache(16)
def _ramps(colours: tuple[str, ...], paper: str, dark: bool) -> np.ndarray[Any, np.dtype[np.uint32]]:
    """256 tints of each colour, one after another."""
    inks = np.array([QColor(colour).getRgb() for colour in (paper, *colours)], dtype=float)[:, :3]
    strength = (0.21 if dark else 0.3) * np.linspace(0, 1, 256) ** 0.85
    tints = np.round(inks[0] + (inks[1:, None] - inks[0]) * strength[:, None]).astype(np.uint32)
    packed: np.ndarray[Any, np.dtype[np.uint32]] = (tints << np.array([16, 8, 0], np.uint32)).sum(2, np.uint32)
    return (packed | np.uint32(0xFF000000)).ravel()


def draw_claims(painter: QPainter, frame: Frame, classifier: Classifier, theme: Theme) -> None:
    """Hatch where no one-vs-rest classifier says yes, and cross-hatch where several do."""
    scores = grid_scores(frame_theta(classifier, frame), classifier.basis.degree, frame, cells_for(classifier))
    _, best, second = top_two(scores)
    for field, pattern in ((-best, UNCLAIMED), (second, DISPUTED)):
        draw_hatched(painter, areas_above(field, 0, frame), theme, pattern)


def draw_hatched(painter: QPainter, outlines: list[Floats], theme: Theme, pattern: Qt.BrushStyle) -> None:
    """A brush's pattern is made of pixels, so on a finer device, and in a vector file, lines are ruled instead."""
    ink = faded(theme.ink, 0.16)
    if device_scale(painter) != 1:
        for slope in ((-1, 1) if pattern == DISPUTED else (-1,)) * bool(outlines):
            draw_segments(painter, _rules(outlines, slope), pen(ink, 0.75))
        return
    area = QPainterPath()
    for outline in outlines:
        area.addPolygon(polygon(outline))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillPath(area, QBrush(ink, pattern))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _rules(outlines: list[Floats], slope: int) -> Floats:
    """The pieces of diagonal lines that lie inside closed outlines. Qt's SVG never ends a clip within a clip."""
    starts, ends = (np.concatenate([outline[part] for outline in outlines]) for part in (np.s_[:-1], np.s_[1:]))
    first, last = (corners @ np.array([1, -slope]) / _HATCH_GAP for corners in (starts, ends))
    rules = np.arange(np.floor(first.min()), first.max() + 1)
    rule, edge = np.nonzero((first < rules[:, None]) != (last < rules[:, None]))
    shares = (rules[rule] - first[edge]) / (last[edge] - first[edge])
    crossings: Floats = starts[edge] + shares[:, None] * (ends[edge] - starts[edge])
    return crossings[np.lexsort((crossings[:, 1], rule))].reshape(-1, 4)
