"""Saves a project or its points without destroying anything else: another window's save, or the open table."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from logreg_gui.errors import InputError
from logreg_gui.files.atomic import FileChanged, free_name, stamp_of
from logreg_gui.i18n import _
from logreg_gui.state.display import Display
from logreg_gui.state.document import Document


@dataclass(frozen=True)
class Saved:
    path: Path  # not the one that was asked for, if something else had changed that file
    own_solver: str | None = None  # the name of a user's function, which a project cannot hold


def save(
    path: Path, document: Document, display: Display, progress: Callable[[float], None] = lambda share: None
) -> Saved:
    """As a project or as CSV, by the suffix. Only a project holds all of the work, so only that counts as saved."""
    if path.suffix.lower() == ".logreg":
        return _save_project(path, document, display, progress)
    if path.suffix.lower() != ".csv":
        message = _("{name}: the name must end in .logreg for a project, or .csv for the points.")
        raise InputError(message.format(name=path.name))
    save_points(path, document)
    return Saved(path)


def _save_project(path: Path, document: Document, display: Display, progress: Callable[[float], None]) -> Saved:
    from logreg_gui.files.project.file import write_project

    work = document.source.work
    try:
        own_solver = write_project(path, document, display, progress, work.stamp if _is_same(path, work.path) else None)
    except FileChanged:
        path = free_name(path)
        own_solver = write_project(path, document, display, progress)
    work.saved, work.path, work.stamp = document.contents, path, stamp_of(path)
    document.source.title = path.name
    return Saved(path, own_solver)


def save_points(path: Path, document: Document) -> None:
    """Write the points as CSV. They may replace the table that they came from only if they are all of it."""
    from logreg_gui.files.export.points_csv import write_points

    points, source = document.points, document.source
    columns = len(points.features) + 1 + (points.weights is not None)
    if source.table is None or source.dropped or len(source.table.columns) > columns:
        _spare_the_table(path, document)
    write_points(path, points)


def save_history(path: Path, document: Document) -> None:
    from logreg_gui.files.export.history import write_history

    _spare_the_table(path, document)
    if document.result is not None:
        write_history(path, document.result)


def _spare_the_table(path: Path, document: Document) -> None:
    """Refuse to write over the table that the document's points were read from."""
    if _is_same(path, document.source.work.table_path):
        message = _("{name} is the open table, and would lose what is not exported. Choose another name.")
        raise InputError(message.format(name=path.name))


def _is_same(path: Path, other: Path | None) -> bool:
    with suppress(OSError):
        return other is not None and path.samefile(other)
    return False


def file_stem(title: str) -> str:
    """A title without a suffix, or any character that a file's name cannot have."""
    return re.sub(r'[\x00-\x1f\\/:*?"<>|]|\.\w{1,6}$', "", title[:80])
