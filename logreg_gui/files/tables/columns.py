"""A column's values, kept as numbers or as codes for its few spellings, whichever is leaner."""

import math
import re
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data.dataset import MAX_CLASSES, MAX_COORDINATE
from logreg_gui.core.lazy import lazy
from logreg_gui.files.tables.cells import JOINER, is_missing, plain
from logreg_gui.files.tables.decimals import Decimal
from logreg_gui.files.tables.labels import Label, classify
from logreg_gui.files.tables.limits import quoted

MOST_SPELLINGS = 256  # a code fits a byte, and 30 classes can be spelled eight ways each
_MOST_FAULTS = 1000


@dataclass(frozen=True, eq=False)
class Column:
    """Among its numbers, NaN stands for a gap and infinity for a fault: a cell that is no usable number."""

    name: str
    has_name: bool
    numeric: bool
    decimal: Decimal = field(repr=False)
    values: Floats = field(repr=False)  # one for each row, or for each spelling if there are codes
    faults: Mapping[int, str] = field(repr=False)  # the text of the first faults, by their place in `values`
    spellings: tuple[str, ...] = field(default=(), repr=False)
    codes: Ints | None = field(default=None, repr=False)

    @lazy
    def classes(self) -> tuple[Label, ...]:
        """The classes that it would give as the label; none if it plainly has far too many."""
        if self.codes is None or len(set(self.values[np.isfinite(self.values)].tolist())) > MAX_CLASSES:
            return ()
        return classify(self.spellings, self.decimal.mark)[0]

    @property
    def can_be_label(self) -> bool:
        return 1 <= len(self.classes) <= MAX_CLASSES

    @property
    def is_empty(self) -> bool:
        return self.codes is not None and bool(np.isnan(self.values).all())

    @property
    def resembles_numbers(self) -> bool:
        """Whether it holds text such as 45%, $12 or (0.5), which its owner may take for numbers."""
        first_fault = next(iter(self.faults.values()), "").strip()
        return not self.numeric and re.fullmatch(r"\W{0,2}\d[\d,]*\.?\d* ?\D{0,3}", first_fault) is not None

    @property
    def called(self) -> str:
        """How a message refers to it."""
        return f"column {quoted(self.name)}" if self.has_name else self.name

    def numbers(self) -> Floats:
        return self.values if self.codes is None else self.values[self.codes]

    def fault_among(self, rows: Ints) -> tuple[int, str]:
        """The first of these faulty rows with its text, or an earlier one if that text was not kept."""
        row = int(rows[0])
        if self.codes is not None:
            return row, self.faults[int(self.codes[row])]
        return (row, self.faults[row]) if row in self.faults else next(iter(self.faults.items()))


def build_column(
    name: str, number: int, chunks: Sequence[str], rows: int, decimal: Decimal, tick: Callable[[], None]
) -> Column:
    """`tick` is called before each piece of work."""
    shown = name or f"column {number}"
    if coded := _encode(chunks, rows, tick):
        spellings, codes = coded
        values, faults = _parse([JOINER.join(spellings)], len(spellings), decimal.mark, tick)
        numeric = _is_mostly_numbers(values[codes])
        return Column(shown, bool(name), numeric, decimal, values, faults, spellings, codes)
    values, faults = _parse(chunks, rows, decimal.mark, tick)
    return Column(shown, bool(name), _is_mostly_numbers(values), decimal, values, faults)


def _is_mostly_numbers(values: Floats) -> bool:
    numbers, faults = np.count_nonzero(np.isfinite(values)), np.count_nonzero(np.isinf(values))
    return bool(numbers and numbers >= faults)


def _encode(chunks: Sequence[str], rows: int, tick: Callable[[], None]) -> tuple[tuple[str, ...], Ints] | None:
    index: dict[str, int] = {}
    codes = np.empty(rows, dtype=np.uint8)
    start = 0
    for chunk in chunks:
        tick()
        cells = chunk.split(JOINER)
        code_of = {cell: index.setdefault(cell.strip(), len(index)) for cell in dict.fromkeys(cells)}
        if len(index) > MOST_SPELLINGS:
            return None
        codes[start : start + len(cells)] = np.frombuffer(bytes(map(code_of.__getitem__, cells)), dtype=np.uint8)
        start += len(cells)
    return tuple(index), codes


def _parse(chunks: Sequence[str], rows: int, decimal: str, tick: Callable[[], None]) -> tuple[Floats, dict[int, str]]:
    values = np.empty(rows)
    faults: dict[int, str] = {}
    start = 0
    for chunk in chunks:
        tick()
        cells = plain(chunk, decimal).split(JOINER)
        part = values[start : start + len(cells)]
        part[:] = _floats(cells)
        unusable = np.flatnonzero(~(np.abs(part) <= MAX_COORDINATE)).tolist()
        written = chunk.split(JOINER) if unusable else []
        for place in unusable:
            if not is_missing(written[place]):
                part[place] = math.inf
                if len(faults) < _MOST_FAULTS:
                    faults[start + place] = written[place]
        start += len(cells)
        if len(faults) == _MOST_FAULTS and not np.isfinite(values[:start]).any():
            return np.broadcast_to(math.inf, rows), faults  # names or remarks: not worth the time or the memory
    return values, faults


def _floats(cells: list[str]) -> Floats:
    """NaN where a cell is no number. The conversion resumes after it, so that gaps do not slow the rest."""
    values, remaining = array("d"), iter(cells)
    while len(values) < len(cells):
        try:
            values.extend(map(float, remaining))
        except ValueError:
            values.append(math.nan)
    return np.frombuffer(values)
