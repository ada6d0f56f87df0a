"""What a page of the Math tab is made of. Nothing here knows how it is drawn."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import isfinite

from logreg_gui.text.numbers import number, steady

MOST_COLUMNS = 10


@dataclass(frozen=True)
class Rule:
    """A fixed formula."""

    latex: str


@dataclass(frozen=True)
class Line:
    """Live numbers, as `draw_math` reads them."""

    text: str


@dataclass(frozen=True)
class Note:
    """Plain words, which may hold users' names."""

    text: str


@dataclass(frozen=True)
class Row:
    latex: str
    cells: list[str]
    is_result: bool = False

    @classmethod
    def of(cls, latex: str, values: Iterable[float], is_result: bool = False) -> "Row":
        return cls(latex, [figure(value) for value in list(values)[: MOST_COLUMNS + 1]], is_result)


@dataclass(frozen=True)
class Table:
    """Vectors, one under another. Columns that find no room are left out, and counted."""

    headings: list[str]
    rows: list[Row]


Block = Rule | Line | Note | Table


@dataclass(frozen=True)
class Stage:
    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class Page:
    heading: str
    preface: str
    stages: list[Stage]

    def formulas(self) -> Iterator[str]:
        for block in (block for stage in self.stages for block in stage.blocks):
            if isinstance(block, Rule):
                yield block.latex
            elif isinstance(block, Table):
                yield from (row.latex for row in block.rows if row.latex)


def figure(value: float) -> str:
    """Four significant digits at least, which is enough to check a step by hand."""
    if not isfinite(value):
        return "overflow"
    return steady(value, 4) if 0.1 <= abs(value) < 1000 else number(value, 4)


def signed(value: float) -> str:
    """The next term of a sum."""
    return f"{'−' if value < 0 else '+'} {figure(abs(value))}"
