"""Array types, and the block size that keeps a pass over the points inside the cache."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logreg_gui.core.interrupt import checkpoint

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

BLOCK = 8192


def keep_scratch_memory() -> None:
    """Stop glibc from returning a block's temporaries to the system, and faulting them in again for the next.

    Its threshold for that rises to the largest array freed so far. Nothing is written to this one, so it costs nothing.
    """
    np.empty(1 << 19)


def rows_of(X: Floats, chosen: Ints) -> Floats:
    """X[chosen], but with each column still contiguous."""
    return X.T.take(chosen, axis=1).T


def blocks(count: int, size: int = BLOCK) -> Iterator[slice]:
    """Slices that cover `count` items. Work that was cancelled stops between two of them."""
    for start in range(0, count, size):
        if start:
            checkpoint()
        yield slice(start, min(start + size, count))
