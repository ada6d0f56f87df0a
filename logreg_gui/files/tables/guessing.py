"""Fills in the roles that were not given, and tells whether that is obvious."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from logreg_gui.files.tables.choice import ColumnChoice
from logreg_gui.files.tables.columns import Column
from logreg_gui.files.tables.counts import find_counts
from logreg_gui.files.tables.labels import is_label_name, loosely, words_of
from logreg_gui.files.tables.usable import named_axes, usable_features

WEIGHT_NAME = "row weight"  # as exported points have it

_EVENT = re.compile(
    r"\b(?:surviv\w*|died|dead|death|default(?:ed)?|churn(?:ed)?|exited|attrition|left|admit(?:ted)?|approved|accepted"
    r"|pass(?:ed)?|purchased?|bought|clicked|converted|subscribed|fraud|spam|chd|disease|stroke|diabetes|malignant"
    r"|damaged?|fail(?:ed|ure)|success|low|vote|affair|won)\b"
)
_LAST_NAME = re.compile(r"type|quality|rating|grade|status|range|group|digit|cultivar|num")  # labels, if they come last
_KIND_NAME = re.compile(r"(?:.* )?(?:species|category)")  # as often a feature as the label
_FEW_WORDS = 5  # so many may be classes even in a table too short for them to repeat


class Guess(NamedTuple):
    choice: ColumnChoice
    doubt: Literal["label", "counts", "features"] | None = None  # what has to be asked


def guess(
    columns: Sequence[Column], rows: int, unusable: Mapping[int, str], given: ColumnChoice, label: int | None = None
) -> Guess:
    """`label` is the column that the file itself declares to be one."""
    found = Guess(given)
    if given.weights is None and not given.features:
        names = [words_of(column.name) for column in columns]
        weights = (
            at for at, name in enumerate(names) if name in (WEIGHT_NAME, "sample weight") and at not in given.used
        )
        given = replace(given, weights=next(weights, None))
    if label is not None and not given.labels and label not in given.used:
        given = replace(given, labels=(label,))
    counts = None if label is not None else seeming_counts(columns, rows, unusable, given)
    if counts and not (given.features and given.labels) and not set(counts.used) & set(given.features):
        given = replace(counts, features=given.features, labels=counts.labels or given.labels)
        found = Guess(given, "counts")
    if not given.labels:
        labels, is_obvious = _guess_labels(columns, rows, unusable, given)
        given = replace(given, labels=labels)
        found = found if is_obvious or found.doubt else Guess(given, "label")
    if not given.features:
        usable = usable_features(columns, unusable, given.used)
        given = replace(given, features=named_axes(columns, usable) or tuple(usable))
    return Guess(given, found.doubt or (None if given.features else "features"))


def seeming_counts(
    columns: Sequence[Column], rows: int, unusable: Mapping[int, str], choice: ColumnChoice
) -> ColumnChoice | None:
    """The roles of columns that seem to hold counts, although the `choice` reads none."""
    if choice.weights is not None or choice.counts_successes or len(choice.labels) > 1:
        return None
    among = [
        place
        for place, column in enumerate(columns)
        if place not in unusable or (place == 0 and len(columns) == 3 and column.can_be_feature)
    ]
    candidates = [columns[place] for place in choice.labels or among]
    has_label = any(
        len(column.classes) > 1
        and (_looks_like_classes(column, rows) or is_label_name(column.name) or _is_few_words(column, rows))
        for column in candidates
    )
    counts = find_counts(columns, among, rows, has_label)
    return None if counts and counts.weights in choice.labels else counts


def _looks_like_classes(column: Column, rows: int) -> bool:
    if not column.can_be_label or column.kind == "date":
        return False
    whole = not any(isinstance(label, float) for label in column.classes)
    repeats = len(column.classes) <= max(2, rows // 2)
    return repeats and (whole or len(column.classes) <= 3)


def _is_few_words(column: Column, rows: int) -> bool:
    return column.kind == "text" and len(column.classes) < min(rows, _FEW_WORDS + 1)


def _guess_labels(
    columns: Sequence[Column], rows: int, unusable: Mapping[int, str], given: ColumnChoice
) -> tuple[tuple[int, ...], bool]:
    """The likeliest label, or a column for each class, and whether no other is plausible."""
    free = [place for place in range(len(columns)) if place not in given.used]
    if given.counts_successes:
        counts = [place for place in free if columns[place].can_be_counts and place not in unusable]
        return tuple(counts[-1:] or free[-1:]), len(counts) == 1
    if len(columns) == 2 or len(free) < 2:
        last = free[-1:]
        is_reversed = len(free) == 2 and not columns[free[1]].can_be_label and columns[free[0]].can_be_label
        return tuple(free[:1] if is_reversed else last), bool(free) and columns[free[-1]].can_be_label
    possible = [place for place in free if columns[place].can_be_label and unusable.get(place) != "id"]
    likely = [place for place in possible if _looks_like_classes(columns[place], rows)]
    words = [place for place in possible if columns[place].kind == "text"]
    likely = [place for place in likely if len(columns[place].classes) > 1] or words or likely
    if len(free) <= 3 and words == free[-1:] and len(columns[words[0]].classes) <= _FEW_WORDS:
        likely = sorted({*likely, *words})
    useful = [place for place in range(len(columns)) if place not in unusable or place in likely]
    if (named := _named_label(columns, possible, likely, len(useful))) is not None:
        return (named,), True
    one_hot = _one_column_a_class(columns, likely, rows)
    if one_hot and not any(_is_event(columns[place]) for place in likely if place not in one_hot):
        return one_hot, False
    if not possible:
        return (free[-1],), False
    best = max(likely or possible, key=lambda place: _claim_to_label(columns[place], place, useful))
    rivals = [columns[place] for place in likely if place != best]
    if not rivals:
        is_expected = (
            bool(given.features)
            or len(useful) <= 3
            or best in (useful[0], useful[-1])
            or best in words
            or _is_event(columns[best])
        )
        return (best,), (bool(likely) and is_expected) or (len(useful) <= 3 and best == free[-1])
    return (best,), len(useful) <= 3 and _stands_out(columns[best], rivals, is_last=best == useful[-1])


def _named_label(columns: Sequence[Column], possible: list[int], likely: list[int], width: int) -> int | None:
    """The one column whose name makes it the label."""
    if columns[-1].name == "label" and len(columns) - 1 in possible:  # as exported
        return len(columns) - 1
    named = [place for place in possible if is_label_name(columns[place].name)]
    if not named and not any(loosely(column.name) == "x" for column in columns):
        named = [place for place in likely if loosely(columns[place].name) == "y"]
    if len(named) != 1:
        return None
    column, others = columns[named[0]], [columns[place] for place in likely if place != named[0]]
    is_kind = _KIND_NAME.fullmatch(words_of(column.name)) and any(other.kind == "text" for other in others)
    is_rivalled = len(column.classes) > 2 and any(map(_is_event, others))
    return None if width > 3 and (is_kind or is_rivalled) else named[0]


def _is_event(column: Column) -> bool:
    return len(column.classes) == 2 and _EVENT.search(words_of(column.name)) is not None


def _claim_to_label(column: Column, place: int, useful: Sequence[int]) -> tuple[int, ...]:
    """A telling name counts most, then the last place or the first, and then having few classes."""
    name, count = words_of(column.name), len(column.classes)
    is_event, is_last = _is_event(column), place == useful[-1]
    is_just_event = is_event and _EVENT.fullmatch(name) is not None
    has_telling_name = is_event or is_label_name(column.name) or name == "y"
    is_only_text = len(useful) <= 3 and column.kind == "text"
    is_at_an_end = is_last or place == useful[0]
    return (
        has_telling_name and is_last,
        is_just_event,
        has_telling_name,
        is_last and count == 2,
        is_only_text,
        place == useful[0] and count == 2 and column.numeric,
        is_last and (not column.numeric or not column.has_name or _LAST_NAME.search(name) is not None),
        count == 2 and name not in ("sex", "gender"),
        is_last and count <= 10,
        is_at_an_end and count <= 3,
        -count,
        place,
    )


def _stands_out(column: Column, rivals: Sequence[Column], *, is_last: bool) -> bool:
    """Among three columns: the only text, or the last if it has the fewest values."""
    if any(rival.kind == "text" for rival in rivals):
        return False
    fewest = min(len(rival.classes) for rival in rivals)
    if column.kind == "text":
        return is_last or fewest > 2
    return is_last and (len(column.classes) < fewest or (len(column.classes) == fewest and not column.has_name))


def _one_column_a_class(columns: Sequence[Column], likely: Sequence[int], rows: int) -> tuple[int, ...]:
    """The last columns, if exactly one of them is 1 in every row."""
    total, place = np.zeros(rows), len(columns)
    if [column.classes for column in columns[-2:]] != [(0, 1)] * 2:
        return ()
    while place - 1 in likely and columns[place - 1].classes == (0, 1) and total.max() <= 1:
        place -= 1
        total += columns[place].numbers()
        if (total == 1).all():
            return tuple(range(place, len(columns)))
    return ()
