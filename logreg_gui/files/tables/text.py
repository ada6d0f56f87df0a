"""From the bytes of a text table to its grid."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import BinaryIO, TextIO

import numpy as np

from logreg_gui.core.data.dataset import MAX_COORDINATE
from logreg_gui.files.tables.cells import JOINER, is_number
from logreg_gui.files.tables.decimals import decimal_marks
from logreg_gui.files.tables.grid import MOST_ROWS_ABOVE, SAMPLE_CELLS, SAMPLE_ROWS, Grid
from logreg_gui.files.tables.layout import COMMENT_MARKS, find_layout, is_blank
from logreg_gui.files.tables.limits import MAX_LINE, Unreadable, WrongEncoding, quoted
from logreg_gui.files.tables.raw import RawTable, Request
from logreg_gui.files.tables.separators import SPACES, TAB, Separator, TextRow, find_separator
from logreg_gui.i18n import N_, _

_MOST_PROSE = 500  # lines; after so many, those without a digit are taken for data too
_COMMENT = re.compile(rf"\0\s*(?:{'|'.join(COMMENT_MARKS)})")
_BLOCK = 1 << 18  # characters; a few milliseconds' work, after which another thread gets its turn
_BINARY = N_("it is a binary file, in no format that can be read here.")
_END_MARKS = "\x1a\ufeff"  # DOS's end of file, and the byte-order mark of a file that was appended


def detect_encoding(file: BinaryIO) -> str:
    """chardet names it, from the first block that is not plain UTF-8."""
    blocks = iter(lambda: file.read(_BLOCK) + file.readline(MAX_LINE), b"")
    telling = next(
        (
            block
            for block in blocks
            if b"\0" in block or (not block.isascii() and "\ufffd" in block.decode(errors="replace"))
        ),
        None,
    )
    file.seek(0)
    if telling is None:
        return "utf-8"
    if b"\0" not in telling:  # chardet expects prose: numbers and repeated labels lead it astray
        telling = b" ".join(dict.fromkeys(word for word in re.split(rb"[,;\s]", telling) if not word.isascii()))
    import chardet  # loading it takes as long as loading numpy

    found = chardet.detect(telling[:_BLOCK], encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)[
        "encoding"
    ]
    if found is None:
        raise Unreadable(_(_BINARY))
    return found.lower()


def decoded(data: bytes, encoding: str | None = None) -> str:
    """A file's text, in the encoding that is given or else in whichever it has."""
    try:
        return data.decode(encoding or detect_encoding(io.BytesIO(data)), errors="replace").removeprefix("\ufeff")
    except (LookupError, UnicodeError):
        raise Unreadable(_("{name} is not a known encoding.").format(name=quoted(encoding or ""))) from None


def read_text(file: BinaryIO, encoding: str, request: Request) -> RawTable:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    stream = io.TextIOWrapper(file, encoding=encoding)
    try:
        lines = _Lines(stream, _END_MARKS + request.ignored)
        grid, separator = _read_top(lines, request)
        first, numeric = lines.count + 1, _plain_columns(grid)
        while block := lines.block():
            if not block.isspace() and not _add_regular(grid, block, first, numeric):
                grid.add_rows(_split(io.StringIO(block).readlines(), first, separator, lines))
                numeric &= _plain_columns(grid)
            first = lines.count + 1
            request.progress(file.tell() / size)
    except UnicodeError:
        raise WrongEncoding(
            _("it is not all {encoding} text. Choose another encoding, or save it as UTF-8.").format(encoding=encoding)
        ) from None
    finally:
        stream.detach()  # the file is its opener's to close
    return grid.finished()


class _Lines:
    """The text in whole lines, which it counts. Every line ends in a newline."""

    def __init__(self, stream: TextIO, ignored: str) -> None:
        self.stream, self.ignored = stream, ignored
        self.count = 0

    def __iter__(self) -> Iterator[str]:
        return iter(lambda: self.block(0), "")

    def block(self, size: int = _BLOCK) -> str:
        start, rest = self.stream.read(size), self.stream.readline(MAX_LINE + 1)
        text = start + rest
        if JOINER in text:
            raise Unreadable(_(_BINARY))
        if len(rest) > MAX_LINE:
            raise Unreadable(_("it has a line longer than the limit of {limit:,} characters.").format(limit=MAX_LINE))
        if text and not text.endswith("\n"):
            text += "\n"
        for mark in self.ignored:
            text = text.replace(mark, "")
        self.count += text.count("\n")
        return text


