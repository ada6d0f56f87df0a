"""A table that has been read, from which any two columns and a label make points."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from logreg_gui.core.arrays import Bools, Floats, Ints
from logreg_gui.core.data.dataset import MAX_CLASSES, MAX_COORDINATE, Dataset, Feature
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.lazy import lazy
from logreg_gui.files.tables.cells import number
from logreg_gui.files.tables.choice import Choice, infer
from logreg_gui.files.tables.columns import Column
from logreg_gui.files.tables.labels import Label, classify, loosely
from logreg_gui.files.tables.limits import quoted

_MOST_LISTED = 40


class Loaded(NamedTuple):
    points: Dataset
    dropped: int  # rows that lack a chosen value


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    preview: tuple[tuple[str, ...], ...] = field(repr=False)  # the first data rows, as written
    row_numbers: Ints = field(repr=False)  # where each row stands in the file, from 1
    encoding: str | None = None  # None for a workbook or pasted text
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    summary_rows: int = 0  # the last rows, such as Total: left out, and counted with those that lack a value
    usual: Choice | None = None  # a bundled dataset's own choice

    @property
    def rows(self) -> int:
        return len(self.row_numbers)

    @property
    def guess(self) -> Choice:
        return self._inferred[0]

    @property
    def sure(self) -> bool:
        """Whether the guess is so obvious that there is no need to ask."""
        return self._inferred[1]

    @lazy
    def _inferred(self) -> tuple[Choice, bool]:
        return infer(self.columns, self.rows) if self.usual is None else (self.usual, True)

    def choose(
        self, x1: str | int | None = None, x2: str | int | None = None, label: str | int | None = None
    ) -> Choice:
        """Each is a column's name or its number from 1. Those left out are inferred, if that is obvious."""
        given = [None if wanted is None else self._find(wanted) for wanted in (x1, x2, label)]
        taken = [place for place in given if place is not None]
        if len(set(taken)) < len(taken):
            raise self._asking("--x1, --x2 and --label must be three different columns.")
        if self.usual is not None:
            x1, x2, label = self.usual
            for role, usual in ((0, x1), (1, x2), (2, label), (0, x2), (1, x1)):  # the axes may trade places
                if given[role] is None and usual not in given:
                    given[role] = usual
        choice, sure = infer(self.columns, self.rows, *given)
        if sure:
            return choice
        if not any(column.can_be_label for column in self.columns):
            raise self._asking(f"no column can be the label: each would give more than {MAX_CLASSES} classes.")
        for axis in (self.columns[choice.x1], self.columns[choice.x2]):
            if axis.faults and not axis.numeric:
                raise self._asking(f"{self.describe_fault(axis, np.flatnonzero(np.isinf(axis.numbers())))}.")
        raise self._asking("it is not obvious which columns to use.")

    def points(self, choice: Choice) -> Loaded:
        first, second, label = (self.columns[place] for place in choice)
        x1, x2 = first.numbers(), second.numbers()
        if label.codes is None:
            raise self._too_many_classes(label)
        is_label = np.array(classify(label.spellings, label.decimal.mark)[1]) >= 0
        kept = is_label[label.codes] & ~np.isnan(x1) & ~np.isnan(x2)
        kept[self.rows - self.summary_rows :] = False
        self._check_numbers(first, x1, kept)
        self._check_numbers(second, x2, kept)
        if not kept.any():
            raise self._refusal(f"no row has a value in all of {first.name}, {second.name} and {label.name}.")
        checkpoint()
        classes, y = self._classes(label, label.codes[kept])
        X = np.empty((len(y), 2), order="F")
        X[:, 0], X[:, 1] = x1[kept], x2[kept]
        axes = (first.name if first.has_name else "x₁", second.name if second.has_name else "x₂")
        return Loaded(Dataset(X, y, classes, tuple(map(Feature, axes))), self.rows - len(y))

    def complete_numbers(self, column: Column) -> Floats:
        """The column's values, refused if any is a gap or no number."""
        values = column.numbers()
        self._check_numbers(column, values, np.ones(self.rows, dtype=bool))
        if np.isnan(values).any():
            raise self._refusal(f"{self._cell(int(np.isnan(values).argmax()), column)} has no value.")
        return values

    def describe_fault(self, column: Column, rows: Ints) -> str:
        """Where the first of these cells is, and why it is no usable number."""
        row, text = column.fault_among(rows)
        return f"{self._cell(row, column)}: {quoted(text)} {_fault(text, column.decimal.mark)}"

    def _classes(self, label: Column, codes: Ints) -> tuple[tuple[Label, ...], Ints]:
        counts = np.bincount(codes)
        commonest_first = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        classes, places = classify([label.spellings[code] for code in commonest_first], label.decimal.mark)
        if len(classes) > MAX_CLASSES:
            raise self._too_many_classes(label)
        class_of = np.zeros(len(counts), dtype=np.uint8)
        class_of[commonest_first] = places
        return classes, class_of[codes]

    def _check_numbers(self, column: Column, values: Floats, kept: Bools) -> None:
        if doubtful := column.decimal.doubtful:
            readings = " or ".join(f"{number(doubtful, mark):g}" for mark in ".,")
            raise self._refusal(
                f"{quoted(doubtful)} in {column.called} could be {readings}. "
                "Save the numbers without thousands separators, or with another number of decimals."
            )
        faulty = np.flatnonzero(np.isinf(values) & kept)
        if len(faulty):
            raise self._refusal(f"{self.describe_fault(column, faulty)}.")

    def _find(self, wanted: str | int) -> int:
        text = str(wanted).strip()
        if isinstance(wanted, str):
            for spelled in (str.strip, loosely):
                places = [i for i, column in enumerate(self.columns) if spelled(column.name) == spelled(text)]
                if len(places) == 1:
                    return places[0]
                if places:
                    raise self._asking(f"several columns are called {quoted(text)}, so give the number.")
        if text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(self.columns):
            return int(text) - 1
        raise self._asking(f"it has no column {quoted(text)}.")

    def _cell(self, row: int, column: Column) -> str:
        return f"row {self.row_numbers[row]:,}, {column.called}"

    def _too_many_classes(self, label: Column) -> ValueError:
        return self._refusal(
            f"{label.called} cannot be the label: it would give more than the limit of {MAX_CLASSES} classes."
        )

    def _refusal(self, cause: str) -> ValueError:
        return ValueError(f"{self.name}: {cause}")

    def _asking(self, cause: str) -> ValueError:
        listed = [
            f"{place:>4}  {column.name} ({_kind(column, self.rows)})"
            for place, column in enumerate(self.columns[:_MOST_LISTED], 1)
        ]
        if len(self.columns) > _MOST_LISTED:
            listed.append(f"      and {len(self.columns) - _MOST_LISTED:,} more")
        flags = zip(("--x1", "--x2", "--label"), self.guess, strict=True)
        example = " ".join(f"{flag} {place + 1}" for flag, place in flags)
        return self._refusal(
            "\n".join([f"{cause} Its columns are:", *listed, f"Choose by name or number, as in {example}"])
        )


def _kind(column: Column, rows: int) -> str:
    if column.is_empty:
        return "empty"
    kind = "numbers" if column.numeric else "text"
    return f"{kind}, {len(column.classes)} different" if column.can_be_label and len(column.classes) < rows else kind


def _fault(text: str, decimal: str) -> str:
    value = number(text, decimal)
    if value is None:
        has_other_mark = number(text, "," if decimal == "." else ".") is not None
        return f"is not a number, as the column's decimal mark is “{decimal}”" if has_other_mark else "is not a number"
    return f"is beyond the limit of ±{MAX_COORDINATE:g}" if np.isfinite(value) else "is not a finite number"
