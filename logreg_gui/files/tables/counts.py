"""Notices a table whose rows are groups with counts, rather than points."""

import re
from collections.abc import Sequence
from itertools import combinations
from math import prod

import numpy as np

from logreg_gui.core.arrays import distinct
from logreg_gui.files.tables.choice import ColumnChoice
from logreg_gui.files.tables.columns import Column
from logreg_gui.files.tables.labels import words_of

_WEIGHT_NAME = re.compile(r"(?:(?:cell|obs) )?(?:counts?|freq(?:uency|s)?)|n|num|number|f ?weights?|频数|人数")
_TRIALS_NAME = re.compile(
    r"(?:(?:n|no|num|number)(?: of)? ?)?(?:trials?|total|tot|exp|exposed|tested|treated|at risk)|n|m"
)
_OUTCOME_PAIRS = (
    ("yes", "no"),
    ("success", "failure"),
    ("successes", "failures"),
    ("dead", "alive"),
    ("died", "survived"),
    ("killed", "survived"),
    ("cases", "controls"),
    ("ncases", "ncontrols"),
    ("admitted", "rejected"),
    ("pass", "fail"),
    ("passed", "failed"),
    ("present", "absent"),
    ("positive", "negative"),
)
_MOST_COLUMNS = 10
_MOST_GROUPS = 5000
_MOST_DOSES = 40  # rows of a table whose groups differ in only one column


def find_counts(columns: Sequence[Column], among: Sequence[int], rows: int, has_label: bool) -> ColumnChoice | None:
    """The roles of the columns that seem to hold counts. `has_label` says that some column holds classes."""
    if len(among) > _MOST_COLUMNS or not 2 <= rows <= _MOST_GROUPS:
        return None
    counts = [place for place in among if columns[place].can_be_counts and np.nanmax(columns[place].values) > 1]
    names = {words_of(columns[place].name): place for place in counts}
    for yes, no in _OUTCOME_PAIRS:
        if yes in names and no in names:
            return ColumnChoice(labels=(names[yes],), failures=names[no])
    for trials in (place for name, place in names.items() if _TRIALS_NAME.fullmatch(name)):
        within = [place for place in counts if place != trials and _is_within(columns[place], columns[trials])]
        for place in sorted(within, key=lambda place: abs(place - trials - 0.1)):
            if not has_label or _are_groups(columns, among, {place, trials}, rows):
                return ColumnChoice(labels=(place,), trials=trials)
    for weights in reversed(counts):
        is_named = _WEIGHT_NAME.fullmatch(words_of(columns[weights].name)) is not None
        is_varied = len(distinct(columns[weights].values)) > min(rows / 2, 10) + 1
        if (
            has_label
            and (is_named or is_varied)
            and _are_groups(columns, among, {weights}, rows, complete=not is_named)
        ):
            return ColumnChoice(weights=weights)
    for first, second in reversed([*combinations(counts, 2)]):
        is_design = len(among) > 3 and _are_groups(columns, among, {first, second}, rows, complete=True)
        if is_design or (not has_label and rows <= _MOST_DOSES and len(among) > 2):
            for successes, trials in ((first, second), (second, first)):
                if (
                    _is_within(columns[successes], columns[trials])
                    and np.ptp(columns[trials].values) <= np.ptp(columns[successes].values) * 2
                ):
                    return ColumnChoice(labels=(successes,), trials=trials)
            return ColumnChoice(labels=(first,), failures=second)
    return None


def _is_within(successes: Column, trials: Column) -> bool:
    return not (successes.numbers() > trials.numbers()).any()


def _are_groups(
    columns: Sequence[Column], among: Sequence[int], counts: set[int], rows: int, *, complete: bool = False
) -> bool:
    """Whether the other columns give each row a combination of its own from values that repeat.

    With `complete`, nearly every combination has to be there, as in a contingency table.
    """
    others = [columns[place] for place in among if place not in counts]
    if not others or any(column.codes is None for column in others):
        return False
    sizes = [len(column.classes) for column in others]
    if prod(sizes) < rows or max(sizes) > 0.75 * rows or (complete and (prod(sizes) > 1.1 * rows or rows < 4)):
        return False
    return len({*zip(*(column.codes.tolist() for column in others if column.codes is not None), strict=True)}) == rows