def _read_top(lines: _Lines, request: Request) -> tuple[Grid, Separator]:
    """Learn the separator and the layout from the first lines, and start the grid with them."""
    sample: list[str] = []
    telling: list[str] = []
    size = 0
    for line in lines:
        sample.append(line)
        if not line.startswith("# ") and (re.search(r"\d", line) or (len(sample) > _MOST_PROSE and line.strip())):
            telling.append(line)
            size += len(line)
        enough = len(telling) >= SAMPLE_ROWS or (len(telling) > 4 and size > 4 * SAMPLE_CELLS)
        if enough or len(sample) >= MOST_ROWS_ABOVE:
            break
    filled = [line for line in sample if line.strip()]
    if not filled:
        raise Unreadable(
            _("it is empty.") if len(sample) < MOST_ROWS_ABOVE else _("it starts with thousands of blank lines.")
        )
    separator = find_separator(filled)
    if separator.run and not request.spaces and not is_number(filled[-1].split()[0]):
        separator = TAB
    numbered = list(_split(sample, 1, separator, lines))
    layout = find_layout([row for number, row in numbered], separator == SPACES, request.has_header)
    grid = Grid(layout, separator)
    grid.add_rows(numbered[layout.start :])
    return grid, separator


def _plain_columns(grid: Grid) -> set[int]:
    """The columns whose latest cells are all numbers as `float` reads them, where a point cannot group thousands."""
    assert grid.separator is not None
    latest = [chunks[-1:] for chunks in grid.chunks]
    plain = set()
    for column, decimal in enumerate(decimal_marks(latest, grid.separator.character)):
        for chunk in latest[column]:
            is_text = isinstance(chunk, str)
            if not is_text or (_are_plain_numbers(str(chunk)) and decimal.mark == "." and not decimal.doubtful):
                plain.add(column)
    has_points = any(not isinstance(chunk, str) or "." in chunk for column in plain for chunk in latest[column])
    return plain if has_points or grid.separator.character != ";" else set()


def _are_plain_numbers(chunk: str) -> bool:
    try:
        return "_" not in chunk and not any(abs(float(cell)) >= 2**53 for cell in chunk.split(JOINER))
    except ValueError:
        return False


def _add_regular(grid: Grid, block: str, first: int, numeric: set[int]) -> bool:
    """Add a block in which every line is a plain row, by numpy, which is several times as fast as `csv`."""
    assert grid.separator is not None
    if '"' in block and (block.count('"') % 2 or ' "' in block):
        return False
    lines = block.split("\n")
    lines.pop()
    row_numbers = np.arange(first, first + len(lines), dtype=np.int32)
    kinds = np.dtype([(str(column), float if column in numeric else object) for column in range(grid.width)])
    between = None if grid.separator.run else grid.separator.character
    try:
        rows = np.loadtxt(lines, kinds, comments=None, delimiter=between, quotechar='"', ndmin=1)
    except ValueError:
        return False
    if len(rows) < len(lines):
        row_numbers = row_numbers[np.fromiter(map(bool, lines), bool)]
    if len(numeric) == grid.width:
        numbers = rows.view(float).reshape(len(rows), grid.width).T.copy()
    else:
        numbers = np.array([rows[str(column)] for column in sorted(numeric)])
    if len(rows) != len(row_numbers) or (numbers > MAX_COORDINATE).any() or (numbers < -MAX_COORDINATE).any():
        return False
    taken = iter(numbers)
    columns = [next(taken) if column in numeric else rows[str(column)].tolist() for column in range(grid.width)]
    if 0 not in numeric and _COMMENT.search(JOINER + JOINER.join(columns[0])):
        return False
    if not numeric and not all(map(str.strip, columns[0])) and any(map(is_blank, zip(*columns, strict=True))):
        return False
    grid.add_columns(columns, row_numbers)
    return True


def _split(own: list[str], first: int, separator: Separator, following: _Lines) -> Iterator[tuple[int, TextRow]]:
    """Rows with their line numbers. The last row takes further lines if a quoted cell runs on."""
    taken = 0

    def counted() -> Iterator[str]:
        nonlocal taken
        for line in chain(own, following):
            taken += 1
            yield line.replace('"', "") if line.startswith("# ") else line  # a comment's quotes open nothing

    rows = separator.split(counted())
    while taken < len(own):
        before = taken
        try:
            row = next(rows)
        except csv.Error:
            raise Unreadable(
                _("row {row:,} has a huge cell, or a quote that is never closed.").format(row=first + before)
            ) from None
        if taken > before + 1 and _swallowed_rows(row, separator):
            raise Unreadable(_("row {row:,} has a quote that is never closed.").format(row=first + before))
        yield first + before, row


def _swallowed_rows(row: TextRow, separator: Separator) -> bool:
    inner_lines = (line for cell in row for line in islice(cell.split("\n"), 1, None))
    return any(sum(map(is_number, line.split(separator.character))) >= 2 for line in inner_lines)
