"""Reads SPSS's and Stata's files."""

from dataclasses import replace

from logreg_gui.files.tables.formats.isolation import load_apart
from logreg_gui.files.tables.raw import RawTable, raw_table


def read_statistics(data: bytes, program: str) -> RawTable:
    """Values stay the numbers that the program computes with. Their names are used for classes and levels."""
    arrays, titles = load_apart(data, program)
    table = raw_table([*arrays], [*arrays.values()])
    return replace(table, titles={place: dict(titles[name]) for place, name in enumerate(arrays) if name in titles})
