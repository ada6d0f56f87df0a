"""Measures and wraps text by a terminal's columns, of which a Chinese character takes two."""

import re
from unicodedata import combining, east_asian_width

WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60\U00020000-\U0003ffff"  # for a character class

_OPENING, _CLOSING = "（《「“(", "，。、；：？！）》」”…%),.;:?!"
# A line may end at a space or beside a wide character, but not inside a bracket's edge or before punctuation.
_AT_A_SPACE = "(?<= )(?! )"
_BREAK = f"{_AT_A_SPACE}|(?<![ {_OPENING}])(?:(?<=[{WIDE}])|(?=[{WIDE}]))(?![ {_CLOSING}])"


def has_chinese(text: str) -> bool:
    """A pattern with WIDE takes milliseconds to compile, which this spares English text."""
    return max(text, default="") >= WIDE[0] and re.search(f"[{WIDE}]", text) is not None


def columns_of(text: str) -> int:
    return sum(0 if combining(letter) else 2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def padded(text: str, width: int) -> str:
    return text + " " * (width - columns_of(text))


def wrapped(text: str, indent: str = "", width: int = 100) -> str:
    """In lines, of which all but the first are indented. Code and flags are never broken."""
    lines, text = [""], re.sub(r"[\t\n]", " ", text).replace("。 ", "。")
    for piece in re.split(_BREAK if has_chinese(text) else _AT_A_SPACE, text):
        if lines[-1].strip() and columns_of(lines[-1] + piece.rstrip(" ")) > width:
            lines.append(indent)
        lines[-1] += piece
    return "\n".join(line.rstrip(" ") for line in lines)
