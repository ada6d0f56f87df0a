"""From the spellings in a label column to its classes."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from logreg_gui.files.tables.cells import is_missing, number, unmarked

CellLabel = int | float | str

_INVISIBLE = re.compile("[\\s\u200b\u2060\ufeff]+")
_LABEL_NAME = re.compile(
    r"(?:.*[ _.-])?(?:labels?|class(?:es|e)?|target|outcome|result|response|category|species|diagnosis)"
    r"|klasse|clase|类别|标签"
)


def is_label_name(name: str) -> bool:
    """Whether people give this name to the column that they want predicted."""
    return _LABEL_NAME.fullmatch(name.strip().casefold()) is not None


def words_of(name: str) -> str:
    """A column's name as plain words: both NumKilled and num_killed give "num killed"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def loosely(text: str) -> str:
    """The same for texts that differ only in spaces, Unicode form or letter case."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text).casefold())


def label_key(text: str) -> str:
    """The same for spellings that are one class or level: 1 and 1.0, or high and High with a full stop."""
    value = number(text, ".")
    return repr(value) if value is not None and abs(value) < 2**53 else loosely(text).removesuffix(".") or text


def _tidy(text: str) -> str:
    return _INVISIBLE.sub(" ", unicodedata.normalize("NFC", text)).strip()


def classify(spellings: Sequence[str], decimal: str = ".") -> tuple[tuple[CellLabel, ...], list[int]]:
    """The sorted classes, and each spelling's class, or −1 for a gap. A class is named by its first spelling."""
    labels = _merge(spellings, decimal, label_key)
    if len(set(labels) - {None}) == 1:
        labels = _merge(spellings, decimal, _tidy)  # AA, Aa and aa
    found = {label for label in labels if label is not None}
    classes = sorted(found, key=_order)
    if any(isinstance(label, str) for label in found):
        classes = list(dict.fromkeys(map(str, classes)))
        labels = [None if label is None else str(label) for label in labels]
    index: dict[CellLabel | None, int] = {label: position for position, label in enumerate(classes)}
    return tuple(classes), [index.get(label, -1) for label in labels]


def _order(label: CellLabel) -> tuple[bool, float, str]:
    """Numbers come first and by their value, even when they are marked as text."""
    value = number(label, ".") if isinstance(label, str) else label
    return value is None, value or 0, str(label)


def _merge(spellings: Sequence[str], decimal: str, key: Callable[[str], str]) -> list[CellLabel | None]:
    first: dict[str, str] = {}

    def label(cell: str) -> CellLabel | None:
        if is_missing(cell) or not _tidy(cell):
            return None
        if (exact := unmarked(cell)) is not None:
            return exact
        value = number(cell, decimal)
        if value is not None and abs(value) < 2**53:  # beyond that, different labels would round to one
            return int(value) if value.is_integer() else value
        return first.setdefault(key(cell), _tidy(cell))

    return [label(cell) for cell in spellings]
