"""A table, its choice of columns and its notes as plain values and arrays for a project, and the checked way back."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from logreg_gui.core.data.dataset import MAX_COORDINATE
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.errors import InputError
from logreg_gui.files.tables.cells import JOINER
from logreg_gui.files.tables.choice import ColumnChoice
from logreg_gui.files.tables.columns import Column
from logreg_gui.files.tables.limits import check_shape
from logreg_gui.files.tables.notes import Note, is_known
from logreg_gui.files.tables.table import Table
from logreg_gui.i18n import _


class _StoredTable(msgspec.Struct, omit_defaults=True):
    name: str
    columns: list[Column]
    row_numbers: Any  # int64, or just the first if they follow one another
    rows: int
    choice: ColumnChoice
    notes: tuple[Note, ...] = ()
    reading_notes: tuple[Note, ...] = ()
    summary_rows: int = 0
    label: int | None = None


def store_table(table: Table, choice: ColumnChoice, notes: Sequence[Note] = ()) -> dict[str, Any]:
    numbers = table.row_numbers.astype(np.int64)
    stored = _StoredTable(
        table.name, [], None, table.rows, choice, (*notes,), table.notes, table.summary_rows, table.label
    )
    row_numbers = numbers[:1] if (np.diff(numbers) == 1).all() else numbers
    return {**msgspec.to_builtins(stored), "columns": [*map(_stored, table.columns)], "row_numbers": row_numbers}


def _stored(column: Column) -> dict[str, Any]:
    checkpoint()
    parts = {part.name: getattr(column, part.name) for part in fields(Column)}
    arrays = {"values": parts.pop("values"), "codes": parts.pop("codes")}
    if column.codes is not None:
        arrays["codes"] = column.codes.astype(np.uint8 if len(column.spellings) <= 256 else np.int64, copy=False)
    return {**msgspec.to_builtins(parts, str_keys=True), **arrays}


def restore_table(content: object) -> tuple[Table, ColumnChoice, tuple[Note, ...]]:
    try:
        stored = msgspec.convert(content, _StoredTable, str_keys=True)
    except msgspec.ValidationError:
        raise _damaged() from None
    check_shape(stored.rows, len(stored.columns))
    row_numbers = _array(stored.row_numbers, "i")
    if stored.rows < 1 or len(row_numbers) not in (1, stored.rows):
        raise _damaged()
    row_numbers = row_numbers[0] + np.arange(stored.rows) if len(row_numbers) == 1 else row_numbers
    columns = tuple(_checked(column, stored.rows) for column in stored.columns)
    places = (*stored.choice.used, *stored.choice.categories, stored.label or 0)
    if not (
        stored.choice.labels
        and all(0 <= at < len(columns) for at in places)
        and 0 <= stored.summary_rows < len(row_numbers)
    ):
        raise _damaged()
    reading_notes, notes = (tuple(filter(is_known, each)) for each in (stored.reading_notes, stored.notes))
    table = Table(
        stored.name, columns, row_numbers, summary_rows=stored.summary_rows, notes=reading_notes, label=stored.label
    )
    return table, stored.choice, notes


def _checked(stored: Column, rows: int) -> Column:
    checkpoint()
    values = _array(stored.values, "f")
    codes = None if stored.codes is None else _array(stored.codes, "ui")
    fits = (
        len(values) == rows
        if codes is None
        else len(codes) == rows and 0 <= codes.min() <= codes.max() < len(values) == len(stored.spellings)
    )
    if stored.chunks and (codes is not None or sum(chunk.count(JOINER) + 1 for chunk in stored.chunks) != rows):
        raise _damaged()
    is_in_range = not (np.abs(values[np.isfinite(values)]) > MAX_COORDINATE).any()
    if not (fits and is_in_range and stored.mark in (".", ",") and all(0 <= at < len(values) for at in stored.faults)):
        raise _damaged()
    return stored


def _array(value: object, kinds: str) -> NDArray[Any]:
    if not isinstance(value, np.ndarray) or value.ndim != 1 or value.dtype.kind not in kinds:
        raise _damaged()
    return value


def _damaged() -> InputError:
    return InputError(_("Its table is damaged."))
