"""From the bytes of an xlsx, xls or ods workbook to the grid of one sheet."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from logreg_gui.core.interrupt import Cancelled
from logreg_gui.files.tables.cells import JOINER
from logreg_gui.files.tables.grid import SAMPLE_CELLS, SAMPLE_ROWS, Grid
from logreg_gui.files.tables.layout import find_layout, is_blank
from logreg_gui.files.tables.limits import Unreadable, check_bytes, quoted
from logreg_gui.i18n import _

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

    from logreg_gui.files.tables.extents import Extent

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Sheet(NamedTuple):
    name: str
    all_names: tuple[str, ...]
    grid: Grid


def is_workbook(file: BinaryIO) -> bool:
    start = file.read(4)
    file.seek(0)
    return start in (_ZIP, _OLD_OFFICE)


def read_workbook(data: bytes, wanted: str | None, progress: Callable[[float], None]) -> Sheet:
    """The sheet of that name or number, or else the first that holds a table, hidden ones last."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _explained():
        data, measure = _surveyed(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    visible_first = [sheet.name for sheet in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible)]
    too_narrow: Sheet | None = None
    problems: list[Unreadable] = []
    for name in visible_first if wanted is None else [_find(wanted, names)]:
        try:
            with _explained():
                measure(name).check()
                cells = book.get_sheet_by_name(name, load_merged_cells=False)
            sheet = Sheet(name, names, _read_sheet(cells, progress))
        except Unreadable as problem:
            problems.append(Unreadable(_("sheet {name}: {cause}").format(name=quoted(name), cause=problem)))
            continue
        if sheet.grid.width >= 3 and len(sheet.grid.layout.numeric) >= 2:
            return sheet
        too_narrow = too_narrow or sheet
    if too_narrow is None:
        raise problems[0] if problems else Unreadable(_("it has no sheets."))
    return too_narrow


@contextmanager
def _explained() -> Iterator[None]:
    """A damaged workbook raises all sorts, even a Rust panic, which is no `Exception`."""
    try:
        yield
    except (Unreadable, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise Unreadable(_("it is damaged, protected by a password, or not an xlsx, xls or ods workbook.")) from error


def _surveyed(data: bytes) -> tuple[bytes, Callable[[str], "Extent"]]:
    """The workbook in a form that is safe to open, and what measures a sheet by its name."""
    from zipfile import ZipFile

    from logreg_gui.files.tables.extents import Extent, OdsSurvey, measure_xlsx

    if data.startswith(_OLD_OFFICE):  # its grid is small enough
        return data, lambda sheet: Extent()
    archive = ZipFile(io.BytesIO(data))
    check_bytes(sum(member.file_size for member in archive.infolist()))
    if "content.xml" not in archive.namelist():
        is_binary = "xl/workbook.bin" in archive.namelist()
        return data, lambda sheet: Extent() if is_binary else measure_xlsx(archive, sheet)
    survey, repacked = OdsSurvey(archive.read("content.xml")), io.BytesIO()
    with ZipFile(repacked, "w") as copy:
        copy.writestr("content.xml", survey.content)
        for name in ("mimetype", "META-INF/manifest.xml"):
            copy.writestr(name, archive.read(name))
    return repacked.getvalue(), survey.extents.__getitem__


def _find(wanted: str, names: tuple[str, ...]) -> str:
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    known = by_number | {name.casefold(): name for name in names}
    if wanted.casefold() not in known:
        raise Unreadable(
            _("it has no sheet {name}. Its sheets are {names}.").format(
                name=quoted(wanted), names=", ".join(map(quoted, names))
            )
        )
    return known[wanted.casefold()]


def _read_sheet(sheet: "CalamineSheet", progress: Callable[[float], None]) -> Grid:
    if sheet.end is None:
        raise Unreadable(_("it is empty."))
    spelled = (list(map(_spell, row)) for row in sheet.iter_rows(preserve_errors=True))
    rows = ((number, row) for number, row in enumerate(spelled, 1) if not is_blank(row))
    at_a_time = max(10, SAMPLE_CELLS // sheet.width)
    top = list(islice(rows, min(at_a_time, 2 * SAMPLE_ROWS)))
    layout = find_layout([row for number, row in top], spaced=False)
    grid = Grid(layout, None)
    grid.add_rows(top[layout.start :])
    while block := list(islice(rows, at_a_time)):
        grid.add_rows(block)
        progress(block[-1][0] / (sheet.end[0] + 1))
    return grid


def _spell(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    is_error = type(cell).__name__ == "CellError"
    return "#N/A" if is_error else str(cell).replace(JOINER, "")
