"""Array types, and the means to keep a pass over the points inside the cache."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import copy_context
from math import prod
from threading import local
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from logreg_gui.core.interrupt import checkpoint

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Item = TypeVar("Item")
Returned = TypeVar("Returned")

BLOCK = 8192

_scratch = local()


def scratch(name: str, shape: tuple[int, ...]) -> Floats:
    """An array that this thread may overwrite, until it next asks for one of that name.

    A pass that made new arrays for each block would spend much of its time having their pages mapped.
    """
    held: dict[str, Any] = vars(_scratch)
    array: Floats | None = held.get(name)
    if array is None or array.shape != shape:
        size = prod(shape)
        store: Any = None if array is None else array.base
        array = held[name] = (np.empty(size) if store is None or store.size < size else store)[:size].reshape(shape)
    return array


def in_halves(work: Callable[[Sequence[Item]], Returned], items: Sequence[Item]) -> tuple[Returned, Returned]:
    """Each half on a thread of its own, as numpy lets go of Python's lock. Fixed halves keep the rounding fixed."""
    from concurrent.futures import ThreadPoolExecutor

    middle = len(items) // 2
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(copy_context().run, work, items[middle:])
        return work(items[:middle]), second.result()


def sum_of_squares(X: Floats) -> float:
    """In pieces, since BLAS shares a long dot product between threads, which crawl on a busy machine."""
    values = X.ravel("K")
    if len(values) <= BLOCK:
        return float(np.vdot(values, values))
    rest = len(values) % BLOCK
    pieces = values[rest:].reshape(-1, BLOCK)
    with np.errstate(all="ignore"):
        return float(np.vecdot(pieces, pieces).sum() + np.vdot(values[:rest], values[:rest]))


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """The values that occur, in order. Without the counts, `np.unique` first imports numpy.ma, which is slow."""
    return np.unique(values, return_counts=True)[0]


def rows_of(X: Floats, chosen: Ints) -> Floats:
    """X[chosen], but with each column still contiguous."""
    return X.T.take(chosen, axis=1).T


def blocks(count: int, size: int = BLOCK) -> Iterator[slice]:
    """Slices that cover `count` items. Work that was cancelled stops between two of them."""
    for start in range(0, count, size):
        if start:
            checkpoint()
        yield slice(start, min(start + size, count))
