"""The one way in, for a file, standard input or pasted text."""

import io
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.errors import InputError
from logreg_gui.files.tables.cells import JOINER
from logreg_gui.files.tables.columns import Column, build_column
from logreg_gui.files.tables.decimals import decimal_marks
from logreg_gui.files.tables.grid import Grid
from logreg_gui.files.tables.limits import MAX_BYTES, Unreadable, check_bytes, in_file
from logreg_gui.files.tables.table import Table
from logreg_gui.files.tables.text import detect_encoding, read_text
from logreg_gui.files.tables.workbook import is_workbook, read_workbook
from logreg_gui.i18n import _

Source = Path | bytes | str  # a file, standard input, or pasted text
Progress = Callable[[float], None]

_CHUNK_ROWS = 4000
_SPLITTING_SHARE = 0.4  # of the time that a read takes; the rest goes on turning text into numbers


class NumberTable(NamedTuple):
    values: Floats  # (rows, columns)
    names: tuple[str, ...]  # empty text for a column that has none


def read_table(
    source: Source,
    *,
    name: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    progress: Progress | None = None,
) -> Table:
    """Read a table of points. Every problem is a ValueError that names the file and the cause.

    `progress` is told the share that is done, from 0 to 1.
    """
    table = _read(source, name, encoding, sheet, progress or _ignore)
    if lack := _what_it_lacks(table):
        raise InputError(f"{table.name}: {lack}. A table needs two columns of numbers and one of labels.")
    table.guess  # noqa: B018  # worked out here, on the reading thread
    return table


def read_number_table(source: Source, *, name: str | None = None) -> NumberTable:
    """Read a table in which every cell is a finite number. Its rows may be printed lists or numpy arrays."""
    table = _read(source, name, None, None, _ignore, ignored="[]")
    values = np.column_stack([table.complete_numbers(column) for column in table.columns])
    return NumberTable(values, tuple(column.name if column.has_name else "" for column in table.columns))


def _ignore(share: float) -> None:
    """Nobody is watching the progress."""


def _what_it_lacks(table: Table) -> str | None:
    if len(table.columns) < 3:
        return "it has only one column" if len(table.columns) == 1 else "it has only two columns"
    if sum(not column.is_empty for column in table.columns) < 3:
        return f"{next(column for column in table.columns if column.is_empty).called} has no values"
    if sum(column.numeric for column in table.columns) < 2:
        texts = [column for column in table.columns if column.faults and not column.numeric]
        closest = max(texts, key=lambda column: (column.resembles_numbers, len(column.classes)))
        return table.describe_fault(closest, np.flatnonzero(np.isinf(closest.numbers())))
    return None


def _read(
    source: Source, name: str | None, encoding: str | None, sheet: str | None, progress: Progress, ignored: str = ""
) -> Table:
    if name is None:
        kind = _("standard input") if isinstance(source, bytes) else _("pasted text")
        name = (source.name or str(source)) if isinstance(source, Path) else kind

    def splitting(share: float) -> None:
        _pause()
        progress(_SPLITTING_SHARE * share)

    sheets: tuple[str, ...] = ()
    try:
        with _opened(source) as file:
            if isinstance(source, str):
                grid, encoding, sheet = read_text(file, "utf-8", splitting, ignored), None, None
            elif is_workbook(file):
                (sheet, sheets, grid), encoding = read_workbook(file.read(), sheet, splitting), None
            else:
                encoding, sheet = encoding or detect_encoding(file), None
                grid = read_text(file, encoding, splitting, ignored)
        summary_rows = grid.summary_rows() if grid.rows else 0
        columns, preview = _convert(grid, lambda share: progress(_SPLITTING_SHARE + (1 - _SPLITTING_SHARE) * share))
    except Unreadable as cause:
        raise type(cause)(in_file(name, cause)) from cause.__cause__
    progress(1.0)
    return Table(name, columns, preview, grid.row_numbers(), encoding, sheets, sheet, summary_rows)


def _pause() -> None:
    checkpoint()
    # numpy keeps dropping the GIL and taking it straight back, which starves a waiting thread. Sleeping hands it over.
    time.sleep(0)


@contextmanager
def _opened(source: Source) -> Iterator[BinaryIO]:
    """The source's bytes, as a file that can seek."""
    if not isinstance(source, Path):
        check_bytes(len(source))
        yield io.BytesIO(source.encode(errors="replace") if isinstance(source, str) else source)
        return
    try:
        check_bytes(source.stat().st_size)
        with source.open("rb") as file:
            if source.is_file():
                yield file
            else:
                with _opened(file.read(MAX_BYTES + 1)) as piped:
                    yield piped
    except OSError as error:
        raise Unreadable.because_of(error) from None


def _convert(grid: Grid, progress: Progress) -> tuple[tuple[Column, ...], tuple[tuple[str, ...], ...]]:
    """The grid's columns and preview, without the blank margins. It uses the grid up."""
    names = grid.layout.names
    used = [place for place, chunks in enumerate(grid.chunks) if names[place] or any(map(_has_content, chunks))]
    if not used or not grid.rows:
        raise Unreadable(_("it has no rows of data."))
    inside = slice(used[0], used[-1] + 1)
    texts = grid.chunks[inside]
    for chunks in texts:
        chunks[:] = _merged(chunks, grid.rows)
    decimals = decimal_marks(texts, grid.separator.character if grid.separator else None)
    columns: list[Column] = []
    for name, chunks, decimal in zip(names[inside], texts, decimals, strict=True):
        progress(len(columns) / len(texts))
        columns.append(build_column(name, len(columns) + 1, chunks, grid.rows, decimal, _pause))
        chunks.clear()
    return tuple(columns), tuple(row[inside] for row in grid.preview)


def _merged(chunks: list[str], rows: int) -> list[str]:
    """A wide table comes a few rows at a time, too few to be worth a call to numpy."""
    step = max(1, _CHUNK_ROWS * len(chunks) // rows)
    return [JOINER.join(chunks[start : start + step]) for start in range(0, len(chunks), step)]


def _has_content(chunk: str) -> bool:
    return bool(chunk.strip(JOINER + " \t"))
