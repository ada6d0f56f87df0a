"""The surface h over a square, cut into level bands. A place is across and up from −1 to 1, and h."""

from itertools import accumulate, pairwise

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.models import sigmoid

_NODES = 41
_STEEPEST = 1e6
PLACES = np.dstack(np.meshgrid(np.linspace(-1, 1, _NODES), np.linspace(-1, 1, _NODES)))


class Relief:
    """Level lines are found in z rather than h, which keeps them smooth however steep the surface is."""

    def __init__(self, z: Floats) -> None:
        from contourpy import contour_generator

        self.z = (z * min(1.0, _STEEPEST / max(float(np.abs(z).max()), 1.0))).reshape(_NODES, _NODES)
        self._contours = contour_generator(z=self.z, line_type="Separate", fill_type="ChunkCombinedOffset")

    def bands(self, levels: list[float]) -> list[Floats]:
        """The places round each part between two levels of z, as one outline to be filled odd-even."""
        outlines = []
        for low, high in pairwise(levels):
            [nodes], [offsets] = self._contours.filled(low, high)[:2]
            outline = np.zeros((0, 2)) if nodes is None else np.asarray(nodes)
            if offsets is not None and len(ends := np.asarray(offsets, int)[1:]) > 1:
                # Going back to the start after each ring joins them with lines of no width.
                outline = np.insert(outline, ends, outline[0], axis=0)
            outlines.append(outline)
        places, starts = self.places(np.concatenate(outlines)), accumulate(map(len, outlines), initial=0)
        return [places[start:end] for start, end in pairwise(starts)]

    def level(self, z: float) -> list[Floats]:
        return [self.places(np.asarray(line)) for line in self._contours.lines(z)]

    def mesh(self) -> Floats:
        """(lines, places, 3): lines on the surface along each axis, the first and last of which are its edges."""
        places = np.dstack([PLACES, sigmoid(self.z)])
        return np.concatenate([places[::5], places.transpose(1, 0, 2)[::5]])

    def places(self, nodes: Floats) -> Floats:
        """From (n, 2) positions on the grid, which may lie between its nodes."""
        corner = np.minimum(nodes.astype(int), _NODES - 2)
        (i, j), (a, b), z = corner.T, (nodes - corner).T, self.z
        between = (z[j, i] * (1 - a) + z[j, i + 1] * a) * (1 - b) + (z[j + 1, i] * (1 - a) + z[j + 1, i + 1] * a) * b
        return np.column_stack([nodes * (2 / (_NODES - 1)) - 1, sigmoid(between)])
