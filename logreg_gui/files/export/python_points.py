"""The part of a "Copy as Python" script that defines the training points X and y."""

from base64 import b64encode
from collections.abc import Iterable

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.run.result import StepResult
from logreg_gui.text.numbers import counted

MOST_WRITTEN_OUT = 2000
CSV_NAME = "points.csv"
_WIDTH = 116


def points_code(result: StepResult) -> tuple[list[str], str]:
    """The standard modules that the code needs, and the code."""
    problem = result.problem
    lines = [
        f"features = {[str(name) for name in problem.points.feature_names]!r}",
        f"classes = {result.class_names!r}  # y counts along these, from 0",
    ]
    held_out = len(problem.points) - problem.count
    lines += [f"# The fit does not see the {counted(held_out, 'held-out point')}."] * (held_out > 0)
    if problem.count <= MOST_WRITTEN_OUT:
        lines += [f"X = {_listed(problem.X.tolist())}", f"y = {_listed(problem.y.tolist())}"]
        return [], "\n".join(lines)
    modules, keeping = _training_rows(result) if held_out else ([], [])
    return ["csv", *modules], "\n".join([*lines, *_from_csv(result), *keeping])


def array_code(array: Floats) -> str:
    return _listed(array.tolist()) if array.any() else f"np.zeros({array.shape})"


def _listed(items: Iterable[object]) -> str:
    lines = [""]
    for text in map(repr, items):
        if lines[-1] and len(lines[-1]) + len(text) >= _WIDTH:
            lines.append("")
        lines[-1] += f"{text}, "
    if len(lines) == 1 and len(lines[0]) < _WIDTH - 16:
        return f"np.array([{lines[0].removesuffix(', ')}])"
    return "\n".join(["np.array([", *(f"    {line.rstrip()}" for line in lines), "])"])


def _from_csv(result: StepResult) -> list[str]:
    """Labels are told apart by where they first appear, because an export may respell them for spreadsheets."""
    problem = result.problem
    first_rows = np.sort(np.unique(problem.points.y, return_index=True)[1])
    return [
        f"# These are too many points to list: export them as {CSV_NAME}, and run this script in that folder.",
        f'with open("{CSV_NAME}", encoding="utf-8-sig", newline="") as file:',
        "    rows = list(csv.reader(file))[1:]",
        f"code_of = dict(zip(dict.fromkeys(row[2] for row in rows), {problem.codes[first_rows].tolist()}))",
        "X = np.array([row[:2] for row in rows], dtype=float)",
        "y = np.array([code_of[row[2]] for row in rows])",
    ]


def _training_rows(result: StepResult) -> tuple[list[str], list[str]]:
    points, options = result.problem.points, result.options
    assert points.held_out is not None
    keep = "X, y = X[~held_out], y[~held_out]"
    if len(result.classes) == np.count_nonzero(points.counts):
        fresh = Dataset(points.X, result.problem.codes, tuple(result.classes)).split(
            options.test_fraction, options.seed
        )
        if fresh.held_out is not None and np.array_equal(fresh.held_out, points.held_out):
            split = (
                f"held_out = Dataset(X, y, tuple(classes)).split({options.test_fraction!r}, {options.seed}).held_out"
            )
            return [], ["from logreg_gui.core.data.dataset import Dataset", split, keep]
    # Edits have left a split that no seed gives, so it is written out, a bit for each point.
    bits = b64encode(np.packbits(points.held_out).tobytes()).decode()
    unpack = "held_out = np.unpackbits(np.frombuffer(base64.b64decode(bits), np.uint8), count=len(y)) == 1"
    return ["base64"], [f'bits = "{bits}"', unpack, keep]
