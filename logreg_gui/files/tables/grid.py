"""Gathers the data rows into columns of text, compactly enough for millions of them."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.files.tables.cells import JOINER, Chunk
from logreg_gui.files.tables.layout import COMMENT_MARKS, Layout, find_layout, is_blank, is_comment
from logreg_gui.files.tables.limits import Unreadable, check_shape
from logreg_gui.files.tables.raw import RawTable
from logreg_gui.files.tables.separators import SPACES, Separator, TextRow
from logreg_gui.i18n import _

SAMPLE_ROWS = 120  # with digits in them: enough to tell the layout, and quick
SAMPLE_CELLS = 20_000
MOST_ROWS_ABOVE = 5000

_MOST_SUMMARY_ROWS = 8
_SUMMARY_WORDS = frozenset(
    {"total", "totals", "grand total", "sum", "mean", "average", "median", "sd", "std", "min", "max"}
    | {"summe", "gesamt", "合计", "总计"}
)
_SUSPECT_STARTS = frozenset({"", " ", "\t", "\xa0", *(mark[0] for mark in COMMENT_MARKS)})


class Grid:
    """Each column is a list of chunks, each with the cells of many rows."""

    def __init__(self, layout: Layout, separator: Separator | None) -> None:
        self.layout, self.separator = layout, separator
        self.width = len(layout.names)
        self.chunks: list[list[Chunk]] = [[] for name in layout.names]
        self.rows = 0
        self._row_numbers: list[Ints] = []

    def finished(self) -> RawTable:
        """The grid as a table, without its blank margins."""
        names = self.layout.names
        used = [at for at, chunks in enumerate(self.chunks) if names[at] or any(map(_has_content, chunks))]
        if not used or not self.rows:
            raise Unreadable(_("it has no rows of data."))
        inside = slice(used[0], used[-1] + 1)
        return RawTable(
            names[inside],
            self.chunks[inside],
            np.concatenate(self._row_numbers),
            len(self.layout.numeric),
            self.separator.character if self.separator else None,
            self._summary_rows(),
            self.layout.notes,
        )

    def _texts(self, column: int) -> list[str]:
        return [chunk for chunk in self.chunks[column] if isinstance(chunk, str)]

    def _summary_rows(self) -> int:
        """How many of the last rows begin with a word such as Total, which no other row has in that column."""
        lasts = [chunks[-1] for chunks in self.chunks]
        ends = [
            last.rsplit(JOINER, _MOST_SUMMARY_ROWS) if isinstance(last, str) else ["0"] * len(last) for last in lasts
        ]
        ends = [cells[-_MOST_SUMMARY_ROWS:] for cells in ends]
        count = 0
        for row in reversed(list(zip(*ends, strict=True))):
            column, cell = next(((column, cell) for column, cell in enumerate(row) if cell.strip()), (0, ""))
            if cell.strip(" :").casefold() not in _SUMMARY_WORDS:
                break
            if sum(chunk.split(JOINER).count(cell) for chunk in self._texts(column) if cell in chunk) > 1:
                break
            count += 1
        return count if count < self.rows else 0

    def add_columns(self, columns: Sequence[Sequence[str] | Floats], row_numbers: Sequence[int] | Ints) -> None:
        """Add rows that are known to be data, and of the right width."""
        checkpoint()
        self.rows += len(row_numbers)
        check_shape(self.rows, self.width)
        for chunks, cells in zip(self.chunks, columns, strict=True):
            chunks.append(cells if isinstance(cells, np.ndarray) else JOINER.join(cells))
        self._row_numbers.append(np.asarray(row_numbers, dtype=np.int32))

    def add_rows(self, numbered_rows: Iterable[tuple[int, TextRow]]) -> None:
        """Add rows of any kind, leaving out only the blank ones and the comments."""
        checkpoint()
        rows, numbers = [], []
        for number, row in numbered_rows:
            if len(row) != self.width or row[0][:1] in _SUSPECT_STARTS:
                if is_blank(row) or is_comment(row, self.width, self.layout.numeric):
                    continue
                row = self._fitted(row, number)
            rows.append(row)
            numbers.append(number)
        if rows:
            self.add_columns(list(zip(*rows, strict=True)), numbers)

    def _fitted(self, row: TextRow, number: int) -> TextRow:
        if len(row) == self.width:
            return row
        aligned = self.separator is not None and self.separator.run is not None
        if len(row) < self.width:
            if not aligned:
                return row + [""] * (self.width - len(row))
            words = SPACES.split_line(" ".join(row))
            # Spaces leave no trace of which cell is empty, so the whole row counts as a gap.
            return words if len(words) == self.width else [""] * self.width
        if is_blank(row[self.width :]):
            return row[: self.width]
        filled = [cell for cell in row if cell.strip()]
        if len(filled) == self.width and self.separator is not None and self.separator.character == "\t":
            return filled  # tabs doubled to line the columns up
        raise Unreadable(
            _(
                "row {row:,} has {count} values where the others have {width}. "
                "A value that contains the separator needs quotes around it."
            ).format(row=number, count=len(row), width=self.width)
        )


def table_of_rows(cells: Iterable[TextRow], width: int) -> RawTable:
    """From rows that are already split into cells, with any title and header above the data."""
    rows = ((number, row) for number, row in enumerate(cells, 1) if not is_blank(row))
    at_a_time = max(10, SAMPLE_CELLS // max(width, 1))
    top = list(islice(rows, min(at_a_time, 2 * SAMPLE_ROWS)))
    grid = Grid(find_layout([row for number, row in top], spaced=False), None)
    grid.add_rows(top[grid.layout.start :])
    while block := list(islice(rows, at_a_time)):
        grid.add_rows(block)
    return grid.finished()


def _has_content(chunk: Chunk) -> bool:
    return not isinstance(chunk, str) or bool(chunk.strip(JOINER + " \t"))
