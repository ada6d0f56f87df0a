"""Turns what a caller passes as X and y into points, or says what is wrong with it."""

from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data.dataset import MAX_CLASSES, MAX_COORDINATE, MAX_POINTS, Dataset, Feature
from logreg_gui.errors import InputError


def as_points(X: Any, y: Any) -> Dataset:
    coordinates = as_coordinates(X)
    if len(coordinates) > MAX_POINTS:
        raise InputError(f"{len(coordinates):,} points are more than the limit of {MAX_POINTS:,}.")
    labels = _as_labels(y)
    if len(labels) != len(coordinates):
        raise InputError(f"X has {len(coordinates):,} rows but y has {len(labels):,} labels.")
    classes, codes = _encode(labels)
    names = getattr(X, "columns", None)
    if names is not None and all(isinstance(name, str) for name in names):
        return Dataset(coordinates, codes, classes, tuple(map(Feature, names)))
    return Dataset(coordinates, codes, classes)


def as_coordinates(X: Any) -> Floats:
    """A checked (m, 2) copy."""
    if isinstance(X, np.ndarray) and type(X) is not np.ndarray and np.ma.is_masked(X):
        raise InputError("X has masked values. Leave those rows out first.")
    try:
        given = np.asarray(X)
        if given.dtype.kind == "c":
            raise TypeError("they are complex")
        if given.dtype.kind == "O":
            given = np.where(np.vectorize(_is_missing, otypes=[bool])(given), np.nan, given)
        coordinates = np.array(given, dtype=np.float64, order="F")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"X must be a table of real numbers with two columns: {error}.") from None
    if coordinates.size == 0:
        return np.zeros((0, 2))
    if coordinates.ndim != 2 or coordinates.shape[1] != 2:
        raise InputError(f"X must have two columns, x₁ and x₂, and one row for each point; its shape is {given.shape}.")
    if given.dtype.kind in "mM":
        coordinates[np.isnat(given)] = np.nan
    flat = coordinates.ravel("K")
    if not (np.minimum.reduce(flat) >= -MAX_COORDINATE and np.maximum.reduce(flat) <= MAX_COORDINATE):
        row, column = np.argwhere(~(np.abs(coordinates) <= MAX_COORDINATE))[0]
        value = coordinates[row, column]
        cause = "NaN, a missing value" if np.isnan(value) else f"{value:g}, beyond the limit of ±{MAX_COORDINATE:g}"
        raise InputError(f"X[{row}, {column}] is {cause}. Every coordinate must be a finite number.")
    return coordinates


def _as_labels(y: Any) -> np.ndarray[Any, Any]:
    if isinstance(y, np.ndarray) and type(y) is not np.ndarray and np.ma.is_masked(y):
        raise InputError("y has masked values. Leave those rows out first.")
    try:
        labels = np.asarray(y)
    except ValueError:
        raise InputError("y must hold one label for each point, not lists of them.") from None
    if labels.dtype.kind in "US" and not isinstance(y, np.ndarray):
        labels = np.array(y, dtype=object)  # numpy would turn a NaN among words into the word "nan"
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise InputError(f"y must hold one label for each point; its shape is {labels.shape}.")
    return labels


def _encode(labels: np.ndarray[Any, Any]) -> tuple[tuple[Any, ...], Ints]:
    """The sorted classes, and each label's index among them."""
    if labels.dtype.kind in "iu" and len(labels):
        low, high = int(np.minimum.reduce(labels)), int(np.maximum.reduce(labels))
        if low >= 0 and high < 256:
            codes = labels.astype(np.uint8)
            present = [*range(low, high + 1)] if high - low < 2 else np.bincount(codes).nonzero()[0].tolist()
            _check_class_count(len(present))
            if len(present) <= high:
                codes = np.searchsorted(present, np.arange(high + 1)).astype(np.uint8)[codes]
            return tuple(present), codes
    if labels.dtype.kind == "O":
        return _encode_objects(labels.tolist())
    # Few classes are expected, so peel them off one by one rather than sort every label.
    found: list[Any] = []
    codes, unseen = np.zeros(len(labels), np.uint8), np.ones(len(labels), bool)
    while unseen.any():
        row = int(unseen.argmax())
        _check_present(labels[row], row)
        _check_class_count(len(found) + 1)
        same = labels == labels[row]
        codes += same.view(np.uint8) * np.uint8(len(found))
        unseen ^= same
        found.append(labels[row].item() if labels.dtype.kind not in "mMT" else labels[row])
    classes = sorted(found, key=_order)
    return tuple(classes), np.array([classes.index(label) for label in found], np.uint8)[codes]


def _encode_objects(labels: list[Any]) -> tuple[tuple[Any, ...], Ints]:
    try:
        found = list(dict.fromkeys(labels))
    except TypeError:
        raise InputError("y must hold one label for each point, such as a number or a word.") from None
    for label in found[: MAX_CLASSES + 1]:
        _check_present(label, next(row for row, other in enumerate(labels) if other is label))
    _check_class_count(len(found))
    index = {label: code for code, label in enumerate(sorted(found, key=_order))}
    return tuple(index), np.fromiter(map(index.__getitem__, labels), np.uint8, len(labels))


def _order(label: Any) -> tuple[int, Any, str]:
    """Numbers first and as numbers, even when they are written as text."""
    try:
        number = label if isinstance(label, int) else float(label)
    except (TypeError, ValueError):
        number = np.nan
    return (0, number, str(label)) if abs(number) < np.inf else (1, 0, str(label))


def _is_missing(value: Any) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas' NA refuses to be true or false
        return True


def _check_present(label: Any, row: int) -> None:
    if _is_missing(label):
        raise InputError(f"y[{row}] is {'NaN' if isinstance(label, float) else label}: every point needs a label.")


def _check_class_count(count: int) -> None:
    if count > MAX_CLASSES:
        raise InputError(f"y has more than {MAX_CLASSES} classes, which is the limit. Is it a measurement?")
