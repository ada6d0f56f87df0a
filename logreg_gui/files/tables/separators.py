"""Finds what separates the cells of a text table, and splits lines by it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from logreg_gui.files.tables.cells import is_number

TextRow = list[str]

_ENOUGH_OF_A_LINE = 20_000
_ENOUGH_LINES = 200


class Separator(NamedTuple):
    character: str
    run: str | None = None  # a pattern that counts as one separator, in a table aligned for the eye

    def split(self, lines: Iterable[str]) -> Iterator[TextRow]:
        """A row for each line, or for several where a quoted cell spans them."""
        if self.run:
            substitute = re.compile(self.run).sub
            lines = (substitute(self.character, line.strip()) + "\n" for line in lines)
        return csv.reader(lines, delimiter=self.character, skipinitialspace=True)

    def split_line(self, line: str) -> TextRow:
        with suppress(csv.Error):
            return next(self.split([line.rstrip("\n")]), [])
        return []


TAB, SEMICOLON, BAR, COMMA = map(Separator, "\t;|,")
TABS = Separator("\t", r"\s*\t\s*")
GAPS = Separator("\t", r"\s{2,}|\t")
SPACES = Separator(" ", r"\s+")


class _Trial(NamedTuple):
    data_rows: int  # rows with two numbers or more
    even_rows: int  # rows of the commonest width

    def beats(self, other: "_Trial") -> bool:
        return self.even_rows > other.even_rows and self.data_rows >= other.data_rows - 1  # a title may hold numbers


def find_separator(sample: Sequence[str]) -> Separator:
    """The separator that lays bare the most rows of numbers. Of several, the one least likely to be inside a cell."""
    if declared := re.fullmatch(r'"?sep=([^"\s]|\t)"?\s*', sample[0], re.IGNORECASE):
        return Separator(declared[1])
    lines = [line[:_ENOUGH_OF_A_LINE] for line in sample if not line.startswith("# ")][-_ENOUGH_LINES:]
    text = " ".join(lines)
    present = [separator for separator in (TAB, SEMICOLON, BAR, COMMA) if separator.character in text]
    trials = {separator: _try(separator, lines) for separator in [*present, SPACES]}
    most = max(trial.data_rows for trial in trials.values())
    working = [separator for separator, trial in trials.items() if 2 * trial.data_rows >= most]
    evenest = max(trial.even_rows for trial in trials.values())
    if 4 * most < evenest or most == 0:  # with one column of numbers or none, only the rows' lengths can tell
        working = [separator for separator, trial in trials.items() if trial.even_rows >= 0.8 * evenest]
    best = SPACES if working == [COMMA, SPACES] and _has_commas_inside_numbers(text) else working[0]
    if best not in (SPACES, COMMA) and COMMA in working and most and trials[COMMA].beats(trials[best]):
        return COMMA  # the other is inside a cell, as in a list of tags
    if aligned := {TAB: TABS, SPACES: GAPS}.get(best):
        trial = _try(aligned, lines)
        if trial.beats(trials[best]):
            return aligned
    return best


def _try(separator: Separator, lines: Sequence[str]) -> _Trial:
    rows = [separator.split_line(line) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return _Trial(sum(len([*islice(filter(is_number, row), 2)]) == 2 for row in rows), max(widths.values(), default=0))


def _has_commas_inside_numbers(text: str) -> bool:
    words = [word for word in text.split() if "," in word]
    return 2 * sum(is_number(word) and word == word.strip(",") for word in words) > len(words)
