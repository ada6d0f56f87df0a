"""Keeps the live plane's scene up to date."""

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from logreg_gui.ui.plane.scene import Scene
from logreg_gui.ui.runtime.store import Store


class Stage:
    def __init__(self, store: Store, canvas: QWidget) -> None:
        self.store, self._canvas = store, canvas

    @property
    def scene(self) -> Scene:
        return Scene.of(self.store.snapshot, QRectF(self._canvas.rect()), self.store.theme)
