"""Where a classifier's lines and regions lie in a frame: exactly at degree 1, and from a grid above it."""

from functools import lru_cache
from math import sqrt

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.model.basis import Basis, two
from logreg_gui.core.model.classifier import Classifier
from logreg_gui.ui.drawing.frame import Frame

_SIDES = np.array([[1.02, 1, 0], [1.02, -1, 0], [1.02, 0, 1], [1.02, 0, -1]])  # each is positive inside the frame


def frame_basis(frame: Frame, degree: int) -> Basis:
    """Coordinates that run from −1 to 1 across the frame and up it."""
    return Basis(two(degree), frame.centre, frame.half)


def frame_theta(classifier: Classifier, frame: Frame) -> Floats:
    theta = classifier.theta_in(frame_basis(frame, classifier.basis.degree))
    largest = np.abs(theta).max()
    return theta * (1e100 / largest) if largest > 1e100 else theta


def grid_scores(theta: Floats, degree: int, frame: Frame, cells: int) -> Floats:
    """θᵀx on about `cells` nodes that reach the frame's edges, as (rows of θ, down, across)."""
    across = max(8, 4 * round(sqrt(cells * frame.width / frame.height) / 4))
    down = max(8, cells // across)
    scores: Floats = theta @ _grid(degree, across, down)
    return scores.reshape(len(theta), down, across)


@lru_cache(6)
def _grid(degree: int, across: int, down: int) -> Floats:
    u, v = np.meshgrid(np.linspace(-1, 1, across), np.linspace(1, -1, down))
    return Basis(two(degree)).expand(np.column_stack([u.ravel(), v.ravel()]))


def cells_for(classifier: Classifier) -> int:
    """Fewer cells with more classes, so that a frame takes about the same time."""
    return min(16_000, max(6000, 80_000 // classifier.model.classes))


def top_two(values: Floats) -> tuple[Ints, Floats, Floats]:
    """Along the first axis: which is largest, its value, and the runner-up's."""
    winner, best, second = np.zeros(values.shape[1:], np.uint8), values[0].copy(), np.full(values.shape[1:], -np.inf)
    for index, row in enumerate(values[1:], 1):
        np.maximum(winner, (row > best).view(np.uint8) * np.uint8(index), out=winner)
        np.maximum(second, np.minimum(best, row), out=second)
        np.maximum(best, row, out=best)
    return winner, best, second


def borders(classifier: Classifier, frame: Frame, detail: float = 1.0) -> list[Floats]:
    """The lines, in pixels, along which the predicted class changes."""
    degree, cells = classifier.basis.degree, int(detail * cells_for(classifier))
    theta = classifier.model.class_scores(frame_theta(classifier, frame))
    if len(theta) == 2:
        return level_lines(theta[1] - theta[0], degree, frame, cells=cells)
    if degree == 1:
        first, second = np.triu_indices(len(theta), 1)
        return _straight(theta[first] - theta[second], frame, theta[first, None] - theta)
    scores = grid_scores(theta, degree, frame, cells)
    winner, best, runner_up = top_two(scores)
    present = np.flatnonzero(np.bincount(winner.ravel()))
    leads = (scores[index] - np.where(winner == index, runner_up, best) for index in present[:-1])
    return [line for lead in leads for line in contours(lead, 0, frame)]


def level_lines(row: Floats, degree: int, frame: Frame, level: float = 0, cells: int = 16_000) -> list[Floats]:
    """Where one row of a `frame_theta` gives the score `level`."""
    if degree == 1:
        return _straight((row - np.array([level, 0, 0]))[None], frame, np.zeros((1, 0, 3)))
    return contours(grid_scores(row[None], degree, frame, cells)[0], level, frame) if row[1:].any() else []


def contours(field: Floats, level: float, frame: Frame) -> list[Floats]:
    """Level lines, in pixels, of values on a grid that fills the frame from its top left."""
    from contourpy import contour_generator

    lines = contour_generator(z=field, line_type="Separate").lines(level)
    return [_to_pixels(np.asarray(line), field, frame) for line in lines]


def areas_above(field: Floats, level: float, frame: Frame) -> list[Floats]:
    """The outlines, holes included, of where a grid's values are above `level`."""
    from contourpy import contour_generator

    [points], [offsets] = contour_generator(z=field, fill_type="ChunkCombinedOffset").filled(level, np.inf)[:2]
    return [] if points is None else np.split(_to_pixels(np.asarray(points), field, frame), np.asarray(offsets)[1:-1])


def _to_pixels(nodes: Floats, field: Floats, frame: Frame) -> Floats:
    cell = np.array([frame.width / (field.shape[1] - 1), frame.height / (field.shape[0] - 1)])
    pixels: Floats = nodes * cell + np.array([frame.left, frame.top])
    return pixels


@np.errstate(all="ignore")
def _straight(lines: Floats, frame: Frame, conditions: Floats) -> list[Floats]:
    """The piece of each line a + bu + cv = 0 that is in the frame and where none of its conditions is negative."""
    lines = lines / np.hypot(lines[:, 1], lines[:, 2])[:, None]
    nearest = -lines[:, :1] * lines[:, 1:]
    along = lines[:, :0:-1] * np.array([-1, 1])
    conditions = np.concatenate([conditions, np.broadcast_to(_SIDES, (len(lines), 4, 3))], axis=1)
    value = conditions[:, :, 0] + np.einsum("ncj,nj->nc", conditions[:, :, 1:], nearest)
    slope = np.einsum("ncj,nj->nc", conditions[:, :, 1:], along)
    rounding = 1e-10 * np.abs(conditions).max(axis=2)
    crossing = -value / slope
    start = np.where(slope > rounding, crossing, -np.inf).max(axis=1)
    end = np.where(slope < -rounding, crossing, np.inf).min(axis=1)
    shut_out = ((np.abs(slope) <= rounding) & (value < -rounding)).any(axis=1)
    shown = (start < end) & np.isfinite(end - start) & ~shut_out
    ends = nearest[:, None] + np.column_stack([start, end])[:, :, None] * along[:, None]
    return list(frame.from_unit(ends[shown]))
