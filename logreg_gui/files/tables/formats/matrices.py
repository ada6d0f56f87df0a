"""Reads the arrays of a NumPy or MATLAB file as a table: a matrix of features, and the labels that go with it."""

import io
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logreg_gui.files.tables.formats.isolation import load_apart
from logreg_gui.files.tables.labels import is_label_name
from logreg_gui.files.tables.limits import Unreadable, check_shape, refusing_damage
from logreg_gui.files.tables.notes import Note
from logreg_gui.files.tables.raw import RawTable, raw_table, read_one_of
from logreg_gui.i18n import _

_OBJECTS = re.compile(rb"""['"][|<>=]?O\d*['"]""")


def read_numpy(data: bytes, wanted: str | None) -> RawTable:
    """Arrays of Python objects are pickles, which could run code. They are never loaded."""
    if data.startswith(b"\x93") and _OBJECTS.search(data[:4096].partition(b"\n")[0]):
        raise Unreadable(_("it holds Python objects, which are never loaded, as they could run code. Save it as CSV."))
    with refusing_damage("NumPy"):
        loaded = np.load(io.BytesIO(data), allow_pickle=False)
        arrays = {"": loaded} if isinstance(loaded, np.ndarray) else {}
        for name in () if arrays else loaded.files:
            with loaded.zip.open(f"{name}.npy") as member:
                if not _OBJECTS.search(member.read(4096).partition(b"\n")[0]):
                    arrays[name] = np.asarray(loaded[name])
        for array in arrays.values():
            if array.dtype.kind == "U":  # numpy would make broken strings of what are no letters
                array.astype(array.dtype.newbyteorder("<")).tobytes().decode("utf-32-le")
    return _table_of(arrays, wanted)


def read_mat(data: bytes, wanted: str | None) -> RawTable:
    return _table_of(load_apart(data, "MATLAB").arrays, wanted)


def _table_of(arrays: Mapping[str, NDArray[Any]], wanted: str | None) -> RawTable:
    usable = {
        name: array for name, array in arrays.items() if array.size > 1 and array.dtype.kind != "c" and array.itemsize
    }
    vectors = {
        name: array.ravel() for name, array in usable.items() if array.size in array.shape and not array.dtype.names
    }
    matrices = {name: array for name, array in usable.items() if name not in vectors}
    if not usable:
        raise Unreadable(_("it holds no array of real numbers or text."))
    if not matrices:
        longest = max(map(len, vectors.values()))
        columns = {name: vector for name, vector in vectors.items() if len(vector) == longest}
        return raw_table([*columns], [*columns.values()])
    one_hot = {name: array for name, array in matrices.items() if _is_label(name) and len(matrices) > 1}
    for name, array in one_hot.items():
        if (
            array.ndim == 2
            and array.dtype.kind in "biuf"
            and np.isin(array, (0, 1)).all()
            and (array.sum(1) == 1).all()
        ):
            vectors[name] = matrices.pop(name).argmax(axis=1)
    order = sorted(matrices, key=lambda name: (name.lower() != "x", "train" not in name.lower(), -matrices[name].size))
    return read_one_of([*matrices], wanted, lambda name: _with_vectors(name, matrices[name], vectors), order)


def _is_label(name: str) -> bool:
    return is_label_name(name) or re.fullmatch(r"y(?:[ _].*|val|test|train)?|.*[_.]y", name.lower()) is not None


def _with_vectors(name: str, matrix: NDArray[Any], vectors: Mapping[str, NDArray[Any]]) -> RawTable:
    """The matrix beside its own labels, as y_train is X_train's, or else beside every vector of its length."""
    if fields := matrix.dtype.names:
        if any(matrix.dtype[field].shape for field in fields):
            raise Unreadable(_("its fields are arrays, and not single values."))
        return raw_table(fields, [matrix[field].ravel() for field in fields])
    partner = re.sub("x", "y", name.lower(), count=1)
    own = {key: vector for key, vector in vectors.items() if key.lower() == partner} or vectors
    lengths, matrix = {*map(len, own.values())}, matrix.reshape(len(matrix), -1)
    is_transposed = len(matrix) not in lengths and matrix.shape[1] in lengths
    matrix = matrix.T if is_transposed else matrix
    beside = {key: vector for key, vector in own.items() if len(vector) == len(matrix)}
    check_shape(len(matrix), matrix.shape[1] + len(beside))
    table = raw_table([*[""] * matrix.shape[1], *beside], [*matrix.T, *beside.values()])
    label = matrix.shape[1] if len(beside) == 1 else None
    return replace(table, label=label, notes=(Note("transposed", subject=name),) if is_transposed else ())
