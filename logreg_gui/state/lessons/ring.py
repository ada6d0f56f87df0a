"""The session of a lesson's page, which keeps hold of the point that the page speaks of."""

import numpy as np

from logreg_gui.core.arrays import Ints
from logreg_gui.state.display import Display
from logreg_gui.state.document import Document
from logreg_gui.state.edits import ids
from logreg_gui.state.session import NOTHING, Session


class PageSession(Session):
    """Selecting nothing, or adding a point, leaves the ring where it is. While it `is_fixed`, so does any click."""

    def __init__(self, document: Document, display: Display | None = None) -> None:
        self.is_fixed = False
        self._ring: tuple[object, int] | None = None  # the points' source, and the point's id
        self._selection = NOTHING
        super().__init__(document, display)

    @property
    def selection(self) -> Ints:
        return self._selection

    @selection.setter
    def selection(self, chosen: Ints) -> None:
        if len(chosen) == 1 and not (self.is_fixed and len(self._ringed())):
            self.ring(int(chosen[0]))
        else:
            self._selection = chosen if len(chosen) > 1 else self._ringed()

    def ring(self, index: int) -> None:
        self._ring = self.document.source, int(ids(self.document.points)[index])
        self._selection = np.array([index])

    def _ringed(self) -> Ints:
        if self._ring is None or self._ring[0] is not self.document.source:
            return NOTHING
        return np.flatnonzero(ids(self.document.points) == self._ring[1])[:1]

    def _show(self, document: Document) -> None:
        points = self.document.points
        super()._show(document)
        if document.points is not points and not len(self._selection):  # Undo may have brought the point back
            self._selection = self._ringed()
