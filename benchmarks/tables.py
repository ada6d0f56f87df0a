"""Times the opening of large CSV files, up to their points, against `numpy.loadtxt`, taking turns in one run.

    python benchmarks/tables.py

Exits 1 if a row takes more than twice as long.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

from logreg_gui.files.tables import read_table

LIMIT = 2
ROUNDS = 3
SHAPES = ((100_000, 100), (1_000_000, 3))
FORMS = {"every digit": "%.17g", "four decimals": "%.4f", "small whole numbers": "%d"}


def open_table(path: Path) -> None:
    table = read_table(path)
    table.points(table.choose())


def seconds(work: Callable[[], object]) -> float:
    began = process_time()
    work()
    return process_time() - began


def main() -> int:
    missed, rng = 0, np.random.default_rng(0)
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for rows, columns in SHAPES:
            for name, form in FORMS.items():
                values = np.c_[np.abs(rng.normal(0, 5, (rows, columns - 1))), rng.integers(0, 2, rows)]
                header = "".join(f"x{j}," for j in range(1, columns)) + "label"
                np.savetxt(path, values, [form] * (columns - 1) + ["%d"], ",", header=header, comments="")
                pair = (partial(np.loadtxt, path, delimiter=",", skiprows=1), partial(open_table, path))
                numpy, ours = np.min([[seconds(work) for work in pair] for _ in range(ROUNDS)], axis=0)
                missed += ours > LIMIT * numpy
                print(f"{rows:>9,} × {columns:<4}{name:22}{ours:5.2f} s / {numpy:.2f} s = {ours / numpy:.2f}")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
