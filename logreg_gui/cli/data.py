"""What DATA stands for: a table, standard input, a project, a bundled dataset or a generated shape."""

import argparse
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from logreg_gui.cli.parser import PROGRAM, flag_of
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.run.options import Options, closest
from logreg_gui.errors import InputError
from logreg_gui.files.bundled import DATASETS
from logreg_gui.files.opening import Draft, Progress, Reading, is_project, open_project
from logreg_gui.files.tables.limits import MAX_BYTES
from logreg_gui.state.document import Document, Source

if TYPE_CHECKING:
    from logreg_gui.files.project.file import Project
    from logreg_gui.state.display import Display

_COLUMN_FLAGS = {
    "x1": ("COLUMN", "the first feature, by its name or its number from 1"),
    "x2": ("COLUMN", "the second feature"),
    "label": ("COLUMN", "the column that holds each point's class"),
    "sheet": ("NAME", "which sheet of a workbook to read"),
    "encoding": ("NAME", "a text file's encoding, such as cp1252, if the guess is wrong"),
}


@dataclass(frozen=True, eq=False)
class Data:
    """`points` are not yet split, unless they come from a `project`."""

    name: str
    points: Dataset
    dropped: int = 0  # rows that lack a chosen value
    project: "Project | None" = None
    source: Source = field(default_factory=Source)

    def scene(self, given: Mapping[str, Any]) -> tuple[Document, "Display"]:
        """At step 0 with the window's defaults; a project is at its saved step, and goes on with what is `given`."""
        from logreg_gui.state import changes, scenes
        from logreg_gui.state.session import Session

        if self.project is None:
            session = Session(scenes.of_points(self.points, self.source, dict(given)))
        else:
            session = Session(changes.configured(self.project.document, dict(given)), self.project.display)
            session.set_display()
        return session.document, session.display

    def prepared(self, given: Mapping[str, Any]) -> tuple[Dataset, Options]:
        """The points and options of a run. What is `given` overrides `fit`'s defaults, or a project's options."""
        if self.project is None:
            options = Options.for_fit(**given)
        else:
            saved = self.project.options
            options = saved.changed(**given)
            if (options.test_fraction, options.seed) == (saved.test_fraction, saved.seed):
                return self.points, options
        return self.points.split(options.test_fraction, options.seed), options


def add_data_arguments(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    about = f"a table file, - for standard input, a .logreg project, or a name from `{PROGRAM} datasets`"
    parser.add_argument("data", metavar="DATA", nargs="?" if optional else None, help=about)
    group = parser.add_argument_group("reading a table (what is obvious needs no flag)")
    for name, (kind, text) in _COLUMN_FLAGS.items():
        group.add_argument(flag_of(name), metavar=kind, help=text)


def given_columns(arguments: argparse.Namespace) -> dict[str, str]:
    return {name: getattr(arguments, name) for name in _COLUMN_FLAGS if getattr(arguments, name) is not None}


def load_data(arguments: argparse.Namespace) -> Data:
    """Read what `add_data_arguments` asked for."""
    found = read_data(arguments)
    return found if isinstance(found, Data) else choose_columns(found, given_columns(arguments))


def read_data(arguments: argparse.Namespace, progress: Progress = lambda share: None) -> Data | Draft:
    """A table comes as a draft, with its columns still to be chosen. A file comes before a dataset of the same name."""
    source, columns = arguments.data, given_columns(arguments)
    path = Path(source)
    if is_project(path):
        _refuse_columns(columns, "a project")
        project = open_project(path, progress)
        return Data(path.name, project.points, project=project)
    if source == path.stem and source != "-" and (path.is_dir() or not path.exists()):
        if source in DATASETS:
            return Draft.of_dataset(source)
        if not (source and path.is_dir()) or _is_shape(source):
            return _generated(source, columns)
    origin = standard_input() if source == "-" else path
    return Draft.of(Reading(origin, columns.get("encoding"), columns.get("sheet")), progress)


def choose_columns(draft: Draft, columns: Mapping[str, str]) -> Data:
    assert draft.table is not None
    points, source = draft.points(draft.table.choose(columns.get("x1"), columns.get("x2"), columns.get("label")))
    return Data(draft.table.name, points, source.dropped, source=source)


def standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError(f"- stands for standard input, but nothing is piped in. Try: cat points.csv | {PROGRAM} …")
    return sys.stdin.buffer.read(MAX_BYTES + 1)


def _is_shape(name: str) -> bool:
    from logreg_gui.core.data.shapes import SHAPES

    return name in SHAPES


def _generated(name: str, columns: Mapping[str, str]) -> Data:
    from logreg_gui.core.data.shapes import SHAPES, generate

    if name not in SHAPES:
        guess = closest(name, [*DATASETS, *SHAPES])
        hint = f"Did you mean {guess!r}? " if guess else ""
        raise InputError(f"There is no file or dataset {name!r}. {hint}`{PROGRAM} datasets` lists the names.")
    _refuse_columns(columns, "a generated shape")
    points = generate(name)
    return Data(name, points, source=Source(SHAPES[name].title, shape=name, count=len(points)))


def _refuse_columns(columns: Mapping[str, str], kind: str) -> None:
    if columns:
        raise InputError(f"{flag_of(next(iter(columns)))} is for tables, and this is {kind}.")
