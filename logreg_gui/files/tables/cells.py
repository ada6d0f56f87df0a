"""What one cell means: a number, a gap, or text."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from logreg_gui.core.arrays import Floats
from logreg_gui.files.tables.dates import days

Chunk = str | Floats  # many cells of one column: as one string, or as numbers with NaN for a gap

JOINER = "\0"  # between the cells of a chunk; a file that has one of its own is binary
TEXT_MARK = "'"  # as in a spreadsheet, what follows it is text, exactly as written

_GAPS = frozenset({"", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "+nan", "?"})
_SPREADSHEET_ERROR = re.compile(r"#(?:n/[abd]|nv|getting_data|[¡¿]?[^\W\d][\w/]*[!?])|err:\d{3}")
_TYPESET_SIGNS = dict.fromkeys("−–‒‐‑﹣－", "-") | {"＋": "+", "．": ".", "，": ","}
_MAYBE_GAP = re.compile(r"\.{1,3}|\.[a-z_]|[-−–—]{1,2}|null|missing|\\n|\$sysmis", re.IGNORECASE)
_UNIT = re.compile(r"%|R\$|[$€£¥￥₹₩₽]")
_NUMBER_START = re.compile(r"\W*(?:R\$\W*)?(?:\d|inf)", re.IGNORECASE)
_ACCOUNTANTS_MINUS = re.compile(r"(?<![^\0]) ?(?:\((\d[\d., ]{0,40})\)|(\d[\d., ]{0,40})-) ?(?![^\0])")
_GROUP_MARKS = " \xa0\u202f\u2009'’"
_OTHER_MARK = {".": ",", ",": "."}


def is_missing(cell: str) -> bool:
    text = cell.strip().lower()
    return text in _GAPS or (text[0] in "#e" and _SPREADSHEET_ERROR.fullmatch(text) is not None)


def may_be_gap(cell: str) -> bool:
    """Whether it is a gap as Stata, SPSS, SAS or a database writes one. Elsewhere it could be a label."""
    return _MAYBE_GAP.fullmatch(cell.strip()) is not None


def unit_of(cells: Sequence[str]) -> str:
    """The sign for per cent or a currency that half of these cells carry, if any."""
    signs = Counter(found[0] for found in map(_UNIT.search, cells) if found)
    return next((sign for sign, count in signs.most_common(1) if 2 * count >= len(cells)), "")


def without_unit(text: str, unit: str) -> str:
    """A cell or a chunk with the sign taken off either end of each number."""
    if not unit:
        return text
    text = re.sub(rf"(?<=[\d.])\s?{re.escape(unit)}(?=[\s)]*(?:\0|$))", "", text)
    return text if unit == "%" else re.sub(rf"(?<![\w.,]){re.escape(unit)}\s{{0,20}}", "", text)


def with_leading_minus(text: str) -> str:
    """A cell or a chunk in which an accountant's (12.5) and 12.5- have become -12.5."""
    if ")" not in text and "-\0" not in text and not text.endswith("-"):
        return text
    return _ACCOUNTANTS_MINUS.sub(r"-\1\2", text)


def spell_number(value: float) -> str:
    """Exactly, and without a decimal mark, so that it reads the same in a column that has either."""
    text = repr(value).removesuffix(".0")
    if "." not in text:
        return text
    digits, _, exponent = text.partition("e")
    whole, _, fraction = digits.partition(".")
    return f"{whole}{fraction}e{int(exponent or 0) - len(fraction)}"


def spell_cell(value: object) -> str:
    """A value from a workbook, from JSON or from an array, as a text file would have it."""
    if isinstance(value, float):
        return spell_number(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return "" if value is None else str(value).replace(JOINER, "")


@cache
def _thousands_separator(decimal: str) -> re.Pattern[str]:
    """Matches only where digits are really grouped, in threes or the Indian way: never in 0,123 or 3.4.5."""
    mark, point = f"[{_OTHER_MARK[decimal]}{_GROUP_MARKS}]", re.escape(decimal)
    before = rf"(?<=\d.)(?<!\d{{4}}.)(?<!(?<!\d)0.)(?<!{point}\d.)(?<!{point}\d\d.)(?<!{point}\d{{3}}.)"
    return re.compile(rf"{mark}{before}(?=(?:\d\d{mark}){{0,6}}\d{{3}}(?!\d))")


def plain(text: str, decimal: str) -> str:
    """Respell a cell, or a whole chunk, so that `float` takes just the numbers written with this decimal mark."""
    other = _OTHER_MARK[decimal]
    if not text.isascii():
        for typeset, typed in _TYPESET_SIGNS.items():
            text = text.replace(typeset, typed)
    if any(mark in text for mark in other + _GROUP_MARKS):
        text = _thousands_separator(decimal).sub("", text).replace(other, "!")
    return text.replace(decimal, ".").replace("_", "!")


def number(cell: str, decimal: str) -> float | None:
    is_plain = cell.isdecimal() or (decimal == "." and cell.replace(".", "", 1).isdecimal())
    try:
        value = float(cell if is_plain else plain(cell, decimal))
    except ValueError:
        return None
    return None if math.isnan(value) else value


def is_number(cell: str) -> bool:
    """Whether it is a number with either decimal mark, and perhaps a sign for per cent or a currency."""
    if not _NUMBER_START.match(cell):
        return False
    if sign := _UNIT.search(cell):
        cell = without_unit(cell, sign[0])
    if "." in cell or "," in cell:  # a bare (1) is as likely to name a column
        cell = with_leading_minus(cell)
    return number(cell, ".") is not None or ("," in cell and number(cell, ",") is not None)


def is_value(cell: str) -> bool:
    return is_number(cell) or days(cell) is not None or days(cell, day_first=False) is not None


def is_text(cell: str) -> bool:
    return not is_missing(cell) and not is_value(cell)


def marked(text: str) -> str:
    """The cell that stays text in a spreadsheet, and that `unmarked` turns back into `text`."""
    needs_closing = text != text.rstrip() or text.endswith(TEXT_MARK) or not text
    return TEXT_MARK + text + (TEXT_MARK if needs_closing else "")


def unmarked(cell: str) -> str | None:
    """The exact text of a cell that starts with the text mark."""
    text = cell.strip()
    if len(text) < 2 or not text.startswith(TEXT_MARK):
        return None
    return text[1:].removesuffix(TEXT_MARK)


def column_name(cell: str) -> str:
    exact = unmarked(cell)
    return " ".join(cell.split()) if exact is None else exact
