"""The plane's layers as the items of a ViewBox."""

from collections.abc import Callable, Iterable

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from logreg_gui.ui.plane.picture import Layer, paint_layer
from logreg_gui.ui.plane.scene import Scene
from logreg_gui.ui.runtime.guard import guarded


@guarded
class _LayerItem(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, layer: Layer, current: Callable[[], Scene]) -> None:
        super().__init__()
        self._layer, self._current = layer, current

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e5, 1e5)  # any picture; each layer is clipped to its frame

    def paint(self, painter: QPainter, *_details: object) -> None:
        paint_layer(self._layer, painter, self._current())


def plane_box(layers: Iterable[Layer], current: Callable[[], Scene]) -> pg.ViewBox:
    """Its coordinates are pixels, and the scene's frame does the zooming: a QTransform cannot hold a deep zoom."""
    box = pg.ViewBox(enableMouse=False, enableMenu=False, invertY=True)
    box.setFlag(box.GraphicsItemFlag.ItemClipsChildrenToShape, False)
    for layer in layers:
        box.addItem(_LayerItem(layer, current), ignoreBounds=True)
    box.sigResized.connect(lambda: box.setRange(box.rect(), padding=0))
    return box
