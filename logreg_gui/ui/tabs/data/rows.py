"""What the Data tab's rows hold: their columns, their order, and their text for the clipboard."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from math import floor, log10

import numpy as np
from PySide6.QtCore import QByteArray

from logreg_gui.core.analysis.metrics import point_values
from logreg_gui.core.arrays import Floats, Ints, blocks
from logreg_gui.files.tables.writing import label_cells, name_cell
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import number, printable
from logreg_gui.ui.tabs.data.cells import Column

COORDINATES, LIVE = ("x1", "x2"), ("probability", "cost")


def columns_of(snapshot: Snapshot) -> dict[str, Column]:
    points, result = snapshot.points, snapshot.result
    columns = {"row": Column("#", "The point's number", max(24, 9 + 8 * len(str(len(points)))), 0.1)}
    for key, axis, values in zip(COORDINATES, map(printable, points.feature_names), points.X.T, strict=True):
        least = min(max(7 * number_form(values)[1] + 10, 52), 104)
        about = f"{axis}. Double-click a value to change it"
        columns[key] = Column(axis, about, least, 0.5 if len(axis) <= 4 else 1.5, editable=True)
    columns["class"] = Column("Class", "Double-click to give a point another class", 46, 1.5, left=True)
    if result is not None:
        if result.model == "binary":
            chance = Column("h", f"The probability of {printable(result.class_names[1])}", 46, 0.4)
        else:
            chance = Column("P", "The probability of the point's own class", 46, 0.4)
        about = (
            "The point's cost, in red if it is misclassified. J is the mean over the training points, plus any penalty"
        )
        columns |= {"probability": chance, "cost": Column("Cost", about, 46, 0.4)}
    if points.held_out is not None:
        columns["held-out"] = Column("Test", "Whether the point is held out of training", 34, 0.2)
    return columns


def with_arrow(column: Column, descending: bool) -> Column:
    return replace(column, title=f"{column.title} {'↓' if descending else '↑'}", least=column.least + 8)


def number_form(values: Floats) -> tuple[int, int]:
    """The decimals that tell a column's values apart, and about how many characters a value then has."""
    sample = values[:: len(values) // 1000 + 1]
    spread = float(np.ptp(sample)) if len(sample) > 1 else 0
    decimals = max(3 - floor(log10(spread or 1)), 0)
    while 0 < decimals < 9 and np.array_equal(sample, sample.round(decimals - 1)):
        decimals -= 1
    return decimals, len(next(coordinate_texts(-float(np.abs(sample).max(initial=0)), decimals)))


def coordinate_texts(value: float, decimals: int) -> Iterator[str]:
    """From the fullest to the shortest."""
    if decimals < 9 and abs(value) < 1e15:
        for places in range(decimals, max(decimals - 2, -1), -1):
            yield f"{value:z.{places}f}".replace("-", "−")
    for digits in (4, 3, 2, 1):
        yield number(value, digits)


def live_values(snapshot: Snapshot, chosen: Ints | slice) -> Floats:
    """(3, points): probability, cost, and 1 where the point is misclassified at the chosen threshold."""
    result = snapshot.result
    assert result is not None
    X, codes = snapshot.points.X[chosen], result.problem.codes[chosen]
    wrong = snapshot.deciding(result.classifier).predict(X) != codes
    return np.vstack([point_values(result.classifier, X, codes), wrong])


def _values(snapshot: Snapshot, key: str, chosen: Ints | slice) -> Floats | Ints:
    points = snapshot.points
    if key in LIVE:
        live: Floats = live_values(snapshot, chosen)[LIVE.index(key)]
        return live
    if key in COORDINATES:
        return points.X[:, COORDINATES.index(key)][chosen]
    return (
        points.held_out[chosen].view(np.uint8)
        if key == "held-out" and points.held_out is not None
        else points.y[chosen]
    )


def sorted_order(snapshot: Snapshot, key: str, descending: bool) -> Ints:
    """The point in each row. Equal values keep the points' order, and classes that of their buttons."""
    if key == "row":
        return np.arange(len(snapshot.points))[:: -1 if descending else 1]
    values = _values(snapshot, key, slice(None))
    if descending:
        values = -values if values.dtype.kind == "f" else np.uint8(255) - values
    return np.argsort(values, kind="stable")


def as_spreadsheet_text(snapshot: Snapshot, chosen: Ints, progress: Callable[[float], object]) -> QByteArray:
    """These points under a header, parted by tabs, with every digit."""
    columns = columns_of(snapshot)
    del columns["row"]
    labels = np.array(label_cells(snapshot.points.classes), dtype=object)
    text = QByteArray()

    def write(rows: Iterable[Iterable[object]]) -> None:
        lines = io.StringIO()
        csv.writer(lines, delimiter="\t", lineterminator="\n").writerows(rows)
        text.append(lines.getvalue().encode(errors="replace"))

    write([[name_cell(column.title) for column in columns.values()]])
    for block in blocks(len(chosen), 1000):
        values = {key: _values(snapshot, key, chosen[block]) for key in columns}
        values["class"] = labels[snapshot.points.y[chosen[block]]]
        write(zip(*(column.tolist() for column in values.values()), strict=True))
        progress(block.stop / len(chosen))
    return text
