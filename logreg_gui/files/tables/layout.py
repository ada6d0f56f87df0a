"""Tells the title, the header and the units from the data, by the first rows of a table."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from logreg_gui.files.tables.cells import column_name, is_missing, is_text, is_value, may_be_gap
from logreg_gui.files.tables.labels import is_label_name, loosely
from logreg_gui.files.tables.limits import Unreadable, check_shape
from logreg_gui.files.tables.notes import Note
from logreg_gui.files.tables.separators import TextRow
from logreg_gui.i18n import _

COMMENT_MARKS = ("#", "%", "//", "```")

_TYPES = "continuous discrete string time numeric categorical nominal text float double int integer real factor c d s t"
_ROLES = frozenset({"class", "target", "meta", "ignore", "weight", "c", "m", "i", "w"})
_UNITS = (
    "mm cm m km in ft µm um nm g kg mg lb lbs ms sec min h hr hrs hours days yr years ml l k v hz pa kpa bar mmhg "
    "eur usd pts points ppm unit units none year months weeks minutes seconds metres meters inches feet miles grams "
    "dollars euros percent pct score marks count degrees deg rad bpm kcal mol kw kwh binary boolean bool"
)
_UNITS_AND_TYPES = frozenset(f"{_TYPES} {_UNITS}".split())
_UNIT_PATTERN = re.compile(r"[(\[<{].*[)\]>}]|[\W_]+|°.*|\w{1,4}[/^]\S{1,6}|\w{1,2}[²³]")


class Layout(NamedTuple):
    start: int  # how many rows stand above the data
    names: list[str]  # one for each column; empty where it has none
    numeric: frozenset[int]  # the columns of numbers or dates
    notes: tuple[Note, ...] = ()


def is_blank(row: Sequence[str]) -> bool:
    return not "".join(row).strip()


def is_comment(row: TextRow, width: int, numeric: frozenset[int]) -> bool:
    """A row that starts like a comment is still data if it is shaped like data: a label may be #1."""
    first = row[0].strip()
    if not first.startswith(COMMENT_MARKS) or is_missing(first):
        return False
    stands_apart = first.split()[0] in COMMENT_MARKS and 0 in numeric
    return stands_apart or len(row) != width or not any(is_value(row[column]) for column in numeric)


def find_layout(rows: Sequence[TextRow], spaced: bool, has_header: bool = True) -> Layout:
    """`spaced` says that spaces separate the cells, so that any line of prose falls into many.

    Without `has_header`, a table of words starts with its data.
    """
    check_shape(0, max(map(len, rows), default=0))
    numbers = [{column for column, cell in enumerate(row) if is_value(cell)} for row in rows]
    prose = {index for index, row in enumerate(rows) if is_blank(row) or row[0].strip().split(" ")[0] in COMMENT_MARKS}
    with_numbers = [index for index, found in enumerate(numbers) if found and index not in prose]
    if not with_numbers or _are_mostly_words(rows, prose, with_numbers):
        return _layout_of_words(rows, prose, has_header)
    body = _Body(rows, spaced, numbers, with_numbers)
    above = [index for index in range(body.first) if not is_blank(rows[index])]
    if len(above) > 1 and (joined := body.names_in_two_rows(rows[above[-2]], rows[above[-1]])):
        return Layout(body.first, joined, body.numeric, (Note("two_row_header"),))
    header = body.find_header(above)
    if header is None:
        body.check_no_header_was_missed(above)
        start = next((index for index in above if body.is_flawed_data(rows[index])), body.first)
        return Layout(start, [""] * body.width, body.numeric)
    start = header + 1
    while start < body.first and body.is_annotation(rows[start], rows[header]):
        start += 1
    names = body.names_in(rows[header]) or []
    if header == body.numbered_header and "".join(names).isdecimal():
        names = []  # 0, 1, 2 would be mistaken for the columns' numbers
    notes = _annotations(rows[header + 1 : start])
    return Layout(start, names + [""] * (body.width - len(names)), body.numeric, notes)


