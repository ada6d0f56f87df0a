"""The script that `isolation` runs: it turns the file on standard input into plain arrays on standard output."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from math import prod
from typing import Any

import numpy as np

_TOO_LARGE = 3
_MOST_MEMORY = 4 << 30


def _matlab(file: io.BytesIO, most_bytes: int) -> Iterator[tuple[str, Any]]:
    from scipy.io import loadmat, whosmat

    if 8 * sum(prod(shape) for _, shape, _ in whosmat(file)) > most_bytes:
        sys.exit(_TOO_LARGE)
    for name, value in loadmat(file, simplify_cells=True).items():
        if isinstance(value, dict):  # a struct
            yield from value.items()
        elif not name.startswith("__"):
            yield name, value


def _plain(value: Any) -> Any:
    """A variable as an array of numbers or of text, or else as an empty one."""
    array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    if array.dtype.kind == "O" and all(isinstance(cell, str) for cell in array.flat):
        return array.astype(str)
    return np.empty(0) if array.dtype.hasobject else array


def _statistics(file: io.BytesIO, program: str, most_bytes: int) -> tuple[dict[str, Any], dict[str, Any]]:
    import pyreadstat

    read = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    about = read(file, metadataonly=True, output_format="dict")[1]
    if 8 * (about.number_rows or 0) * about.number_columns > most_bytes:
        sys.exit(_TOO_LARGE)
    file.seek(0)
    columns, about = read(file, output_format="dict")
    titles = {
        name: [(value, title) for value, title in names.items() if not isinstance(value, str)]
        for name, names in about.variable_value_labels.items()
    }
    return {name: _column(list(cells)) for name, cells in columns.items()}, titles


def _column(cells: list[Any]) -> Any:
    if all(cell is None or isinstance(cell, int | float) for cell in cells):
        return np.array(cells, float)
    return np.array(["" if cell is None else str(cell) for cell in cells])


def main(program: str, most_bytes: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limit, and a lower one may be set already
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    file = io.BytesIO(sys.stdin.buffer.read())
    if program == "MATLAB":
        arrays, titles = {name: _plain(value) for name, value in _matlab(file, most_bytes)}, dict[str, Any]()
    else:
        arrays, titles = _statistics(file, program, most_bytes)
    if sum(array.nbytes for array in arrays.values()) > 4 * most_bytes:  # text takes four bytes a letter
        sys.exit(_TOO_LARGE)
    packed = io.BytesIO()
    np.savez(packed, *arrays.values(), about=json.dumps([list(arrays), titles]))
    sys.stdout.buffer.write(packed.getbuffer())


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
