"""From the bytes of an xlsx, xls or ods workbook to the cells of one sheet."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from logreg_gui.files.tables.cells import spell_cell
from logreg_gui.files.tables.grid import table_of_rows
from logreg_gui.files.tables.layout import is_blank
from logreg_gui.files.tables.limits import Unreadable, refusing_damage
from logreg_gui.files.tables.notes import Note
from logreg_gui.files.tables.raw import RawTable, read_one_of
from logreg_gui.files.tables.separators import TextRow
from logreg_gui.i18n import _

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

    from logreg_gui.files.tables.formats.extents import Corner, Extent

_KINDS = "xlsx/xls/ods"


def read_workbook(data: bytes, wanted: str | None, progress: Callable[[float], None]) -> RawTable:
    """The sheet of that name or number, or else the first that holds a table, hidden ones last."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with refusing_damage(_KINDS):
        data, measure = _surveyed(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))

    def read(name: str) -> RawTable:
        with refusing_damage(_KINDS):
            (extent := measure(name)).check()
            sheet = book.get_sheet_by_name(name, load_merged_cells=extent.merged is None)
            merged = sheet.merged_cell_ranges if extent.merged is None else extent.merged
        return _read_sheet(sheet, merged, progress)

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible_first = sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return read_one_of([sheet.name for sheet in sheets], wanted, read, [sheet.name for sheet in visible_first])


def _surveyed(data: bytes) -> tuple[bytes, Callable[[str], "Extent"]]:
    """The workbook in a form that is safe to open, and what measures a sheet by its name."""
    from zipfile import ZipFile

    from logreg_gui.files.tables.formats.extents import Extent, OdsSurvey, measure_xlsx

    if not data.startswith(b"PK"):  # the grid of an xls is small enough
        return data, lambda sheet: Extent()
    archive = ZipFile(io.BytesIO(data))
    if "content.xml" not in archive.namelist():
        is_binary = "xl/workbook.bin" in archive.namelist()
        return data, lambda sheet: Extent() if is_binary else measure_xlsx(archive, sheet)
    survey, repacked = OdsSurvey(archive.read("content.xml")), io.BytesIO()
    with ZipFile(repacked, "w") as copy:
        copy.writestr("content.xml", survey.content)
        for name in ("mimetype", "META-INF/manifest.xml"):
            copy.writestr(name, archive.read(name))
    return repacked.getvalue(), survey.extents.__getitem__


def _read_sheet(
    sheet: "CalamineSheet", merged: "list[tuple[Corner, Corner]]", progress: Callable[[float], None]
) -> RawTable:
    if sheet.start is None or sheet.end is None:
        raise Unreadable(_("it is empty."))
    left, height = sheet.start[1], sheet.end[0] + 1
    spans: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)  # by its top row: a cell's column and bottom row
    for (top, column), (bottom, _right) in merged:
        if bottom > top and 0 <= column - left < sheet.width:
            spans[top].append((column - left, bottom))
    filled_down: list[int] = []

    def rows() -> Iterator[TextRow]:
        all_cells: Iterable[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        open_spans: dict[int, tuple[int, str]] = {}
        for index, cells in enumerate(all_cells):
            row = ["#N/A" if type(cell).__name__ == "CellError" else spell_cell(cell) for cell in cells]
            if not is_blank(row):
                for column in [column for column, (bottom, text) in open_spans.items() if index <= bottom]:
                    row[column] = open_spans[column][1]
                    filled_down[:] = [index + 1]
            open_spans |= {column: (bottom, row[column]) for column, bottom in spans.get(index, ())}
            if index % 1000 == 0:
                progress(index / height)
            yield row

    table = table_of_rows(rows(), sheet.width)
    has_filled_data = bool(filled_down) and filled_down[0] >= table.row_numbers[0]
    return replace(table, notes=(*table.notes, Note("merged_cells"))) if has_filled_data else table
