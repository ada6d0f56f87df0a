"""Reads tables as people save them: text or workbook, from a file, standard input or the clipboard."""

from logreg_gui.files.tables.choice import Choice
from logreg_gui.files.tables.columns import Column
from logreg_gui.files.tables.reader import NumberTable, Source, read_number_table, read_table
from logreg_gui.files.tables.table import Loaded, Table
from logreg_gui.files.tables.typed import parse_number

__all__ = [
    "Choice",
    "Column",
    "Loaded",
    "NumberTable",
    "Source",
    "Table",
    "parse_number",
    "read_number_table",
    "read_table",
]
