"""From the bytes of a text table to its grid."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import BinaryIO, TextIO

import numpy as np

from logreg_gui.files.tables.cells import JOINER, is_number
from logreg_gui.files.tables.grid import MOST_ROWS_ABOVE, SAMPLE_CELLS, SAMPLE_ROWS, Grid
from logreg_gui.files.tables.layout import COMMENT_MARKS, find_layout
from logreg_gui.files.tables.limits import MAX_LINE, Unreadable, WrongEncoding, quoted
from logreg_gui.files.tables.separators import SPACES, Row, Separator, find_separator
from logreg_gui.i18n import N_, _

_BLOCK = 1 << 17  # characters; a few milliseconds' work, after which another thread gets its turn
_BINARY = N_("it is a binary file, in no format that can be read here.")
_END_MARKS = "\x1a\ufeff"  # DOS's end of file, and the byte-order mark of a file that was appended


def detect_encoding(file: BinaryIO) -> str:
    """chardet names it, from the first block that is not plain UTF-8."""
    blocks = iter(lambda: file.read(_BLOCK) + file.readline(MAX_LINE), b"")
    telling = next((block for block in blocks if b"\0" in block or "\ufffd" in block.decode(errors="replace")), None)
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


def decoded(data: bytes) -> str:
    """A file's text, in whichever encoding it has."""
    return data.decode(detect_encoding(io.BytesIO(data)), errors="replace").removeprefix("\ufeff")


def read_text(file: BinaryIO, encoding: str, progress: Callable[[float], None], ignored: str) -> Grid:
    """`ignored` holds characters to read past."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    try:
        stream = io.TextIOWrapper(file, encoding=encoding)
    except LookupError:
        raise Unreadable(_("{name} is not a known encoding.").format(name=quoted(encoding))) from None
    try:
        lines = _Lines(stream, _END_MARKS + ignored)
        grid = _read_top(lines)
        first = lines.count + 1
        while block := lines.block():
            if not block.isspace():
                _add_block(grid, block, first, lines)
            first = lines.count + 1
            progress(file.tell() / size)
    except UnicodeError:
        raise WrongEncoding(
            _("it is not all {encoding} text. Choose another encoding, or save it as UTF-8.").format(encoding=encoding)
        ) from None
    finally:
        stream.detach()  # the file is its opener's to close
    return grid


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


def _read_top(lines: _Lines) -> Grid:
    """Learn the separator and the layout from the first lines, and start the grid with them."""
    sample: list[str] = []
    telling: list[str] = []
    size = 0
    for line in lines:
        sample.append(line)
        if not line.startswith("# ") and re.search(r"\d", line):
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
    if filled[0].lstrip().startswith(("<?xml", "<!DOCTYPE", "<!doctype", "<html", "{")):
        raise Unreadable("it holds HTML, XML or JSON, not a table. Save the table as CSV or xlsx.")
    separator = find_separator(filled)
    numbered = list(_split(sample, 1, separator, lines))
    layout = find_layout([row for number, row in numbered], spaced=separator == SPACES)
    grid = Grid(layout, separator)
    grid.add_rows(numbered[layout.start :])
    return grid


def _add_block(grid: Grid, block: str, first: int, lines: _Lines) -> None:
    assert grid.separator is not None
    numbers, filled = np.arange(first, lines.count + 1), block[:-1].split("\n")
    if "" in filled:
        numbers, filled = first + np.flatnonzero(np.fromiter(map(bool, filled), bool)), [*filter(None, filled)]
    has_plain_quotes = '"' not in block or (block.count('"') % 2 == 0 and ' "' not in block)
    if has_plain_quotes and (columns := _split_regular(filled, grid.separator, grid.width)):
        grid.add_columns(columns, numbers)
    else:
        grid.add_rows(_split(io.StringIO(block).readlines(), first, grid.separator, lines))


def _split_regular(lines: list[str], separator: Separator, width: int) -> list[Row] | None:
    """The columns of a block in which every line is a plain row. This is several times as fast as `csv`."""
    try:
        between = None if separator.run else separator.character
        cells = np.loadtxt(lines, object, comments=None, delimiter=between, quotechar='"', ndmin=2)
    except ValueError:
        return None
    if cells.shape != (len(lines), width):
        return None
    columns: list[Row] = cells.T.tolist()
    starts = "".join(columns[0])
    if any(mark in starts for mark in COMMENT_MARKS):
        return None
    has_blank_row = not all(map(str.strip, columns[0])) and not all(
        map(str.strip, map("".join, zip(*columns, strict=True)))
    )
    return None if has_blank_row else columns


def _split(own: list[str], first: int, separator: Separator, following: _Lines) -> Iterator[tuple[int, Row]]:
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


def _swallowed_rows(row: Row, separator: Separator) -> bool:
    inner_lines = (line for cell in row for line in islice(cell.split("\n"), 1, None))
    return any(sum(map(is_number, line.split(separator.character))) >= 2 for line in inner_lines)
