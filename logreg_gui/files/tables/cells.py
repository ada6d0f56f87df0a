"""What one cell means: a number, a gap, or text."""

import math
import re
from functools import cache

JOINER = "\0"  # between the cells of a chunk; a file that has one of its own is binary
TEXT_MARK = "'"  # as in a spreadsheet, what follows it is text, exactly as written

_GAPS = frozenset({"", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "+nan", "?"})
_SPREADSHEET_ERROR = re.compile(r"#(?:n/[abd]|nv|getting_data|[¡¿]?[^\W\d][\w/]*[!?])|err:\d{3}")
_TYPESET_SIGNS = dict.fromkeys("−–‒‐‑﹣－", "-") | {"＋": "+", "．": ".", "，": ","}
_GROUP_MARKS = " \xa0\u202f\u2009'’"
_OTHER_MARK = {".": ",", ",": "."}


def is_missing(cell: str) -> bool:
    text = cell.strip().lower()
    return text in _GAPS or (text[0] in "#e" and _SPREADSHEET_ERROR.fullmatch(text) is not None)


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
    try:
        value = float(plain(cell, decimal))
    except ValueError:
        return None
    return None if math.isnan(value) else value


def is_number(cell: str) -> bool:
    """Whether it is a number with either decimal mark."""
    return number(cell, ".") is not None or ("," in cell and number(cell, ",") is not None)


def is_text(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def marked(text: str) -> str:
    """The cell that stays text in a spreadsheet, and that `unmarked` turns back into `text`."""
    needs_closing = text != text.rstrip() or text.endswith(TEXT_MARK) or not text
    return TEXT_MARK + text + TEXT_MARK * needs_closing


def unmarked(cell: str) -> str | None:
    """The exact text of a cell that starts with the text mark."""
    text = cell.strip()
    if len(text) < 2 or not text.startswith(TEXT_MARK):
        return None
    return text[1:].removesuffix(TEXT_MARK)


def column_name(cell: str) -> str:
    exact = unmarked(cell)
    return " ".join(cell.split()) if exact is None else exact
