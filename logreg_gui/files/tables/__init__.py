"""Reads tables as people save them, in any format, from a file, standard input or the clipboard."""

from logreg_gui.files.tables.choice import ColumnChoice
from logreg_gui.files.tables.columns import Column
from logreg_gui.files.tables.notes import Note
from logreg_gui.files.tables.reader import NumberTable, TableSource, read_number_table, read_table
from logreg_gui.files.tables.table import Loaded, Table, UnclearColumns
from logreg_gui.files.tables.typed import parse_number

__all__ = [
    "Column",
    "ColumnChoice",
    "Loaded",
    "Note",
    "NumberTable",
    "Table",
    "TableSource",
    "UnclearColumns",
    "parse_number",
    "read_number_table",
    "read_table",
]
