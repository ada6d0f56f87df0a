"""The part of a "Copy as Python" script that defines the training points: X, y and any weights."""

from base64 import b64encode
from collections.abc import Iterable, Iterator

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.problem import Problem

CSV_NAME = "points.csv"
_MOST_POINTS = 2000
_MOST_NUMBERS = 200_000
_WIDTH = 116


def is_written_out(problem: Problem) -> bool:
    """Whether the script lists the points, rather than read them from their export."""
    return problem.count <= _MOST_POINTS and problem.count * len(problem.points.features) <= _MOST_NUMBERS


def points_code(problem: Problem) -> Iterator[str]:
    points = problem.points
    yield f"features = {_listed(points.feature_names, '[', ']')}"
    yield f"classes = {[points.names[code] for code in problem.active]!r}  # y counts along these, from 0"
    for place, feature in enumerate(points.features):
        if feature.kind == "category":
            yield f"levels_{place + 1} = {_listed(feature.levels, '[', ']')}  # X[:, {place}] counts along these"
        elif feature.kind == "date":
            yield f"# X[:, {place}] is days since 1970-01-01."
    if points.training is not None:
        yield f"# These are the {problem.count:,} points that the fit sees, out of {len(points):,}."
    if not is_written_out(problem):
        yield from _from_csv(problem)
        return
    yield f"X = {_listed(problem.X.tolist())}"
    yield f"y = {_listed(problem.y.tolist())}"
    if problem.row_weights is not None:
        yield f"weights = {_listed(problem.row_weights.tolist())}"


def array_code(array: Floats) -> str:
    return _listed(array.tolist()) if array.any() else f"np.zeros({array.shape})"


def _listed(items: Iterable[object], opening: str = "np.array([", closing: str = "])") -> str:
    lines = [""]
    for text in map(repr, items):
        if lines[-1] and len(lines[-1]) + len(text) >= _WIDTH:
            lines.append("")
        lines[-1] += f"{text}, "
    if len(lines) == 1 and len(lines[0]) < _WIDTH - 16:
        return f"{opening}{lines[0].removesuffix(', ')}{closing}"
    return "\n".join([opening, *(f"    {line.rstrip()}" for line in lines), closing])


def _from_csv(problem: Problem) -> Iterator[str]:
    """Text is told apart by where it first appears, because an export may respell it for spreadsheets."""
    points = problem.points
    yield f"""# They are too many to list: export them as {CSV_NAME}, and run this script in that folder.
with open("{CSV_NAME}", encoding="utf-8-sig", newline="") as file:
    columns = list(zip(*csv.reader(file)))


def coded(cells, codes):  # the codes are in the order in which the names first appear
    code_of = dict(zip(dict.fromkeys(cells), codes))
    return np.array([code_of[cell] for cell in cells])

"""
    yield "columns = [column[1:] for column in columns]"
    for place, feature in enumerate(points.features):
        if feature.kind == "category":
            values = points.X[:, place].astype(np.intp)
            yield f"columns[{place}] = coded(columns[{place}], {values[_first_rows(values)].tolist()})"
        elif feature.kind == "date":
            yield f'columns[{place}] = np.array(columns[{place}], "datetime64[ms]").astype(float) / 86_400_000'
    yield f"X = np.column_stack([np.array(column, dtype=float) for column in columns[:{len(points.features)}]])"
    yield f"y = coded(columns[-1], {problem.codes[_first_rows(points.y)].tolist()})"
    names = ["X", "y"]
    if points.weights is not None:
        names.append("weights")
        yield "weights = np.array(columns[-2], dtype=float)"
    if points.training is not None:
        yield f'bits = "{b64encode(np.packbits(points.training).tobytes()).decode()}"  # one for each point'
        yield "seen = np.unpackbits(np.frombuffer(base64.b64decode(bits), np.uint8), count=len(y)) == 1"
        yield f"{', '.join(names)} = {', '.join(f'{name}[seen]' for name in names)}"


def _first_rows(values: Ints) -> Ints:
    return np.sort(np.unique(values, return_index=True)[1])
