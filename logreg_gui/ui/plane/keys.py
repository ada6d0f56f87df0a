"""The keys that stand inside the plane, in whichever corner is freest."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPolygonF

from logreg_gui.i18n import _
from logreg_gui.ui.drawing.paint import draw_box, draw_text, faded, text_width
from logreg_gui.ui.plane.scene import Scene
from logreg_gui.ui.plane.shading import DISPUTED, UNCLAIMED, draw_hatched, shows_claims


def draw_claims_key(painter: QPainter, scene: Scene) -> None:
    """What one-vs-rest's two hatchings mean."""
    if not shows_claims(scene):
        return
    theme, scale, font = scene.theme, scene.theme.scale, scene.theme.font(11)
    entries = {UNCLAIMED: _("no classifier claims it"), DISPUTED: _("several claim it")}
    box = _freest_corner(scene, max(text_width(text, font) for text in entries.values()) + 43 * scale, 42 * scale)
    draw_box(painter, box, faded(theme.card, 0.9), theme.rule)
    for place, (pattern, text) in enumerate(entries.items()):
        swatch = QRectF(box.left() + 7 * scale, box.top() + (6 + 17 * place) * scale, 22 * scale, 13 * scale)
        outline = np.array([corner.toTuple() for corner in QPolygonF(swatch).toList()])
        draw_hatched(painter, [outline], faded(theme.ink, 0.4), pattern)  # so small a patch needs a stronger ink
        draw_text(painter, swatch.right() + 6 * scale, swatch.center().y(), text, font, theme.muted)


def _freest_corner(scene: Scene, width: float, height: float) -> QRectF:
    """A box that hides the fewest points, clear of the axes' names and of the readout's corner."""
    frame, scale = scene.frame, scene.theme.scale
    left, right = frame.left + 40 * scale, frame.right - width - 10 * scale
    lefts = left, right, left
    tops = frame.bottom - height - 24 * scale, frame.bottom - height - 42 * scale, frame.top + 30 * scale
    offsets = scene.pixels(np.arange(0, len(scene.x), len(scene.x) // 2000 + 1))[:, None] - np.array([lefts, tops]).T
    freest = ((offsets > -5) & (offsets < np.array([width, height]) + 5)).all(axis=2).sum(axis=0).argmin()
    return QRectF(lefts[freest], tops[freest], width, height)
