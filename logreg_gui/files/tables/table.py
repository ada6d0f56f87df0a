"""A table that has been read, from which any features and a label make points."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from logreg_gui.core.arrays import Ints
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.lazy import lazy
from logreg_gui.errors import InputError
from logreg_gui.files.tables.asking import question, with_columns_listed
from logreg_gui.files.tables.choice import ColumnChoice
from logreg_gui.files.tables.columns import Column
from logreg_gui.files.tables.extraction import Extract, extract
from logreg_gui.files.tables.guessing import Guess, guess, seeming_counts
from logreg_gui.files.tables.labels import loosely
from logreg_gui.files.tables.limits import Unreadable, in_file, naming, quoted
from logreg_gui.files.tables.notes import Note
from logreg_gui.files.tables.remarks import left_out_notes, reading_notes
from logreg_gui.files.tables.usable import named_axes, unusable_columns, usable_features
from logreg_gui.i18n import _

Wanted = str | int  # a column's name, or its number from 1


class Loaded(NamedTuple):
    points: Dataset
    dropped: int  # rows that lack a chosen value


class UnclearColumns(InputError):
    """The user has to choose the columns. `suggestion` is the best guess."""

    def __init__(self, message: str, suggestion: ColumnChoice) -> None:
        super().__init__(message)
        self.suggestion = suggestion


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    row_numbers: Ints = field(repr=False)  # where each row stands in the file, from 1
    encoding: str | None = None  # None unless it is a text file
    sheets: tuple[str, ...] = ()  # a workbook's sheets, or the tables in an archive
    sheet: str | None = None
    summary_rows: int = 0  # the last rows, such as Total: left out, and counted with those that lack a value
    notes: tuple[Note, ...] = ()  # on how the file was read
    label: int | None = None  # the column that the file's format declares to be the label
    usual: ColumnChoice | None = None  # a bundled dataset's own choice

    @property
    def rows(self) -> int:
        return len(self.row_numbers)

    @property
    def guess(self) -> ColumnChoice:
        return self._guessed.choice

    @property
    def sure(self) -> bool:
        """Whether the guess is so obvious that there is no need to ask."""
        return self._guessed.doubt is None

    @lazy
    def _guessed(self) -> Guess:
        return Guess(self.usual) if self.usual else self._complete(ColumnChoice(), self.unusable)

    @lazy
    def unusable(self) -> dict[int, str]:
        """The columns that are features only on request, each with the code of the note that says why."""
        return unusable_columns(self.columns, self.rows)

    def usable_features(self, choice: ColumnChoice) -> list[int]:
        """Every usable column that the choice has no other role for."""
        return usable_features(self.columns, self.unusable, replace(choice, features=()).used)

    def choose(
        self,
        x1: Wanted | None = None,
        x2: Wanted | None = None,
        label: Wanted | Sequence[Wanted] | None = None,
        *,
        features: Wanted | Sequence[Wanted] | None = None,
        weights: Wanted | None = None,
        trials: Wanted | None = None,
        failures: Wanted | None = None,
        categorical: Sequence[str] = (),
    ) -> ColumnChoice:
        """Columns by name or by number from 1. Those left out are inferred, if that is obvious.

        `features` and `label` may be lists, or text such as "a,b,5-9". `features="all"` is every usable column.
        The columns that `categorical` names are usable whatever they look like.
        """
        with naming(self.name):
            if features is not None and (x1, x2) != (None, None):
                raise Unreadable(_("give either --features, or --x1 and --x2."))
        wants_all = features == "all" and not self.called("all")
        axes = [None if wanted is None else self._find(wanted) for wanted in (x1, x2)]
        chosen = self._find_all(None if wants_all else features) or tuple(at for at in axes if at is not None)
        counts = (None if wanted is None else self._find(wanted) for wanted in (weights, trials, failures))
        given = ColumnChoice(chosen, self._find_all(label), (), *counts)
        if len(set(given.used)) < len(given.used):
            raise InputError(self._asking(_("each role needs a different column."), self.guess))
        levels = [place for name in categorical for place in self.called(name)]
        unusable = {place: reason for place, reason in self.unusable.items() if place not in levels}
        if wants_all and given.labels:
            given = replace(given, features=tuple(usable_features(self.columns, unusable, given.used)))
        choice, doubt = self._complete(given, unusable)
        if wants_all:
            choice = choice.with_features(usable_features(self.columns, unusable, choice.with_features(()).used))
        elif axes.count(None) == 1:
            choice, doubt = self._with_other_axis(Guess(choice, doubt), axes)
        with_text = (place for place in levels if place in choice.features and self.columns[place].faults)
        choice = replace(choice, categories=tuple(with_text))
        if doubt is not None:
            raise UnclearColumns(self._asking(question(self.columns, Guess(choice, doubt)), choice), choice)
        return choice

    def _complete(self, given: ColumnChoice, unusable: Mapping[int, str]) -> Guess:
        if self.usual is None:
            return guess(self.columns, self.rows, unusable, given, self.label)
        if not given.features:
            given = replace(given, features=tuple(at for at in self.usual.features if at not in given.used))
        return guess(self.columns, self.rows, unusable, given, self.usual.label)

    def _with_other_axis(self, found: Guess, axes: list[int | None]) -> Guess:
        """Only one of --x1 and --x2 was given."""
        choice, lacking = found.choice, axes.index(None)
        usable = self.usable_features(choice)
        usual = self.usual.features if self.usual else named_axes(self.columns, usable)
        others = [place for place in (*usual[lacking:], *usual) if place not in choice.used][:1]
        others = others or [place for place in usable if place not in choice.used]
        others = [place for place in others if self.columns[place].numeric] or others
        features = (*others[:1], *choice.features) if lacking == 0 else (*choice.features, *others[:1])
        return Guess(replace(choice, features=features), found.doubt or (None if len(others) == 1 else "features"))

    def points(self, choice: ColumnChoice) -> Loaded:
        found = self.extract(choice)
        return Loaded(found.points, found.dropped)

    def extract(self, choice: ColumnChoice) -> Extract:
        """The points, with a note on everything that was decided on the way."""
        with naming(self.name):
            found = extract(self.columns, self.row_numbers, self.summary_rows, choice)
        is_declared = self.usual is not None or self.label is not None
        counts = None if is_declared else seeming_counts(self.columns, self.rows, self.unusable, choice)
        remarks = (*left_out_notes(self.columns, self.unusable, choice), *reading_notes(self.columns, choice, counts))
        return found._replace(notes=(*self.notes, *remarks, *found.notes))

    def called(self, name: str) -> list[int]:
        """The places of the columns of that name, in any letter case if none has it exactly."""
        alike = self._by_name.get(loosely(name), [])
        return [place for place in alike if self.columns[place].name == name.strip()] or alike

    @lazy
    def _by_name(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, column in enumerate(self.columns):
            places.setdefault(loosely(column.name), []).append(place)
        return places

    def _find(self, wanted: Wanted) -> int:
        text = str(wanted).strip()
        places = self.called(text) if isinstance(wanted, str) else []
        if len(places) == 1:
            return places[0]
        if not places and text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(self.columns):
            return int(text) - 1
        cause = _("several columns are called {name}, so give the number.") if places else _("it has no column {name}.")
        raise InputError(self._asking(cause.format(name=quoted(text)), self.guess))

    def _find_all(self, wanted: Wanted | Sequence[Wanted] | None) -> tuple[int, ...]:
        if wanted is None:
            return ()
        if isinstance(wanted, int) or (isinstance(wanted, str) and self.called(wanted)):
            return (self._find(wanted),)
        if not isinstance(wanted, str):
            return tuple(place for each in wanted for place in self._find_all(each))
        if "," in wanted.strip(", "):
            return self._find_all([*self._split(wanted)])
        if span := re.fullmatch(r"\s*(\d+)\s*[-–]\s*(\d+)\s*", wanted):
            first, last = self._find(int(span[1][:9])), self._find(int(span[2][:9]))
            return tuple(range(first, last + 1) if first <= last else range(first, last - 1, -1))
        return (self._find(wanted.strip(", ")),)

    def _split(self, text: str) -> Iterator[str]:
        """Split a list of names at the commas, except those inside a column's name."""
        parts, longest = text.split(","), 1 + max(column.name.count(",") for column in self.columns)
        while parts:
            size = next((size for size in range(longest, 1, -1) if self.called(",".join(parts[:size]))), 1)
            if (name := ",".join(parts[:size])).strip():
                yield name
            del parts[:size]

    def _asking(self, cause: str, example: ColumnChoice) -> str:
        return in_file(self.name, with_columns_listed(self.columns, self.rows, cause, example))
