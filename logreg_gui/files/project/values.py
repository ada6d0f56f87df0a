"""Arrays and labels as JSON, and the checked reading of a JSON object."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from math import inf, isfinite, prod
from typing import Any, NoReturn, TypeVar

import numpy as np

from logreg_gui.errors import InputError

T = TypeVar("T")
Array = np.ndarray[Any, Any]
Shape = tuple[int | None, ...]  # None is any length

_TYPES = {"float64": "<f8", "uint8": "u1", "bool": "u1"}
_MOST_WRITTEN_OUT = 1000
_PIECE_BYTES = 3 << 18  # about a millisecond's work
_LARGEST_WHOLE = 2**48
_REQUIRED: Any = object()
# Labels that JSON has no value for, each with its way back from text.
_LABEL_TYPES: dict[str, tuple[type, Callable[[str], Any]]] = {
    "float": (float, float),
    "bytes": (bytes, bytes.fromhex),
    "date": (date, date.fromisoformat),
    "datetime": (datetime, datetime.fromisoformat),
    "datetime64": (np.datetime64, np.datetime64),
}


@dataclass(frozen=True, eq=False)
class Piece:
    """Some of a large array's bytes, turned into text only as they are written."""

    data: Array

    def encoded(self) -> dict[str, str]:
        return {"base64": b64encode(self.data.tobytes()).decode()}


def decode_piece(text: str) -> bytes:
    return b64decode(text, validate=True)


def encode_array(array: Array) -> dict[str, Any]:
    """Written out where that is short and JSON has the numbers, and otherwise as its bytes."""
    kind = array.dtype.name
    stored = np.ascontiguousarray(array, _TYPES[kind]).ravel()
    heading = {"type": kind, "shape": array.shape}
    if stored.size <= _MOST_WRITTEN_OUT and np.isfinite(stored).all():
        return heading | {"values": stored.tolist()}
    data = stored.view(np.uint8)
    return heading | {"pieces": [Piece(data[at : at + _PIECE_BYTES]) for at in range(0, len(data), _PIECE_BYTES)]}


def encode_label(label: Any) -> Any:
    """A label of a type that is not provided for becomes its text."""
    if isinstance(label, np.number | np.bool_ | np.character):
        label = label.item()
    if type(label) in (str, int, bool) or (type(label) is float and isfinite(label)):
        return label
    for name, (kind, _) in _LABEL_TYPES.items():
        if type(label) is kind:
            return {"type": name, "text": label.hex() if isinstance(label, bytes) else str(label)}
    return str(label)


class Fields:
    """A JSON object, or a list by its indices. Whatever is missing or wrong is a ValueError that says where."""

    def __init__(self, content: dict[Any, Any], place: str) -> None:
        self.content, self.place = content, place

    def __len__(self) -> int:
        return len(self.content)

    def has(self, key: str) -> bool:
        return self.content.get(key) is not None

    def refuse(self, key: str | int, fault: str) -> NoReturn:
        raise InputError(f"“{self._place_of(key)}” {fault}.")

    def _place_of(self, key: str | int) -> str:
        return f"{self.place}[{key}]" if isinstance(key, int) else f"{self.place}.{key}".removeprefix(".")

    def _get(self, key: str | int, kinds: tuple[type, ...], called: str, default: Any = _REQUIRED) -> Any:
        value = self.content.get(key)
        if value is None:
            return self.refuse(key, "is missing") if default is _REQUIRED else default
        return value if type(value) in kinds else self.refuse(key, f"is not {called}")

    def part(self, key: str | int, default: dict[str, Any] = _REQUIRED) -> "Fields":
        return Fields(self._get(key, (dict,), "an object", default), self._place_of(key))

    def each(self, key: str, read: Callable[["Fields", int], T], least: int = 0, most: float = inf) -> list[T]:
        """A list, with every entry read by `read(list, index)`."""
        entries = Fields(dict(enumerate(self._get(key, (list,), "a list", []))), self._place_of(key))
        if not least <= len(entries) <= most:
            self.refuse(key, f"has too {'few' if len(entries) < least else 'many'} entries")
        return [read(entries, index) for index in range(len(entries))]

    def text(self, key: str | int, default: str = _REQUIRED) -> str:
        return str(self._get(key, (str,), "text", default))

    def flag(self, key: str, default: bool = False) -> bool:
        return bool(self._get(key, (bool,), "true or false", default))

    def whole(self, key: str | int, default: int = _REQUIRED, *, below: float = _LARGEST_WHOLE) -> int:
        value: int = self._get(key, (int,), "a whole number", default)
        return value if 0 <= value < below else self.refuse(key, "is out of range")

    def number(self, key: str | int, default: float = _REQUIRED, *, low: float = -1e308, high: float = 1e308) -> float:
        value = self._get(key, (int, float), "a number", default)
        return float(value) if low <= value <= high else self.refuse(key, "is out of range")

    def pair(self, key: str, *, low: float = -1e308) -> tuple[float, float]:
        first, second = self.each(key, lambda entries, index: entries.number(index, low=low), 2, 2)
        return first, second

    def label(self, key: int) -> Any:
        if type(self.content[key]) is not dict:
            label = self._get(key, (str, int, float, bool), "a label")
        else:
            typed = self.part(key)
            if typed.text("type") not in _LABEL_TYPES:
                self.refuse(key, "is of an unknown type")
            label = _LABEL_TYPES[typed.text("type")][1](typed.text("text"))
        return label if label == label else self.refuse(key, "is not a label")

    def array(self, key: str | int, kind: str | None = None, *, finite: bool = False) -> Array:
        stored = self.part(key)
        found, shape = stored.text("type"), stored.each("shape", Fields.whole, 1, 4)
        if found not in _TYPES or kind not in (None, found):
            self.refuse(key, "is of the wrong type")
        flat = stored._unpacked(_TYPES[found]) if stored.has("pieces") else stored._written_out(_TYPES[found])
        if flat.size != prod(shape) or max(shape) > 2**31:
            self.refuse(key, "has more or fewer values than its shape says")
        if finite and not np.isfinite(flat).all():
            self.refuse(key, "has a number that is not finite")
        return flat.astype(found, copy=False).reshape(shape)

    def floats(self, key: str | int, shape: Shape, *, finite: bool = True) -> Array:
        array = self.array(key, "float64", finite=finite)
        return array if has_shape(array, shape) else self.refuse(key, "has the wrong shape")

    def _unpacked(self, stored_as: str) -> Array:
        pieces = self.each("pieces", lambda entries, index: entries._get(index, (bytes,), "base64"), 1)
        data = np.concatenate([np.frombuffer(piece, np.uint8) for piece in pieces])
        return (
            data.view(stored_as) if len(data) % np.dtype(stored_as).itemsize == 0 else self.refuse("pieces", "is cut")
        )

    def _written_out(self, stored_as: str) -> Array:
        values = self._get("values", (list,), "a list")
        if not set(map(type, values)) <= ({int} if stored_as == "u1" else {int, float}):
            self.refuse("values", "has an entry that is not a number of its type")
        try:
            return np.array(values, stored_as)
        except OverflowError:
            self.refuse("values", "has a number that is out of range")


def has_shape(array: Array, shape: Shape) -> bool:
    return array.ndim == len(shape) and all(want in (None, size) for want, size in zip(shape, array.shape, strict=True))
