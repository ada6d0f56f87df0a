"""Arrays and labels as JSON."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from datetime import date, datetime
from math import isfinite
from typing import Any, Literal

import msgspec
import numpy as np

Array = np.ndarray[Any, Any]

_STORED_AS = {"float64": "<f8", "int64": "<i8", "uint8": "u1", "bool": "u1"}
_MOST_WRITTEN_OUT = 100
_PIECE_BYTES = 3 << 18  # about a millisecond's work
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


class _StoredArray(msgspec.Struct):
    type: Literal["float64", "int64", "uint8", "bool"]
    shape: list[int]
    values: list[int | float] = []
    pieces: list[bytes] = []


class TypedLabel(msgspec.Struct):
    type: Literal["float", "bytes", "date", "datetime", "datetime64"]
    text: str


def encode(value: Any) -> Any:
    """What the JSON encoder writes for an array, a set or a dataclass. A large array becomes pieces."""
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, np.generic):
        return value.item()
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    stored = np.ascontiguousarray(value, _STORED_AS[value.dtype.name]).ravel()
    heading = {"type": value.dtype.name, "shape": value.shape}
    if stored.size <= _MOST_WRITTEN_OUT and np.isfinite(stored).all():
        return heading | {"values": stored.tolist()}
    data = stored.view(np.uint8)
    return heading | {"pieces": [Piece(data[at : at + _PIECE_BYTES]) for at in range(0, len(data), _PIECE_BYTES)]}


def decode_array(entry: dict[str, Any]) -> Any:
    """The array that a JSON object stands for. Any other object, or a damaged array, stays as it is."""
    if "type" not in entry or "shape" not in entry:
        return entry
    try:
        stored = msgspec.convert(entry, _StoredArray)
        flat = np.array(stored.values, _STORED_AS[stored.type])
        if stored.pieces:
            flat = np.concatenate([np.frombuffer(piece, np.uint8) for piece in stored.pieces]).view(flat.dtype)
        return flat.astype(stored.type, copy=False).reshape(stored.shape)
    except (ValueError, TypeError, OverflowError, IndexError, msgspec.ValidationError):
        return entry


def encode_label(label: Any) -> Any:
    """A label of a type that is not provided for becomes its text."""
    if isinstance(label, np.number | np.bool_ | np.character):
        label = label.item()
    if type(label) in (str, int, bool) or (type(label) is float and isfinite(label)):
        return label
    for name, (kind, _parse) in _LABEL_TYPES.items():
        if type(label) is kind:
            return {"type": name, "text": label.hex() if isinstance(label, bytes) else str(label)}
    return str(label)


def decode_label(label: object) -> Any:
    """Raises ValueError if the text is not of its type."""
    return _LABEL_TYPES[label.type][1](label.text) if isinstance(label, TypedLabel) else label
