"""The steps of one segment, in arrays that grow. One thread may append while others read."""

from dataclasses import dataclass
from math import nan

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.solvers import State


@dataclass(frozen=True, eq=False)
class Record:
    """Row i of each array is step `first + i`. A cost is NaN until someone needs it."""

    first: int
    thetas: Floats  # (steps, rows, terms), in the solver's basis
    costs: Floats
    parts: Floats | None  # (steps, rows): each Jₖ of one-vs-rest
    memories: Floats | None  # (steps, slots, rows, terms)

    @classmethod
    def empty(cls, room: int, shape: tuple[int, int], has_parts: bool, slots: int, first: int = 0) -> "Record":
        parts = np.empty((room, shape[0])) if has_parts else None
        memories = np.empty((room, slots, *shape)) if slots else None
        return cls(first, np.empty((room, *shape)), np.empty(room), parts, memories)

    @property
    def arrays(self) -> list[Floats]:
        return [array for array in (self.thetas, self.costs, self.parts, self.memories) if array is not None]

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.arrays)

    def write(self, index: int, state: State) -> None:
        row, value = index - self.first, state.value
        self.thetas[row] = state.theta
        self.costs[row] = nan if value is None else value.cost
        if self.parts is not None:
            self.parts[row] = nan if value is None else value.parts
        if self.memories is not None:
            self.memories[row] = state.memory

    def with_room(self, limit: float) -> "Record":
        """A copy of a full record with room to go on: twice as long, or past `limit` bytes its newer half."""
        length = len(self.costs)
        dropped = length // 2 if 2 * self.nbytes > limit else 0
        slots = 0 if self.memories is None else self.memories.shape[1]
        _, rows, terms = self.thetas.shape
        room = length if dropped else 2 * length
        roomy = Record.empty(room, (rows, terms), self.parts is not None, slots, self.first + dropped)
        for old, new in zip(self.arrays, roomy.arrays, strict=True):
            new[: length - dropped] = old[dropped:]
        return roomy
