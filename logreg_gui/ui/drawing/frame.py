"""Maps a range of values onto a rectangle of pixels."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from logreg_gui.core.arrays import Floats
from logreg_gui.state.limits import Limits, Pair

Values = TypeVar("Values", float, Floats)


@dataclass(frozen=True)
class Frame:
    """Offsets are taken from the centre before scaling, so that a deep zoom on timestamps stays exact."""

    left: float
    top: float
    width: float
    height: float
    centre: Pair
    half: Pair

    @classmethod
    def showing(cls, rect: QRectF, limits: Limits) -> "Frame":
        width, height = max(rect.width(), 1), max(rect.height(), 1)
        shown = limits.filling(width, height)
        return cls(rect.left(), rect.top(), width, height, shown.centre, shown.half)

    @classmethod
    def between(cls, rect: QRectF, across: Pair, up: Pair) -> "Frame":
        x, y = (low / 2 + high / 2 for low, high in (across, up))
        width, height = (high / 2 - low / 2 or 1.0 for low, high in (across, up))
        return cls.showing(rect, Limits((x, y), (width, height), equal=False))

    @property
    def rect(self) -> QRectF:
        return QRectF(self.left, self.top, self.width, self.height)

    @property
    def area(self) -> tuple[Pair, Pair]:
        return self.centre, self.half

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def part(self, area: QRectF) -> "Frame":
        """The same mapping, for a piece of the picture."""
        half = self.half[0] * area.width() / self.width, self.half[1] * area.height() / self.height
        return Frame(area.left(), area.top(), area.width(), area.height(), self.value_at(area.center()), half)

    def span(self, axis: int) -> Pair:
        return self.centre[axis] - self.half[axis], self.centre[axis] + self.half[axis]

    def px(self, x: Values) -> Values:
        return (x - self.centre[0]) * (self.width / 2 / self.half[0]) + (self.left + self.width / 2)

    def py(self, y: Values) -> Values:
        return (self.centre[1] - y) * (self.height / 2 / self.half[1]) + (self.top + self.height / 2)

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(min(max(self.px(x), -1e6), 1e6), min(max(self.py(y), -1e6), 1e6))

    @np.errstate(all="ignore")
    def pixels(self, x: Floats, y: Floats) -> Floats:
        """(n, 2), kept within what a painter can draw."""
        return np.column_stack([self.px(x), self.py(y)]).clip(-1e6, 1e6)

    def from_unit(self, unit: Floats) -> Floats:
        """Pixels for (…, 2) coordinates that run from −1 to 1 across the frame and up it."""
        size = np.array([self.width / 2, -self.height / 2])
        pixels: Floats = unit * size + np.array([self.left + self.width / 2, self.top + self.height / 2])
        return pixels

    def value_at(self, position: QPointF) -> Pair:
        across = 2 * (position.x() - self.left) / self.width - 1
        up = 1 - 2 * (position.y() - self.top) / self.height
        return self.centre[0] + across * self.half[0], self.centre[1] + up * self.half[1]
