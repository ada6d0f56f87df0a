"""A column's values, kept as numbers or as codes for its few spellings, whichever is leaner."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from logreg_gui.core.arrays import Bools, Floats, Ints
from logreg_gui.core.data.dataset import MAX_CLASSES, MAX_LEVELS, Feature, count_classes
from logreg_gui.core.lazy import lazy
from logreg_gui.files.tables.cells import JOINER, is_missing, unmarked
from logreg_gui.files.tables.labels import CellLabel, classify
from logreg_gui.files.tables.limits import quoted
from logreg_gui.i18n import _

ColumnKind = Literal["number", "date", "text", "empty"]


class ColumnLevels(NamedTuple):
    names: tuple[CellLabel, ...]  # sorted
    of_spelling: Ints  # each spelling's place among the names, or −1


@dataclass(frozen=True, eq=False)
class Column:
    """Among its values, NaN stands for a gap and infinity for a fault: a cell that is no usable number or date."""

    name: str
    has_name: bool
    kind: ColumnKind
    values: Floats = field(repr=False)  # one for each row, or for each spelling if there are codes
    faults: Mapping[int, str] = field(default_factory=dict, repr=False)  # the first ones' text, by place in `values`
    spellings: tuple[str, ...] = field(default=(), repr=False)
    codes: Ints | None = field(default=None, repr=False)
    chunks: tuple[str, ...] = field(default=(), repr=False)  # all its cells as read, if `faults` lacks some
    mark: str = "."  # its decimal mark
    unit: str = ""  # the sign, such as % or $, that its numbers carry
    has_odd_minus: bool = False  # whether it writes a negative number as (12.5) or 12.5-
    doubtful: str | None = None  # a number or date that can be read in two ways, when nothing says which is meant
    gap_marks: tuple[str, ...] = ()  # what was taken for a gap here, but is not one everywhere
    titles: tuple[tuple[float, str], ...] = ()  # the names that SPSS or Stata has for its values

    @property
    def numeric(self) -> bool:
        return self.kind == "number"

    @lazy
    def classes(self) -> tuple[CellLabel, ...]:
        """The classes or levels that it would give; none if it plainly has far too many."""
        return () if self.codes is None else self.levels().names

    @property
    def can_be_label(self) -> bool:
        return 1 <= len(self.classes) <= MAX_CLASSES

    @property
    def can_be_category(self) -> bool:
        return 1 <= len(self.classes) <= MAX_LEVELS

    @property
    def can_be_feature(self) -> bool:
        return self.kind in ("number", "date") or self.can_be_category

    @lazy
    def can_be_counts(self) -> bool:
        values = self.values[np.isfinite(self.values)]
        return self.numeric and not self.unit and bool((values >= 0).all() and (values == np.floor(values)).all())

    @lazy
    def filled(self) -> int:
        """How many of its rows have a value."""
        gaps = self.gaps()
        return len(gaps) - int(np.count_nonzero(gaps))

    @property
    def called(self) -> str:
        """How a message refers to it."""
        return _("column {name}").format(name=quoted(self.name)) if self.has_name else self.name

    @lazy
    def written(self) -> list[str]:
        """The cells of `chunks`, one for each row."""
        return JOINER.join(self.chunks).split(JOINER) if self.chunks else []

    def numbers(self, rows: slice = slice(None)) -> Floats:
        return self.values[rows] if self.codes is None else self.values.take(self.codes[rows])

    def gaps(self) -> Bools:
        gaps = np.isnan(self.values)
        return gaps if self.codes is None else gaps[self.codes] if gaps.any() else np.zeros(len(self.codes), bool)

    def levels(self, kept: Bools | None = None) -> ColumnLevels:
        """The distinct values of all its rows, or of those `kept`. Each is named by its commonest spelling."""
        assert self.codes is not None
        codes = self.codes if kept is None or kept.all() else self.codes[kept]
        counts = count_classes(codes, len(self.spellings))
        commonest_first = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        names, places = classify([self.spellings[code] for code in commonest_first], self.mark)
        of_spelling = np.full(len(counts), -1, np.int32)
        of_spelling[commonest_first] = places
        titles = {f"{value:g}": title for value, title in self.titles}
        titled = tuple(titles.get(str(name), str(name)) for name in names)
        return ColumnLevels(titled if titles and len(set(titled)) == len(names) else names, of_spelling)

    def cell(self, row: int, digits: int = 17) -> str:
        """What it holds in one row, as it was understood. A gap is empty."""
        value = float(self.values[self._place(row)])
        if np.isnan(value):
            return ""
        if np.isinf(value):
            text = self.fault(row)
            return "" if is_missing(text) else unmarked(text) or text
        if self.kind == "date":
            return Feature("", "date").level_name(value)
        written = Feature("").level_name(value if value.is_integer() else float(f"{value:.{digits}g}"))
        return dict(self.titles).get(value, written + self.unit if self.unit == "%" else written)

    def fault(self, row: int) -> str:
        """The text of a row's cell that is no usable number or date."""
        place = self._place(row)
        return (self.written[place] if self.chunks and place not in self.faults else self.faults.get(place, "")).strip()

    def _place(self, row: int) -> int:
        return row if self.codes is None else int(self.codes[row])
