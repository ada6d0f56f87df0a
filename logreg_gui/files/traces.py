"""Reads the θ that someone's own gradient descent wrote down at each step."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.errors import InputError
from logreg_gui.files.tables import NumberTable, Source, read_number_table
from logreg_gui.files.tables.limits import MAX_BYTES

_NOT_THETA = re.compile(r"step|iter|epoch|index|cost|loss|error|likel|^j\s*\(|^(it?|[jknt]|nll)$", re.IGNORECASE)
# The table reader takes only finite numbers below 1e150, so an overflowed value passes through it in disguise.
_OVERFLOWED = re.compile(r"(?<![\w.])[-+]?(?:nan|inf(?:inity)?|\d(?:\.\d*)?e\+?(?:1[5-9]|[23]\d)\d)(?![\w.])", re.I)
_DISGUISE = "9.87654321e149"


def read_trace(source: Source) -> Floats:
    """(steps + 1, 3), without any step or cost column. A value that overflowed is NaN."""
    name = source.name if isinstance(source, Path) else "the trace"
    table = _read_table(source, name)
    values = np.where(table.values == float(_DISGUISE), np.nan, table.values)
    values = values[:, [not _NOT_THETA.search(heading) for heading in table.names]]
    if values.shape[1] > 3 and _counts_steps(values[:, 0]):
        values = values[:, 1:]
    if values.shape[1] == 4 and not any(table.names):
        values = _without_cost(values, name)
    if values.shape[1] != 3:
        raise InputError(
            f"{name}: each row needs three numbers, θ₀, θ₁ and θ₂, but has {values.shape[1]}. "
            "Besides those it may have only a step and a cost."
        )
    return values


def _read_table(source: Source, name: str) -> NumberTable:
    try:
        return read_number_table(source, name=name)
    except ValueError:
        text, overflows = _OVERFLOWED.subn(_DISGUISE, _text_of(source))
        if not overflows:
            raise
    return read_number_table(text, name=name)


def _text_of(source: Source) -> str:
    """Empty for a source that is not plain text, or cannot be read again."""
    with suppress(OSError, UnicodeError):
        if isinstance(source, Path):
            source = source.read_bytes() if source.is_file() and source.stat().st_size <= MAX_BYTES else b""
        if isinstance(source, str):
            return source
        return source.decode("utf-16" if source[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    return ""


def _counts_steps(column: Floats) -> bool:
    return bool(column[0] in (0, 1) and (np.diff(column) == 1).all())


def _without_cost(values: Floats, name: str) -> Floats:
    """The cost is the first column or the last: the one that is positive, or else the one that only falls."""
    places = [place for place in (0, 3) if not (values[:, place] <= 0).any()]
    if len(places) == 2:
        places = [place for place in places if (np.diff(values[:, place]) <= 0).all()]
    if len(places) != 1:
        raise InputError(
            f"{name}: there are four numbers in a row, and it is not clear which is the cost. "
            "Add a header such as theta0,theta1,theta2,cost."
        )
    return np.delete(values, places[0], axis=1)
