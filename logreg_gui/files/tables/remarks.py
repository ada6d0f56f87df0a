"""The notes that follow from a choice of columns, whichever rows it keeps."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from logreg_gui.files.tables.choice import ColumnChoice
from logreg_gui.files.tables.columns import Column
from logreg_gui.files.tables.notes import Note
from logreg_gui.files.tables.usable import named_axes, usable_features


def left_out_notes(columns: Sequence[Column], unusable: Mapping[int, str], choice: ColumnChoice) -> Iterator[Note]:
    """Whoever picks a few of the features needs no word on the rest."""
    usable = usable_features(columns, unusable, replace(choice, features=()).used)
    if not set(usable) <= set(choice.features):
        if choice.features == named_axes(columns, usable):
            yield Note("named_axes", tuple(columns[place].name for place in choice.features))
        return
    left_out = {columns[at]: reason for at, reason in unusable.items() if at not in choice.used}
    for reason in dict.fromkeys(left_out.values()):
        alike = [column for column in left_out if left_out[column] == reason]
        if reason == "not_numbers":
            yield from (Note(reason, (next(iter(each.faults.values())),), each.name) for each in alike)
        else:
            yield Note(reason, tuple(column.name for column in alike))


def reading_notes(columns: Sequence[Column], choice: ColumnChoice, counts: ColumnChoice | None) -> list[Note]:
    """How the chosen columns are read. `counts` holds those that seem to be counts, but are not read as such."""
    numbers = [columns[place] for place in choice.features if place not in choice.categories]
    names = {
        "gap_marks": [*dict.fromkeys(mark for place in choice.used for mark in columns[place].gap_marks)],
        "percent": [column.name for column in numbers if column.unit == "%"],
        "negatives": [column.name for column in numbers if column.has_odd_minus],
        "dates": [column.name for column in numbers if column.kind == "date"],
        "titled": [column.name for column in numbers if 2 < len(column.classes) <= len(column.titles)],
        "weights": [] if choice.weights is None else [columns[choice.weights].name],
        "like_counts": [columns[place].name for place in counts.used] if counts else [],
    }
    return [Note(code, tuple(names[code])) for code in names if names[code]]
