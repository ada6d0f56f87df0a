"""The steps of one segment, in arrays that grow. One thread may append while others read."""

from dataclasses import dataclass, replace
from math import nan

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.run.thinning import thinned
from logreg_gui.core.solvers import State

FEWEST_ROWS = 8


@dataclass(frozen=True, eq=False)
class Record:
    """`costs` has an entry for every step, which is NaN until someone needs it.

    The other arrays have a row for each of `indices`: at first every step, and in a long run a choice of the old ones.
    All of them end in room for the steps to come.
    """

    costs: Floats
    indices: Ints
    thetas: Floats  # (indices, rows, terms), in the solver's basis
    effort: Floats  # (indices, 2): the passes over the points and the seconds that it took to get there
    parts: Floats | None = None  # (indices, rows): each Jₖ of one-vs-rest
    memories: Floats | None = None  # (indices, slots, rows, terms)

    @classmethod
    def of(cls, thetas: Floats, has_parts: bool = False, slots: int = 0) -> "Record":
        """A row for each θ, of which nothing else is known."""
        count, rows, terms = thetas.shape
        parts = np.full((count, rows), nan) if has_parts else None
        memories = np.zeros((count, slots, rows, terms)) if slots else None
        return cls(np.full(count, nan), np.arange(count), thetas, np.zeros((count, 2)), parts, memories)

    @property
    def columns(self) -> dict[str, Floats]:
        """The arrays that have a row for each of `indices`."""
        names = ("thetas", "effort", "parts", "memories")
        return {name: array for name in names if (array := getattr(self, name)) is not None}

    @property
    def row_bytes(self) -> int:
        return self.indices.itemsize + sum(array[0].nbytes for array in self.columns.values())

    @property
    def nbytes(self) -> int:
        return self.costs.nbytes + len(self.indices) * self.row_bytes

    def rows_to(self, index: int) -> int:
        """How many rows there are up to this step."""
        return int(self.indices.searchsorted(index, "right"))

    def row(self, index: int) -> int | None:
        """The row that holds a step, or None if the step was thinned out."""
        row = self.rows_to(index) - 1
        return row if self.indices.item(row) == index else None

    def write(self, index: int, state: State, passes: float, seconds: float) -> None:
        """Fill in the newest step. The room is never thinned, so its rows are counted from the end."""
        row, value = index - len(self.costs), state.value
        self.thetas[row] = state.theta
        self.costs[row] = nan if value is None else value.cost
        self.effort[row, 0] = passes
        self.effort[row, 1] = seconds
        if self.parts is not None:
            self.parts[row] = nan if value is None else value.parts
        if self.memories is not None:
            self.memories[row] = state.memory or 0

    def cut(self, last: int, byte_limit: float) -> "Record":
        """A copy up to the step `last`, thinned so that its rows fit the limit. It has no room."""
        indices = self.indices[: self.rows_to(last)]
        most = max(int(min(byte_limit / self.row_bytes, len(indices))), FEWEST_ROWS)
        rows = thinned(indices, most, newest=most // 4, pairs=True)
        columns = {name: array[rows] for name, array in self.columns.items()}
        return replace(self, costs=self.costs[: indices[-1] + 1].copy(), indices=indices[rows], **columns)

    def with_room(self, byte_limit: float) -> "Record":
        """A copy of a full record with room for as many rows again, thinned first if they would pass the limit."""
        is_large = 2 * len(self.indices) * self.row_bytes > byte_limit
        kept = self.cut(len(self.costs) - 1, byte_limit / 2) if is_large else self
        room = max(len(kept.indices), FEWEST_ROWS)
        indices = np.concatenate([kept.indices, len(self.costs) + np.arange(room)])
        columns = {name: _extended(array, room) for name, array in kept.columns.items()}
        return replace(self, costs=_extended(kept.costs, room), indices=indices, **columns)

    def ending_with(self, index: int, state: State, effort: Floats) -> "Record":
        """A full record with one more row, for a later step that it has no row for."""
        columns = {name: _extended(array, 1) for name, array in self.columns.items()}
        costs = np.concatenate([self.costs, np.full(index + 1 - len(self.costs), nan)])
        longer = replace(self, costs=costs, indices=np.append(self.indices, index), **columns)
        longer.write(index, state, *effort)
        return longer


def _extended(array: Floats, room: int) -> Floats:
    longer = np.empty((len(array) + room, *array.shape[1:]))
    longer[: len(array)] = array
    return longer
