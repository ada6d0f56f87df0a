"""Changes to the points and classes. Each returns new points, and shares the arrays that it leaves alone."""

from dataclasses import replace
from itertools import count, product
from string import ascii_uppercase
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data.dataset import MAX_CLASSES, MAX_COORDINATE, Dataset
from logreg_gui.errors import InputError

MAX_NAME = 200


def empty_plane() -> Dataset:
    return Dataset(np.zeros((0, 2)), np.zeros(0, np.uint8), ("A", "B"))


def add(points: Dataset, X: Floats, index: int, test_fraction: float = 0.0) -> Dataset:
    """New points of one class. As many are held out as keeps that class's share; the others stay as they are."""
    held_out = points.held_out
    if held_out is not None:
        before = int(points.counts[index])
        totals = before + 1 + np.arange(len(X))
        due = np.minimum(np.round(test_fraction * totals), totals - 1)
        already = np.count_nonzero(held_out & (points.y == index))
        held_out = np.concatenate([held_out, np.diff(np.maximum(due, already), prepend=already) > 0])
    columns = np.concatenate([points.X.T, _checked(X).T], axis=1, out=np.empty((2, len(points) + len(X))))
    return replace(points, X=columns.T, y=np.append(points.y, np.full(len(X), index, np.uint8)), held_out=held_out)


def move(points: Dataset, chosen: Ints, X: Floats) -> Dataset:
    moved = points.X.copy(order="F")
    moved[chosen] = _checked(X)
    return replace(points, X=moved)


def remove(points: Dataset, chosen: Ints) -> Dataset:
    kept = np.ones(len(points), bool)
    kept[chosen] = False
    held_out = None if points.held_out is None else points.held_out[kept]
    X = np.empty((int(np.count_nonzero(kept)), 2), order="F")
    X[:, 0], X[:, 1] = points.X[:, 0][kept], points.X[:, 1][kept]
    return replace(points, X=X, y=points.y[kept], held_out=held_out)


def relabel(points: Dataset, chosen: Ints, index: int) -> Dataset:
    y = points.y.copy()
    y[chosen] = index
    return replace(points, y=y)


def add_class(points: Dataset) -> Dataset:
    if len(points.classes) >= MAX_CLASSES:
        raise InputError(f"There can be at most {MAX_CLASSES} classes.")
    if points.classes and all(type(label) is int for label in points.classes):
        label: Any = max(points.classes) + 1
    else:
        names = ("".join(letters) for size in (1, 2) for letters in product(ascii_uppercase, repeat=size))
        label = next(name for name in names if name not in map(str.upper, points.names))
    style = next(style for style in count() if style not in points.styles)
    return replace(points, classes=(*points.classes, label), styles=(*points.styles, style))


def rename_class(points: Dataset, index: int, name: str) -> Dataset:
    """The class keeps its place, so the one that was y = 1 still is."""
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(f"A class's name needs 1 to {MAX_NAME} characters.")
    if name == points.names[index]:
        return points
    if any(name.casefold() == other.casefold() for place, other in enumerate(points.names) if place != index):
        raise InputError(f"There is already a class called “{name}”.")
    is_whole = name.removeprefix("-").isdecimal() and str(int(name)) == name
    label = int(name) if is_whole and type(points.classes[index]) is int else name
    return replace(points, classes=(*points.classes[:index], label, *points.classes[index + 1 :]))


def remove_class(points: Dataset, index: int) -> Dataset:
    """The class goes, with its points."""
    if len(points.classes) <= 2:
        raise InputError("Two classes have to stay. You can erase the points, or rename the class.")
    rest = remove(points, np.flatnonzero(points.y == index))
    return replace(
        rest,
        y=rest.y - (rest.y > index),
        classes=rest.classes[:index] + rest.classes[index + 1 :],
        styles=rest.styles[:index] + rest.styles[index + 1 :],
    )


def _checked(X: Floats) -> Floats:
    if not (np.abs(X) <= MAX_COORDINATE).all():
        raise InputError(f"A coordinate must be a finite number within ±{MAX_COORDINATE:g}.")
    return X