def _annotations(rows: Sequence[TextRow]) -> tuple[Note, ...]:
    count = sum(any(map(str.isalnum, "".join(row))) and not _starts_as_comment(row) for row in rows)
    return (Note("annotation", number=count),) if count else ()


def _are_mostly_words(rows: Sequence[TextRow], prose: set[int], with_numbers: Sequence[int]) -> bool:
    """Whether the rows with numbers are few among those of their length, and not simply the last."""
    width = len(rows[with_numbers[-1]])
    alike = [index for index in range(with_numbers[0], len(rows)) if index not in prose and len(rows[index]) >= width]
    return len(alike) > 4 * len(with_numbers)


def _layout_of_words(rows: Sequence[TextRow], prose: set[int], has_header: bool) -> Layout:
    """In a table without numbers, the header is the first full row, unless its cells occur again further down."""
    filled = [index for index in range(len(rows)) if index not in prose]
    if not filled:
        raise Unreadable(_("it is empty."))
    width = Counter(len(rows[index]) for index in reversed(filled)).most_common(1)[0][0]
    alike = [index for index in filled if len(rows[index]) == width]
    fullest = max(len(_filled(rows[index])) for index in alike)
    first, *data = [index for index in alike if 2 * len(_filled(rows[index])) > fullest]

    def recurs(index: int) -> bool:
        below = [rows[other] for other in data if other > index]
        known = (
            loosely(cell) in (loosely(row[at]) for row in below) for at, cell in enumerate(rows[index]) if cell.strip()
        )
        return 2 * sum(known) >= fullest

    if not has_header or recurs(first):
        return Layout(first, [""] * width, frozenset())
    start = first + 1
    while start in data[:-1] and not recurs(start) and _describes_columns(rows[start]):
        start += 1
    return Layout(start, [*map(column_name, rows[first])], frozenset(), _annotations(rows[first + 1 : start]))


def _describes_columns(row: TextRow) -> bool:
    """Whether a row holds a survey's questions, or is a rule."""
    cells = _filled(row)
    return any(cell.endswith(("?", "？", "}")) and len(cell) > 1 for cell in cells) or not any(
        map(str.isalnum, "".join(cells))
    )


def _filled(row: TextRow) -> TextRow:
    return [cell.strip() for cell in row if cell.strip()]


def _length(row: TextRow) -> int:
    """The number of cells, without the empty ones at the end."""
    return max((index + 1 for index, cell in enumerate(row) if cell.strip()), default=0)


def _starts_as_comment(row: TextRow) -> bool:
    return row[0].lstrip().startswith(COMMENT_MARKS) and not is_missing(row[0])


