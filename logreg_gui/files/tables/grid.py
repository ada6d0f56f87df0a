"""Gathers the data rows into columns of text, compactly enough for millions of them."""

from collections.abc import Iterable, Sequence

import numpy as np

from logreg_gui.core.arrays import Ints
from logreg_gui.core.data.dataset import MAX_POINTS
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.files.tables.cells import JOINER
from logreg_gui.files.tables.layout import COMMENT_MARKS, Layout, is_blank, is_comment
from logreg_gui.files.tables.limits import Unreadable
from logreg_gui.files.tables.separators import SPACES, Row, Separator
from logreg_gui.i18n import _

SAMPLE_ROWS = 120  # with digits in them: enough to tell the layout, and quick
SAMPLE_CELLS = 20_000
MOST_ROWS_ABOVE = 5000
PREVIEW_ROWS = 100

_MOST_SUMMARY_ROWS = 8
_SUMMARY_WORDS = frozenset(
    {"total", "totals", "grand total", "sum", "mean", "average", "median", "sd", "std", "min", "max"}
    | {"summe", "gesamt", "合计", "总计"}
)
_SUSPECT_STARTS = frozenset({"", " ", "\t", "\xa0", *(mark[0] for mark in COMMENT_MARKS)})


class Grid:
    """Each column is a list of chunks, and a chunk is many cells in one string."""

    def __init__(self, layout: Layout, separator: Separator | None) -> None:
        self.layout, self.separator = layout, separator
        self.width = len(layout.names)
        self.chunks: list[list[str]] = [[] for name in layout.names]
        self.preview: list[tuple[str, ...]] = []
        self.rows = 0
        self._row_numbers: list[Ints] = []

    def row_numbers(self) -> Ints:
        """Where each row stands in the file, from 1."""
        return np.concatenate(self._row_numbers)

    def summary_rows(self) -> int:
        """How many of the last rows begin with a word such as Total, which no other row has in that column."""
        ends = [chunks[-1].rsplit(JOINER, _MOST_SUMMARY_ROWS)[-_MOST_SUMMARY_ROWS:] for chunks in self.chunks]
        count = 0
        for row in reversed(list(zip(*ends, strict=True))):
            column, cell = next(((column, cell) for column, cell in enumerate(row) if cell.strip()), (0, ""))
            if cell.strip(" :").casefold() not in _SUMMARY_WORDS:
                break
            if sum(chunk.split(JOINER).count(cell) for chunk in self.chunks[column] if cell in chunk) > 1:
                break
            count += 1
        return count

    def add_columns(self, columns: Sequence[Sequence[str]], row_numbers: Sequence[int] | Ints) -> None:
        """Add rows that are known to be data, and of the right width."""
        checkpoint()
        self.rows += len(row_numbers)
        if self.rows > MAX_POINTS:
            raise Unreadable(_("it has more rows than the limit of {limit:,} points.").format(limit=MAX_POINTS))
        if wanted := PREVIEW_ROWS - len(self.preview):
            self.preview += zip(*([cell.strip() for cell in cells[:wanted]] for cells in columns), strict=True)
        for chunks, cells in zip(self.chunks, columns, strict=True):
            chunks.append(JOINER.join(cells))
        self._row_numbers.append(np.asarray(row_numbers, dtype=np.int32))

    def add_rows(self, numbered_rows: Iterable[tuple[int, Row]]) -> None:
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

    def _fitted(self, row: Row, number: int) -> Row:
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
