"""Reads tables as people save them, in any format, from a file, standard input or the clipboard."""

from typing import TYPE_CHECKING

from logreg_gui.core.lazy import late_names

if TYPE_CHECKING:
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
# The first screen needs `parse_number`, but not the reader.
__getattr__ = late_names(
    __name__,
    {
        "ColumnChoice": "choice",
        "Column": "columns",
        "Note": "notes",
        "NumberTable": "reader",
        "TableSource": "reader",
        "read_number_table": "reader",
        "read_table": "reader",
        "Loaded": "table",
        "Table": "table",
        "UnclearColumns": "table",
        "parse_number": "typed",
    },
)
