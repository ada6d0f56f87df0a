"""Spells names, classes and levels so that a spreadsheet runs none of them, and the reader gives them back exactly."""

from collections.abc import Sequence

from logreg_gui.files.tables.cells import column_name, is_number, is_text, is_value, marked, may_be_gap, number
from logreg_gui.files.tables.labels import classify
from logreg_gui.files.tables.layout import COMMENT_MARKS

_FORMULA_STARTS = ("=", "+", "-", "@")


def _is_formula(text: str) -> bool:
    return text.lstrip().startswith(_FORMULA_STARTS) and number(text, ".") is None


def name_cell(name: str) -> str:
    reads_back = column_name(name) == name and is_text(name) and not name.startswith(COMMENT_MARKS)
    return name if reads_back and not _is_formula(name) else marked(name)


def label_cells(classes: Sequence[object]) -> list[str]:
    """Labels as they are, except that those a spreadsheet would run, or the reader change, are marked as text."""
    names = list(map(str, classes))
    has_numbers = any(map(is_number, names))

    def is_at_risk(name: str) -> bool:
        is_stray = has_numbers and number(name, ".") is None  # among numbers it would look like a typo
        return _is_formula(name) or may_be_gap(name) or is_stray or ("," in name and is_number(name))

    cells = [marked(name) if is_at_risk(name) else name for name in names]
    found, places = classify(cells)
    merged = {place for place in places if places.count(place) > 1}
    return [
        cell if place >= 0 and place not in merged and _is_same(found[place], label) else marked(name)
        for label, name, cell, place in zip(classes, names, cells, places, strict=True)
    ]


def level_cells(levels: Sequence[str]) -> list[str]:
    """Levels that look like numbers or dates are marked too, so that their column is read as a category again."""
    return [marked(level) if is_value(level) else cell for level, cell in zip(levels, label_cells(levels), strict=True)]


def _is_same(found: object, label: object) -> bool:
    return found == label or str(found) == str(label)
