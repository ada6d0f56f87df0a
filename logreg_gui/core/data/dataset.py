"""Labelled rows, each a point with any number of features."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from logreg_gui.core.arrays import Bools, Floats, Ints
from logreg_gui.core.lazy import lazy
from logreg_gui.errors import InputError

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

MAX_POINTS = 2_000_000
MAX_CLASSES = 30
MAX_COORDINATE = 1e150  # its square still fits a float


MAX_LEVELS = 100


@dataclass(frozen=True)
class Feature:
    """One column of X. A category's value is an index into `levels`, and a date's is days since 1970-01-01."""

    name: str
    kind: Literal["number", "category", "date"] = "number"
    levels: tuple[str, ...] = ()


def unnamed_features(count: int) -> tuple[Feature, ...]:
    """x₁, x₂, x₃, …"""
    return tuple(Feature(feature_symbol(index)) for index in range(count))


def feature_symbol(index: int) -> str:
    return "x" + str(index + 1).translate(_SUBSCRIPTS)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Never changed in place, so runs, undo and worker threads can share one.

    `X` is (m, n), and `y` holds indices into `classes`. A class may have no
    points. `styles` gives each class a number that survives renaming: its colour, marker and identity.
    A row of weight 3 counts as three copies of it; without `weights` each row counts once.
    """

    X: Floats
    y: Ints
    classes: tuple[Any, ...]
    features: tuple[Feature, ...] = ()
    styles: tuple[int, ...] = ()
    held_out: Bools | None = None
    weights: Floats | None = None

    def __post_init__(self) -> None:
        if len(self.y) > MAX_POINTS:
            raise InputError(f"{len(self.y):,} points are more than the limit of {MAX_POINTS:,}.")
        if len(self.classes) > MAX_CLASSES:
            raise InputError(f"{len(self.classes):,} classes are more than the limit of {MAX_CLASSES}.")
        object.__setattr__(self, "X", np.asfortranarray(self.X, dtype=np.float64))
        object.__setattr__(self, "y", np.asarray(self.y, dtype=np.uint8))
        object.__setattr__(self, "styles", self.styles or tuple(range(len(self.classes))))
        object.__setattr__(self, "features", self.features or unnamed_features(self.X.shape[1]))
        self.X.flags.writeable = self.y.flags.writeable = False

    def __len__(self) -> int:
        return len(self.y)

    @lazy
    def names(self) -> tuple[str, ...]:
        """The classes as text."""
        return tuple(map(str, self.classes))

    @lazy
    def feature_names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @lazy
    def counts(self) -> Ints:
        return count_classes(self.y, len(self.classes))

    @lazy
    def training_counts(self) -> Ints:
        return self.counts if self.held_out is None else count_classes(self.y[~self.held_out], len(self.classes))

    @lazy
    def labels(self) -> np.ndarray[Any, Any]:
        """`classes` as an array, to be indexed by `y`."""
        alike = len({type(label) for label in self.classes}) == 1 and np.isscalar(self.classes[0])
        if alike:
            return np.array(self.classes)
        return np.fromiter(self.classes, dtype=object, count=len(self.classes))

    def split(self, fraction: float, seed: int) -> "Dataset":
        """Hold out this share of each class, always leaving it a point to train on."""
        if fraction == 0:
            return self if self.held_out is None else replace(self, held_out=None)
        rng = np.random.default_rng([seed, 1])
        held_out = np.zeros(len(self), dtype=bool)
        for index, count in enumerate(self.counts.tolist()):
            if count > 1:
                chosen = rng.choice(count, min(round(fraction * count), count - 1), replace=False, shuffle=False)
                held_out[np.flatnonzero(self.y == index)[chosen]] = True
        return replace(self, held_out=held_out)


def count_classes(y: Ints, classes: int) -> Ints:
    if len(y) > 5000 and classes <= 8:  # bincount would first widen every byte
        return np.array([np.count_nonzero(y == index) for index in range(classes)], dtype=np.intp)
    return np.bincount(y, minlength=classes)
