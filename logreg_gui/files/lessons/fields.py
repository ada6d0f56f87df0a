"""Takes checked values out of a TOML table, and names the page and the key of any mistake."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from logreg_gui.core.data.dataset import MAX_COORDINATE
from logreg_gui.core.run.options import nearest
from logreg_gui.errors import InputError
from logreg_gui.state.lessons.errors import blaming
from logreg_gui.text.numbers import printable

T = TypeVar("T")
D = TypeVar("D")
MAX_TEXT = 2000


class Fields:
    def __init__(self, table: object, keys: Collection[str], page: int | None = None, path: str = "") -> None:
        self.page, self._path = page, path
        with blaming(page, path.rstrip(".") or "page"):
            if not isinstance(table, dict):
                raise InputError(f"It must be a table, not {shown(table)}.")
        self.values: dict[str, Any] = table
        for key in table:
            if key not in keys:
                self.refuse(key, f"There is no such key. {nearest(key[:60], keys)}")

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def refuse(self, key: str, cause: str) -> None:
        with blaming(self.page, self._path + key):
            raise InputError(cause)

    def need(self, key: str, read: Callable[[Any], T]) -> T:
        with blaming(self.page, self._path + key):
            if key not in self.values:
                raise InputError("It is missing.")
            return read(self.values[key])

    def get(self, key: str, read: Callable[[Any], T], default: D) -> T | D:
        return self.need(key, read) if key in self.values else default

    def table(self, key: str, keys: Collection[str]) -> "Fields":
        """An absent table is an empty one."""
        return Fields(self.values.get(key, {}), keys, self.page, f"{self._path}{key}.")

    def tables(self, key: str, keys: Collection[str], most: int) -> list["Fields"]:
        entries: tuple[object, ...] = self.get(key, list_of(lambda entry: entry, 0, most), ())
        return [Fields(each, keys, self.page, f"{self._path}{key}[{at}].") for at, each in enumerate(entries, 1)]


def shown(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 40 else text[:39] + "…"


def string(value: object, longest: int = MAX_TEXT) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"It must be text in quotes, not {shown(value)}.")
    if len(value) > longest:
        raise InputError(f"It has {len(value):,} characters, and the limit is {longest:,}.")
    return value


def name(value: object) -> str:
    return printable(" ".join(string(value, 80).split()))


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"It must be true or false, not {shown(value)}.")
    return value


def real(value: object, low: float = -MAX_COORDINATE, high: float = MAX_COORDINATE) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise InputError(f"It must be a number from {low:g} to {high:g}, not {shown(value)}.")
    return float(value)


def whole(value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise InputError(f"It must be a whole number from {low:,} to {high:,}, not {shown(value)}.")
    return value


def one_of(valid: Collection[str]) -> Callable[[object], str]:
    def read(value: object) -> str:
        if not isinstance(value, str) or value not in valid:
            raise InputError(f"It cannot be {shown(value)}. {nearest(shown(value), valid)}")
        return value

    return read


def list_of(read: Callable[[Any], T], fewest: int, most: int) -> Callable[[object], tuple[T, ...]]:
    def read_all(value: object) -> tuple[T, ...]:
        if not isinstance(value, list) or not fewest <= len(value) <= most:
            count = f"{most}" if fewest == most else f"{fewest} to {most:,}"
            raise InputError(f"It must be a list of {count} entries, not {shown(value)}.")
        return tuple(map(read, value))

    return read_all
