"""Measures a workbook's sheets before they are loaded.

The workbook library takes room for every cell between a sheet's corners, so one stray cell could exhaust the memory.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from logreg_gui.core.interrupt import checkpoint
from logreg_gui.files.tables.limits import Unreadable, is_too_sparse
from logreg_gui.i18n import _

Corner = tuple[int, int]  # a row and a column, from 0

_MOST_CELLS = 50_000_000
_BLOCK = 1 << 18
_FILLED_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]{0,200}?\br=["']([A-Za-z]+)(\d+)["'][^<>]{0,200}(?<!/)>(?!</)""")
_XLSX_ROW = re.compile(
    rb"""<(?:\w+:)?row\s[^<>]{0,200}?\br=["'](\d+)["'][^<>]{0,400}>\s*<(?:\w+:)?c(?![^<>]{0,200}\br=)"""
)


@dataclass
class Extent:
    """How far a sheet's values reach, and how many of them the file spells out."""

    rows: int = 0
    columns: int = 0
    values: int = 0
    merged: list[tuple[Corner, Corner]] | None = None  # None where the library finds the merged cells

    @property
    def is_too_large(self) -> bool:
        cells = self.rows * self.columns
        return cells > _MOST_CELLS or is_too_sparse(cells, self.values)

    def check(self) -> None:
        if self.is_too_large:
            message = _(
                "it reaches to row {rows:,} and column {columns:,}, which is too many cells. "
                "Delete any stray cells far from the table, or save the table as CSV."
            )
            raise Unreadable(message.format(rows=self.rows, columns=self.columns))


def measure_xlsx(archive: ZipFile, sheet: str) -> Extent:
    """From the cells themselves, as the size that a sheet declares may be absent or wrong."""
    extent, rest = Extent(), b""
    with archive.open(_xlsx_member(archive, sheet)) as file:
        while block := file.read(_BLOCK):
            checkpoint()
            text = rest + block
            rest = text[-400:]  # a tag may be cut in two
            cells = _FILLED_XLSX_CELL.findall(text)
            rows = [row for letters, row in cells] or _XLSX_ROW.findall(text)
            extent.rows = max([extent.rows, *map(int, rows)])
            extent.columns = max([extent.columns, *map(_column_number, {letters for letters, row in cells})])
            extent.values += len(cells)
    return extent


def _xlsx_member(archive: ZipFile, sheet: str) -> str:
    members = {name.casefold().replace("\\", "/"): name for name in archive.namelist()}
    book = ElementTree.fromstring(archive.read(members["xl/workbook.xml"]))
    links = ElementTree.fromstring(archive.read(members["xl/_rels/workbook.xml.rels"]))
    entry = next(entry for entry in book.iterfind("{*}sheets/{*}sheet") if entry.get("name") == sheet)
    link_id = next(value for key, value in entry.items() if key.endswith("}id"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == link_id)
    return members["xl/" + target.casefold().removeprefix("/").removeprefix("xl/")]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters[:8].upper())))


class OdsSurvey:
    """An ods workbook is loaded whole, so `content` is its XML without the rows of the sheets that are too large."""

    def __init__(self, content: bytes) -> None:
        self.extents: defaultdict[str, Extent] = defaultdict(lambda: Extent(merged=[]))
        self._extent = Extent()
        self._row = self._next_row = self._column = 0
        self._first_row_at: int | None = None
        self._kept = [0]  # the offsets at which keeping starts and stops, in turn
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        for start in range(0, len(content), _BLOCK):
            checkpoint()
            self._parser.Parse(content[start : start + _BLOCK])
        self._kept.append(len(content))
        self.content = b"".join(content[a:b] for a, b in zip(self._kept[::2], self._kept[1::2], strict=True))

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._add_cell(attributes)
        elif tag == "table:table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += abs(int(attributes.get("table:number-rows-repeated", 1)))
            self._first_row_at = self._first_row_at or self._parser.CurrentByteIndex
        elif tag == "table:table":
            self._extent = self.extents[attributes.get("table:name", "")]
            self._next_row, self._first_row_at = 0, None

    def _add_cell(self, attributes: dict[str, str]) -> None:
        extent, column = self._extent, self._column
        self._column += abs(int(attributes.get("table:number-columns-repeated", 1)))
        if any(key.startswith("office:") for key in attributes):
            extent.rows, extent.columns = self._next_row, max(extent.columns, self._column)
            extent.values += 1
            if (span := int(attributes.get("table:number-rows-spanned", 1))) > 1 and extent.merged is not None:
                extent.merged.append(((self._row, column), (self._row + span - 1, column)))

    def _end(self, tag: str) -> None:
        if tag == "table:table" and self._first_row_at and self._extent.is_too_large:
            self._kept += [self._first_row_at, self._parser.CurrentByteIndex]
