"""Writes CSV files that are safe to open in a spreadsheet and that read back exactly."""

import csv
import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from logreg_gui.core.arrays import blocks
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.errors import InputError
from logreg_gui.files.atomic import replacing
from logreg_gui.files.tables.cells import column_name, is_number, is_text, marked, number
from logreg_gui.files.tables.labels import classify
from logreg_gui.files.tables.layout import COMMENT_MARKS
from logreg_gui.i18n import _

_FORMULA_STARTS = ("=", "+", "-", "@")
_NOT_TEXT = (".xlsx", ".xls", ".ods", ".logreg", ".json", ".npy", ".png", ".svg", ".pdf", ".gif")
_CELLS_AT_A_TIME = 12_000


def write_points(path: str | os.PathLike[str], points: Dataset) -> None:
    labels = np.array([_line([cell]) for cell in label_cells(points.classes)], dtype=object)
    _write(path, [*points.feature_names, "label"], [points.X[:, 0], points.X[:, 1], labels[points.y]])


def write_rows(path: str | os.PathLike[str], header: Sequence[str], columns: Iterable[ArrayLike]) -> None:
    """A table of numbers, from one array for each name in the header. Whole-number arrays stay whole."""
    arrays = [np.asarray(column) for column in columns]
    if len(arrays) != len(header) or any(array.shape != (len(arrays[0]),) for array in arrays):
        raise InputError("The header needs one column for each name, all of the same length.")
    _write(path, header, arrays)


def _write(path: str | os.PathLike[str], header: Sequence[str], columns: Sequence[np.ndarray[Any, Any]]) -> None:
    if Path(path).suffix.lower() in _NOT_TEXT:
        message = _("{name}: this is written as CSV, so give it a name that ends in .csv.")
        raise InputError(message.format(name=Path(path).name))
    top = _line([name_cell(name) for name in header])
    texts = [top, *(text for column in columns if column.dtype == object for text in set(column))]
    encoding = "utf-8" if all(map(str.isascii, texts)) else "utf-8-sig"  # Excel needs the mark to know UTF-8
    with replacing(path) as temporary, temporary.open("w", encoding=encoding, newline="") as file:
        file.write(top + "\n")
        for block in blocks(len(columns[0]), max(1, _CELLS_AT_A_TIME // len(columns))):
            rows = zip(*(map(str, column[block].tolist()) for column in columns), strict=True)
            file.write("\n".join(map(",".join, rows)) + "\n")


def _line(cells: Sequence[str]) -> str:
    """Cells with a semicolon or a tab are quoted too: in some countries a spreadsheet would split them there."""
    line = io.StringIO()
    risky = any(mark in cell for cell in cells for mark in ";\t")
    csv.writer(line, quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL).writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def _is_formula(text: str) -> bool:
    return text.lstrip().startswith(_FORMULA_STARTS) and number(text, ".") is None


def name_cell(name: str) -> str:
    reads_back = column_name(name) == name and is_text(name) and not name.startswith(COMMENT_MARKS)
    return name if reads_back and not _is_formula(name) else marked(name)


def label_cells(classes: Sequence[object]) -> list[str]:
    """Labels as they are, except that those a spreadsheet would run, or the reader change, are marked as text."""
    names = list(map(str, classes))
    cells = [marked(name) if _is_formula(name) or ("," in name and is_number(name)) else name for name in names]
    found, places = classify(cells)
    merged = {place for place in places if places.count(place) > 1}
    return [
        cell if place >= 0 and place not in merged and _is_same(found[place], label) else marked(name)
        for label, name, cell, place in zip(classes, names, cells, places, strict=True)
    ]


def _is_same(found: object, label: object) -> bool:
    return found == label or str(found) == str(label)
