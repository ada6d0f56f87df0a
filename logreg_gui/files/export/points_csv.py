"""Writes CSV files that are safe to open in a spreadsheet and that read back exactly."""

import csv
import io
import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from logreg_gui.core.arrays import Floats, blocks
from logreg_gui.core.data.dataset import Dataset, Feature
from logreg_gui.errors import InputError
from logreg_gui.files.atomic import replacing
from logreg_gui.files.tables.guessing import WEIGHT_NAME
from logreg_gui.files.tables.writing import label_cells, level_cells, name_cell
from logreg_gui.i18n import _

_NOT_TEXT = (".xlsx", ".xls", ".ods", ".logreg", ".json", ".npy", ".png", ".svg", ".pdf", ".gif")
_CELLS_AT_A_TIME = 12_000


def write_points(path: str | os.PathLike[str], points: Dataset) -> None:
    """The features, any weights, and the label."""
    header, weights = [*points.feature_names], []
    if points.weights is not None:
        header, weights = [*header, WEIGHT_NAME], [points.weights]

    def columns(block: slice) -> list[list[str]]:
        cells = [
            feature_cells(feature, values[block], _cell)
            for feature, values in zip(points.features, points.X.T, strict=True)
        ]
        return [*cells, *(_numbers(column[block]) for column in weights), labels[points.y[block]].tolist()]

    labels = np.array([*map(_cell, label_cells(points.classes))], dtype=object)
    texts = [*points.names, *(level for feature in points.features for level in feature.levels)]
    _write(path, [*header, "label"], len(points), columns, texts)


def feature_cells(feature: Feature, values: Floats, quote: Callable[[str], str] = str) -> list[str]:
    """A feature's values as a table has them: numbers with every digit, dates, or the names of levels."""
    if feature.kind == "category":
        cells: list[str] = np.array([*map(quote, _level_cells(feature))], dtype=object)[values.astype(np.intp)].tolist()
        return cells
    if feature.kind == "date":
        moments = np.round(values * 86_400_000).astype("M8[ms]")
        unit: Literal["D", "s", "ms"] = (
            "D" if (values % 1 == 0).all() else "s" if (moments.view("i8") % 1000 == 0).all() else "ms"
        )
        return [*map(str, np.datetime_as_string(moments, unit))]
    return _numbers(values)


@lru_cache(maxsize=1024)
def _level_cells(feature: Feature) -> list[str]:
    return level_cells(feature.levels)


def _numbers(values: NDArray[Any]) -> list[str]:
    return [*map(str, values.tolist())]


def write_rows(path: str | os.PathLike[str], header: Sequence[str], arrays: Sequence[NDArray[Any]]) -> None:
    """A table of numbers, from one array for each name in the header. Whole-number arrays stay whole."""
    _write(path, header, len(arrays[0]), lambda block: [_numbers(array[block]) for array in arrays])


def _write(
    path: str | os.PathLike[str],
    header: Sequence[str],
    rows: int,
    columns: Callable[[slice], list[list[str]]],
    texts: Sequence[str] = (),
) -> None:
    """`columns` gives the cells of some rows, and `texts` are all the words that can be among them."""
    if Path(path).suffix.lower() in _NOT_TEXT:
        message = _("{name}: this is written as CSV, so give it a name that ends in .csv.")
        raise InputError(message.format(name=Path(path).name))
    top = _line([name_cell(name) for name in header])
    encoding = "utf-8" if all(map(str.isascii, [top, *texts])) else "utf-8-sig"  # Excel needs the mark to know UTF-8
    with replacing(path) as temporary, temporary.open("w", encoding=encoding, newline="") as file:
        file.write(top + "\n")
        for block in blocks(rows, max(1, _CELLS_AT_A_TIME // len(header))):
            file.write("\n".join(map(",".join, zip(*columns(block), strict=True))) + "\n")


@lru_cache(maxsize=1024)
def _cell(text: str) -> str:
    return _line([text])


def _line(cells: Sequence[str]) -> str:
    """Cells with a semicolon or a tab are quoted too: in some countries a spreadsheet would split them there."""
    line = io.StringIO()
    risky = any(mark in cell for cell in cells for mark in ";\t")
    csv.writer(line, quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL).writerow(cells)
    return line.getvalue().removesuffix("\r\n")
