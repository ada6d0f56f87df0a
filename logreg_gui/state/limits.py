"""The part of the plane that is in view."""

from dataclasses import dataclass

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import MAX_COORDINATE

Pair = tuple[float, float]


@dataclass(frozen=True)
class Limits:
    """`half` is half the width and half the height. With `equal`, a unit is as long on both axes."""

    centre: Pair = (0.0, 0.0)
    half: Pair = (4.0, 4.0)
    equal: bool = True

    @classmethod
    def around(cls, X: Floats) -> "Limits":
        """All the points in their first two features, with a margin. A single feature has y, from 0 to 1, above it."""
        if len(X) == 0:
            return cls()
        ends = [(float(column.min()), float(column.max())) for column in X.T[:2]]
        ends += [(0.0, 1.0)] * (2 - len(ends))
        centre = [(low + high) / 2 for low, high in ends]
        half = [0.62 * (high - low) for low, high in ends]
        # A column with a single value borrows its size from the other, or from its own magnitude.
        half = [size or max(half) or max(abs(middle) / 4, 2.0) for size, middle in zip(half, centre, strict=True)]
        is_equal = X.shape[1] > 1 and max(half) < 1.8 * min(half)
        return cls((centre[0], centre[1]), (half[0], half[1]), is_equal)._within_floats()

    def filling(self, width: float, height: float) -> "Limits":
        """What shows in a picture of this size: at least these limits."""
        if not self.equal:
            return self
        unit = max(self.half[0] / width, self.half[1] / height)
        return Limits(self.centre, (unit * width, unit * height))

    def panned(self, right: float, up: float) -> "Limits":
        return Limits((self.centre[0] + right, self.centre[1] + up), self.half, self.equal)._within_floats()

    def zoomed(self, factor: float, fixed: Pair) -> "Limits":
        """Wider by `factor`, with the point `fixed` staying where it is. It stops where floats would give out."""
        x, y = (at + (middle - at) * factor for middle, at in zip(self.centre, fixed, strict=True))
        zoomed = Limits((x, y), (self.half[0] * factor, self.half[1] * factor), self.equal)
        return zoomed if zoomed._within_floats() == zoomed else self

    def _within_floats(self) -> "Limits":
        x, y = (min(max(middle, -MAX_COORDINATE), MAX_COORDINATE) for middle in self.centre)
        width, height = (
            min(max(size, 1e-13 * abs(middle), 1e-150), 4 * MAX_COORDINATE)
            for size, middle in zip(self.half, (x, y), strict=True)
        )
        return Limits((x, y), (width, height), self.equal)