class _Body:
    """What the plain data rows look like, against which the rows above them are judged."""

    def __init__(self, rows: Sequence[TextRow], spaced: bool, numbers: Sequence[set[int]], with_one: list[int]) -> None:
        self.rows, self.spaced = rows, spaced
        with_two = [index for index in with_one if len(numbers[index]) > 1]
        data = with_two if 4 * len(with_two) >= len(with_one) else with_one
        self.width = Counter(len(rows[index]) for index in reversed(data)).most_common(1)[0][0]
        data = [index for index in data if len(rows[index]) == self.width]
        self.used = max(_length(rows[index]) for index in data)
        self.cells = list(zip(*(rows[index] for index in data), strict=True))
        counts = Counter(column for index in data for column in numbers[index])
        self.numeric = frozenset(
            column
            for column, count in counts.items()
            if 2 * count >= sum(not is_missing(cell) and not may_be_gap(cell) for cell in self.cells[column])
        )
        self.first = next((index for index in data if not self._texts_among_numbers(rows[index])), data[0])
        self.numbered_header = data[0] if self.first == data[0] and self._is_numbered_header(rows[data[0]]) else None

    def _texts_among_numbers(self, row: TextRow) -> TextRow:
        return [
            cell for column, cell in enumerate(row) if column in self.numeric and is_text(cell) and not may_be_gap(cell)
        ]

    def _numbers(self, row: TextRow) -> TextRow:
        return [cell for column, cell in enumerate(row) if column in self.numeric and is_value(cell)]

    def _has_a_known_label(self, row: TextRow) -> bool:
        return any(
            self._could_hold_labels(column) and not is_missing(cell) and loosely(cell) in map(loosely, cells)
            for column, (cell, cells) in enumerate(zip(row, self.cells, strict=False))
            if column not in self.numeric or is_value(cell)
        )

    def _could_hold_labels(self, column: int) -> bool:
        return column not in self.numeric or 2 * len(set(self.cells[column])) <= len(self.cells[column])

    def _is_numbered_header(self, row: TextRow) -> bool:
        """Names that are numbers: 0,1,2 as pandas writes an unnamed frame, or 2019,2020,result."""
        *leading, last = _filled(row)
        if len(leading) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in leading):
            return False
        below = [_filled(list(cells[1:])) for cells in self.cells[: _length(row)]]
        if len(below[-1]) < 3 or last in below[-1]:
            return False
        if is_label_name(last):
            return True
        counts_from_zero = [*leading, last] == [str(count) for count in range(len(leading) + 1)]
        unlike_the_data = not row[0].strip() or not any(cell.isdecimal() for cell in below[0])
        return counts_from_zero and unlike_the_data

    def names_in(self, row: TextRow) -> list[str] | None:
        """The row as one name for each column, if it has that shape."""
        if _starts_as_comment(row) and not re.fullmatch(r"%.*|#|# of .*", row[0].strip()):
            row = [row[0].lstrip("#/ "), *row[1:]]
            if _length(row) == 1 and len(words := row[0].replace(",", " ").split()) == self.used:
                row = words
        elif self.spaced and row[0] in COMMENT_MARKS and len(row) > self.width:
            row = row[1:]
        if len(row) == self.used - 1 and self._has_row_names():
            row = ["", *row]  # R writes no name above its row names
        fits = len(row) == self.width if self.spaced else len(row) >= self.used
        in_use = sum(any(map(str.strip, cells)) for cells in self.cells)
        if not fits or len(_filled(row)) < max(min(2, in_use), in_use // 2 + 1):
            return None
        return [column_name(cell) for cell in row[: max(_length(row), self.width)]]

    def _has_row_names(self) -> bool:
        names = _filled(list(self.cells[0]))
        are_measurements = 0 in self.numeric and not all(name.isdecimal() for name in names)
        is_wide_enough = self.used > 3 or (self.used == 3 and names[:3] == ["1", "2", "3"])
        return is_wide_enough and len(set(names)) == len(names) and not are_measurements

    def names_in_two_rows(self, upper: TextRow, lower: TextRow) -> list[str] | None:
        """The names, if it takes both rows to tell the columns apart. An upper cell spans the next empty ones."""
        rows = (upper, lower)
        if self.spaced or any(len(row) > self.width or _starts_as_comment(row) or self._numbers(row) for row in rows):
            return None
        groups, parts = ([*map(column_name, row), *[""] * (self.width - len(row))] for row in rows)
        in_use = [column for column, cells in enumerate(self.cells) if any(map(str.strip, cells))]
        if not (groups[in_use[0]] and parts[in_use[0]]) and len(in_use) > 3 and len(_filled(upper)) < 2:
            in_use = in_use[1:]  # an index needs no name

        def are_names(names: list[str]) -> bool:
            return len({names[column] for column in in_use} - {""}) == len(in_use)

        if are_names(groups) or self._has_a_known_label(lower):
            return None
        if are_names(parts):
            return parts if len(set(_filled(upper))) < len(_filled(upper)) else None
        names, group = [], ""
        for above, part in zip(groups, parts, strict=True):
            group = above or group
            names.append(" ".join(dict.fromkeys(filter(None, (group, part)))) if part else above)
        if len(set(_filled(parts))) == len(_filled(parts)):
            names = [part or above for above, part in zip(groups, parts, strict=True)]
        return names if are_names(names) else None

    def _could_be_header(self, row: TextRow) -> bool:
        names = self.names_in(row)
        if names is None:
            return False
        cells = names if _starts_as_comment(row) or len(row) < len(names) else row
        texts = self._texts_among_numbers(cells)
        is_known, is_mistyped = self._has_a_known_label(cells), any(map(_is_mistyped, texts))
        if self._numbers(cells):  # a header such as age,2020,label
            named = len(texts) > 1 or any(map(is_label_name, names))
            return bool(texts) and named and not is_known and not is_mistyped
        has_a_gap = any(cell.strip() and is_missing(cell) for cell in cells)
        return bool(texts) and not (is_known and (is_mistyped or has_a_gap))

    def find_header(self, above: Sequence[int]) -> int | None:
        """The lowest row that could name the columns, unless it only annotates the one above it."""
        candidates = [index for index in above if self._could_be_header(self.rows[index])]
        candidates = [index for index in candidates if not _starts_as_comment(self.rows[index])] or candidates
        if not candidates:
            return self.numbered_header
        header = candidates.pop()
        while candidates and candidates[-1] == header - 1:
            row, upper = self.rows[header], self.rows[header - 1]
            like_data = self._has_a_known_label(row) or self._numbers(row) or len(_filled(row)) < len(_filled(upper))
            outranked = not self.spaced and _claim_to_header(upper) >= max(_claim_to_header(row), 1)
            if not (like_data or outranked or self.is_annotation(row, upper)):
                break
            header = candidates.pop()
        return header

    def is_annotation(self, row: TextRow, header: TextRow) -> bool:
        """Whether a row under the header gives units, types, roles or questions, or is a rule or a comment."""
        if not "".join(row).strip("-–— \t") or is_comment(row, self.width, self.numeric):
            return True
        if self._numbers(row) or self._has_a_known_label(row):
            return False
        cells = [cell.casefold() for cell in _filled(row)]
        if len(cells) < len(_filled(header)) and _ROLES.issuperset(cells):
            return True
        are_phrases = any(len(cell.split()) > 2 for cell in self._texts_among_numbers(row)) or _describes_columns(row)
        if are_phrases and len(self._texts_among_numbers(row)) == len(self.numeric):
            return True
        if not self._texts_among_numbers(row) or any(map(is_label_name, cells)):
            return False
        units = sum(cell in _UNITS_AND_TYPES or _UNIT_PATTERN.fullmatch(cell) is not None for cell in cells)
        if 2 * units >= len(cells):
            return True
        # Words that we do not know are units only where they cannot be a point: a point would have a label.
        over_labels = any(any(map(str.isalnum, cell)) for column, cell in enumerate(row) if column not in self.numeric)
        says_less = sum(any(map(str.isalnum, cell)) for cell in cells) < len(_filled(header)) and not over_labels
        return len(cells) > 1 and says_less and not any(map(_is_mistyped, cells))

    def is_flawed_data(self, row: TextRow) -> bool:
        """Whether a row above the first sound one is data with a gap or a typo, and no title."""
        if is_comment(row, self.width, self.numeric):
            return False
        if not self._texts_among_numbers(row):
            return bool(self._numbers(row)) or len(row) == self.width
        return len(row) == self.width and bool(self._numbers(row) or self._has_a_known_label(row))

    def check_no_header_was_missed(self, above: Sequence[int]) -> None:
        row = self.rows[above[-1]] if above else []
        single_words = all(len(cell.split()) == 1 and is_text(cell) for cell in row)
        if not self.spaced and 3 <= len(row) < self.used and single_words:
            raise Unreadable(
                _(
                    "its header names {count} columns, but its rows have {width} values. "
                    "A value that contains the separator needs quotes around it."
                ).format(count=len(row), width=self.used)
            )


def _claim_to_header(row: TextRow) -> int:
    """2 for a row with a name such as label or x1, 1 for one of single words, and 0 for what may be a title."""
    words = [cell for cell in _filled(row) if len(cell.split()) == 1]
    names_a_role = any(is_label_name(word) or loosely(word) in ("x1", "x", "y") for word in words)
    return 2 if names_a_role else int(len(words) == len(_filled(row)))


def _is_mistyped(cell: str) -> bool:
    """Whether text looks like an attempt at a number, such as 3.4.5, 12cm or ~7."""
    return re.match(r"[^\w']*\d", cell) is not None
