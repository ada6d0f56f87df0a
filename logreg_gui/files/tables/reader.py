"""The one way in, for a file, standard input or pasted text."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.files.tables.cells import JOINER, Chunk
from logreg_gui.files.tables.columns import Column
from logreg_gui.files.tables.conversion import build_column, pause
from logreg_gui.files.tables.decimals import decimal_marks
from logreg_gui.files.tables.extraction import all_numbers
from logreg_gui.files.tables.formats.detection import read_any
from logreg_gui.files.tables.limits import MAX_BYTES, Unreadable, check_bytes, naming
from logreg_gui.files.tables.raw import RawTable, Request
from logreg_gui.files.tables.table import Table
from logreg_gui.i18n import _

TableSource = Path | bytes | str  # a file, standard input, or pasted text

_CHUNK_ROWS = 4000
_SPLITTING_SHARE = 0.7  # of the time that a read takes; the rest goes on making columns


class NumberTable(NamedTuple):
    values: Floats  # (rows, columns)
    names: tuple[str, ...]  # empty text for a column that has none


def read_table(
    source: TableSource,
    *,
    name: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    missing: Sequence[str] = (),
    labels: Path | None = None,
    progress: Callable[[float], None] | None = None,
) -> Table:
    """Read a table of points. Every problem is an InputError that names the file and the cause.

    `missing` holds more values that mean a gap, and `labels` is a file with the label of each row.
    `progress` is told the share that is done, from 0 to 1.
    """
    table = read_columns(source, name, Request(encoding, sheet, progress or Request().progress), missing)
    if labels is not None:
        table = _with_labels(table, read_columns(labels, None, Request(encoding, spaces=False), missing))
    with naming(table.name):
        if len(table.columns) < 2:
            raise Unreadable(_("it has only one column. A table needs at least one feature and a label."))
        if sum(column.kind != "empty" for column in table.columns) < 2:
            empty = next(column for column in table.columns if column.kind == "empty")
            raise Unreadable(_("{column} has no values.").format(column=empty.called))
    table.guess  # noqa: B018 - worked out here, on the reading thread
    return table


def read_number_table(source: TableSource, *, name: str | None = None) -> NumberTable:
    """Read a table in which every cell is a finite number. Its rows may be printed lists or numpy arrays."""
    table = read_columns(source, name, Request(ignored="[]"))
    with naming(table.name):
        values = all_numbers(table.columns, table.row_numbers)
    return NumberTable(values, tuple(column.name if column.has_name else "" for column in table.columns))


def read_columns(source: TableSource, name: str | None, request: Request, missing: Sequence[str] = ()) -> Table:
    """A table of any shape, which need not be able to make points."""
    if name is None:
        kind = _("standard input") if isinstance(source, bytes) else _("pasted text")
        name = (source.name or str(source)) if isinstance(source, Path) else kind

    def splitting(share: float) -> None:
        pause()
        request.progress(_SPLITTING_SHARE * share)

    is_pasted = isinstance(source, str)
    with naming(name):
        with _opened(source) as file:
            raw = read_any(
                file, request._replace(progress=splitting, encoding="utf-8" if is_pasted else request.encoding)
            )
        columns = _convert(
            raw, missing, lambda share: request.progress(_SPLITTING_SHARE + (1 - _SPLITTING_SHARE) * share)
        )
    request.progress(1.0)
    encoding = None if is_pasted else raw.encoding
    return Table(
        name, columns, raw.row_numbers, encoding, raw.sheets, raw.sheet, raw.summary_rows, raw.notes, raw.label
    )


def _with_labels(table: Table, labels: Table) -> Table:
    """The labels' file may also have ids, or a column for each class."""
    if labels.rows != table.rows:
        message = _("{labels} has {count:,} labels, but {table} has {rows:,} rows.")
        raise Unreadable(message.format(labels=labels.name, count=labels.rows, table=table.name, rows=table.rows))
    places = [place for place in range(len(labels.columns)) if labels.unusable.get(place) != "id"] or [0]
    added = [labels.columns[place] for place in places]
    added = [
        column
        if column.has_name
        else replace(column, name=labels.name if len(added) == 1 else f"y{number}", has_name=len(added) > 1)
        for number, column in enumerate(added)
    ]
    return replace(table, columns=(*table.columns, *added), label=len(table.columns) if len(added) == 1 else None)


@contextmanager
def _opened(source: TableSource) -> Iterator[BinaryIO]:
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


def _convert(raw: RawTable, missing: Sequence[str], progress: Callable[[float], None]) -> tuple[Column, ...]:
    """The raw table's columns. The table is used up, so that its cells are not in memory twice."""
    rows = len(raw.row_numbers)
    if not rows or not raw.names:
        raise Unreadable(_("it has no rows of data."))
    for chunks in raw.chunks:
        pause()
        chunks[:] = _merged(chunks, rows)
    columns = []
    for place, decimal in enumerate(decimal_marks(raw.chunks, raw.separator)):
        progress(place / len(raw.names))
        column = build_column(raw.names[place], place, raw.chunks[place], rows, decimal, missing)
        raw.chunks[place].clear()
        if place in raw.nominal and column.codes is not None:
            column = replace(column, kind="text")
        columns.append(replace(column, titles=tuple(raw.titles.get(place, {}).items())))
    return tuple(columns)


def _merged(chunks: list[Chunk], rows: int) -> Iterator[Chunk]:
    """A wide table comes a few rows at a time, too few to be worth a call to numpy."""
    step = max(1, _CHUNK_ROWS * len(chunks) // rows)
    for is_text, group in groupby(chunks, lambda chunk: isinstance(chunk, str)):
        alike = list(group)
        if is_text:
            yield from (JOINER.join(map(str, alike[start : start + step])) for start in range(0, len(alike), step))
        else:
            yield from alike if step == 1 else [np.concatenate(alike)]
