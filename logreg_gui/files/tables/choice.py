"""Which columns are the two axes and which is the label, and whether that is obvious."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logreg_gui.files.tables.columns import Column
from logreg_gui.files.tables.labels import is_label_name, loosely

_ID_NAME = re.compile(
    r"(?i:(?:.*[ _.-])?id|index|idx|no\.?|nr\.?|#|rows?|row.?names?|unnamed: \d+|编号|序号)|.*[a-z]I[dD]"
)
_AXIS_NAMES = (("x1", "x2"), ("x", "y"))
_FEW_WORDS = 5  # so many may be classes even in a table too short for them to repeat


class Choice(NamedTuple):
    """Places in `Table.columns`, from 0."""

    x1: int
    x2: int
    label: int


def infer(
    columns: Sequence[Column], rows: int, x1: int | None = None, x2: int | None = None, label: int | None = None
) -> tuple[Choice, bool]:
    """The best way to fill in what is not given, and whether no other is plausible."""
    free = [place for place in range(len(columns)) if place not in (x1, x2, label)]
    needed = (x1, x2, label).count(None)
    axes_needed = (x1, x2).count(None)
    ids = [place for place in free if _is_id(columns[place], place)]
    useful = [place for place in free if place not in ids and (columns[place].numeric or columns[place].can_be_label)]
    sure = True
    if len(useful) < needed or sum(columns[place].numeric for place in useful) < axes_needed:
        useful = sorted(useful + ids)
        sure = len(free) == needed
    if label is None:
        label, is_obvious = _infer_label(columns, rows, useful, axes_needed)
        label, sure = free[-1] if label is None else label, sure and is_obvious
    if axes_needed and any(columns[place].resembles_numbers for place in free if place not in (label, *ids)):
        sure = False
    numeric = [place for place in useful if place != label and columns[place].numeric]
    named = _named_axes(columns, numeric) if axes_needed == 2 and len(numeric) > 2 else None
    sure = sure and (axes_needed in (0, len(numeric)) or named is not None)
    if len(numeric) > axes_needed:  # measurements make better axes than counts and flags
        varied = [place for place in numeric if not _looks_like_classes(columns[place], rows)]
        numeric = varied if len(varied) >= axes_needed else numeric
    remaining = iter(dict.fromkeys([*(named or numeric), *(place for place in free if place != label)]))
    return Choice(next(remaining) if x1 is None else x1, next(remaining) if x2 is None else x2, label), sure


def _is_id(column: Column, place: int) -> bool:
    is_named_so = _ID_NAME.fullmatch(column.name) is not None
    if not column.numeric or not (is_named_so or place == 0):
        return is_named_so
    values = column.numbers()
    values = values[np.isfinite(values)]
    if (values != np.floor(values)).any():
        return False
    if column.has_name:
        return is_named_so or (len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all()))
    return bool(np.diff(np.sort(values)).all())  # a frame's index, even after shuffling or filtering


def _looks_like_classes(column: Column, rows: int) -> bool:
    if not column.can_be_label:
        return False
    whole = not any(isinstance(label, float) for label in column.classes)
    repeats = len(column.classes) <= max(2, rows // 2)
    return repeats and (whole or len(column.classes) <= 3)


def _claim_to_label(column: Column, rows: int) -> tuple[bool, bool]:
    is_few = _looks_like_classes(column, rows) or (not column.numeric and len(column.classes) <= _FEW_WORDS)
    return is_label_name(column.name) and (is_few or not column.numeric), is_few


def _infer_label(
    columns: Sequence[Column], rows: int, useful: Sequence[int], axes_needed: int
) -> tuple[int | None, bool]:
    possible = [place for place in useful if columns[place].can_be_label]
    if sum(columns[place].numeric for place in useful) <= axes_needed:
        # The axes need every column of numbers. But one may be the label, beside dates or prices that are no numbers.
        texts = [place for place in possible if not columns[place].numeric]
        likeliest = max([*texts, *possible], key=lambda place: _claim_to_label(columns[place], rows), default=None)
        if likeliest not in texts:
            return likeliest, False
        possible = texts
    if not possible:
        return None, False
    named = [place for place in possible if is_label_name(columns[place].name)]
    likely = [place for place in possible if _looks_like_classes(columns[place], rows)]
    words = [place for place in possible if not columns[place].numeric]
    likely = [place for place in likely if len(columns[place].classes) > 1] or words or likely
    has_x = any(loosely(column.name) == "x" for column in columns)
    called_y = [place for place in likely if loosely(columns[place].name) == "y" and not has_x]
    only_three = len(useful) == axes_needed + 1
    exported = [place for place in named if place == len(columns) - 1 and columns[place].name == "label"]
    for found in (exported, named, called_y, words if only_three else [], likely):
        if len(found) == 1:
            return found[0], True
    ranked = named or likely or possible
    if not only_three and (worded := [place for place in ranked if place in words]):
        return worded[0], False
    fewest = min(reversed(ranked), key=lambda place: len(columns[place].classes))
    is_tied = sum(len(columns[place].classes) == len(columns[fewest].classes) for place in ranked) > 1
    return fewest, only_three and fewest == useful[-1] and not (is_tied and columns[fewest].has_name)


def _named_axes(columns: Sequence[Column], numeric: Sequence[int]) -> list[int] | None:
    """Columns called x and y, or x1 and x2, unless they are two of a longer series."""
    places = {loosely(columns[place].name): place for place in numeric}
    if any(re.fullmatch(r"z|x[03]", name) for name in places):
        return None
    return next(([places[a], places[b]] for a, b in _AXIS_NAMES if a in places and b in places), None)
