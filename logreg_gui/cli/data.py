"""What DATA stands for: a table, standard input, a project, a bundled dataset or a generated shape."""

import argparse
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from logreg_gui.cli.parser import PROGRAM, flag_of
from logreg_gui.core.options import Options, closest
from logreg_gui.core.points import Points
from logreg_gui.files.tables import Table, read_table
from logreg_gui.files.tables.limits import MAX_BYTES

if TYPE_CHECKING:
    from logreg_gui.files.project import Project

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
    points: Points
    dropped: int = 0  # rows that lack a chosen value
    project: "Project | None" = None

    def prepared(self, given: Mapping[str, Any]) -> tuple[Points, Options]:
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
    """Read what `add_data_arguments` asked for. A file comes before a dataset of the same name."""
    source, columns = arguments.data, given_columns(arguments)
    path = Path(source)
    if source == "-":
        return _from_table(_read(standard_input(), columns), columns)
    if path.suffix.lower() == ".logreg":
        from logreg_gui.files.project import read_project

        _refuse_columns(columns, "a project")
        project = read_project(path)
        return Data(path.name, project.points, project=project)
    is_bare_word = source == path.stem and (path.is_dir() or not path.exists())
    return _named(source, columns) if is_bare_word else _from_table(_read(path, columns), columns)


def standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise ValueError(f"- stands for standard input, but nothing is piped in. Try: cat points.csv | {PROGRAM} …")
    return sys.stdin.buffer.read(MAX_BYTES + 1)


def _named(name: str, columns: Mapping[str, str]) -> Data:
    from logreg_gui.core.shapes import SHAPES, generate
    from logreg_gui.files.bundled import DATASETS, read_bundled

    if name in DATASETS:
        return _from_table(read_bundled(name), columns)
    if name in SHAPES:
        _refuse_columns(columns, "a generated shape")
        return Data(name, generate(name))
    if name and Path(name).is_dir():
        return _from_table(_read(Path(name), columns), columns)
    guess = closest(name, [*DATASETS, *SHAPES])
    hint = f"Did you mean {guess!r}? " if guess else ""
    raise ValueError(f"There is no file or dataset {name!r}. {hint}`{PROGRAM} datasets` lists the names.")


def _read(source: Path | bytes, columns: Mapping[str, str]) -> Table:
    return read_table(source, encoding=columns.get("encoding"), sheet=columns.get("sheet"))


def _from_table(table: Table, columns: Mapping[str, str]) -> Data:
    loaded = table.points(table.choose(columns.get("x1"), columns.get("x2"), columns.get("label")))
    return Data(table.name, loaded.points, loaded.dropped)


def _refuse_columns(columns: Mapping[str, str], kind: str) -> None:
    if columns:
        raise ValueError(f"{flag_of(next(iter(columns)))} is for tables, and this is {kind}.")
