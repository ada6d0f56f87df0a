"""Decides whether a column's decimal mark is the point or the comma, since 1,234 can be either."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from logreg_gui.core.interrupt import checkpoint
from logreg_gui.files.tables.cells import JOINER, Chunk, number, unit_of, with_leading_minus, without_unit

_MOST_CELLS = 1000
_ENOUGH_VOTES = 25


class Decimal(NamedTuple):
    mark: str
    doubtful: str | None = None  # a cell that can be read both ways, when nothing says which is meant


def decimal_marks(columns: Sequence[Sequence[Chunk]], separator: str | None) -> list[Decimal]:
    """For each column of chunks: its own cells decide, then the other columns, then the separator.

    `separator` is None for a workbook.
    """
    evidence = [_weigh(chunks) for chunks in columns]
    marks = {found.mark for found in evidence if found.mark}
    shared = marks.pop() if len(marks) == 1 else None

    def decide(found: Decimal) -> Decimal:
        if found.mark or found.doubtful is None:
            return Decimal(found.mark or shared or ".")
        if shared or separator == ",":
            return Decimal(shared or ".")
        usual = "," if separator == ";" else "."
        return Decimal(usual, None if usual in found.doubtful else found.doubtful)

    return [decide(found) for found in evidence]


def _weigh(chunks: Sequence[Chunk]) -> Decimal:
    """What one column's own cells say. The mark is empty if they do not tell."""
    if any(
        not isinstance(chunk, str) and any((np.floor(part) < part).any() for part in (chunk[:100], chunk))
        for chunk in chunks
    ):
        return Decimal(".", None)
    votes: Counter[str] = Counter()
    doubtful = None
    for cell in islice(_cells_with_a_mark(chunks), _MOST_CELLS):
        bare = with_leading_minus(without_unit(cell, unit_of([cell])))
        with_point, with_comma = number(bare, "."), number(bare, ",")
        if with_point is not None and with_comma is not None:
            doubtful = doubtful or cell
        elif with_point is not None or with_comma is not None:
            votes["." if with_comma is None else ","] += 1
            if votes.total() >= _ENOUGH_VOTES:
                break
    return Decimal(max(".,", key=votes.__getitem__) if votes else "", doubtful)


def _cells_with_a_mark(chunks: Sequence[Chunk]) -> Iterator[str]:
    for chunk in chunks:
        if isinstance(chunk, str) and ("." in chunk or "," in chunk):
            checkpoint()
            yield from (cell for cell in chunk.split(JOINER) if "." in cell or "," in cell)
