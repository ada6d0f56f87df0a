"""Copies of unsaved work, as projects in a folder of their own."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from logreg_gui.files.atomic import stamp_of
from logreg_gui.state.display import Display
from logreg_gui.state.document import Document, Work
from logreg_gui.state.merging import count_differences

if TYPE_CHECKING:
    from logreg_gui.files.project.file import Project

NEWEST_COPIES = 20  # always kept
OLDER_COPIES, OLDER_BYTES = 80, 10**9  # besides, of those that hold the most work

_PIN_WORTH = 3
_LEFTOVER_SECONDS = 24 * 3600


def new_copy(folder: Path) -> Path:
    """A name that no other window will choose."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / f"{os.urandom(8).hex()}.logreg"


def write_copy(path: Path, document: Document, display: Display) -> None:
    from logreg_gui.files.project.file import write_project

    write_project(path, document, display, worth=worth_of(document))


def read_copy(path: Path, progress: Callable[[float], None]) -> "Project":
    """A recovery copy as a project that is still unsaved, since no file of the user's holds it."""
    from logreg_gui.files.project.file import read_project

    project = read_project(path, progress)
    project.document.source.work = Work()
    return replace(project, document=replace(project.document, own_points=True))


def worth_of(document: Document) -> int:
    """Roughly how many edits would be lost with it. It is 0 for other options on points that a table or seed gives."""
    now, work = document.contents, document.source.work
    if work.saved is None:
        return len(now.points) + _PIN_WORTH * len(now.pins)
    pins = len(set(now.pins) - set(work.saved.pins))
    others = work.path is not None or now.table is not work.saved.table or now.points.names != work.saved.points.names
    return count_differences(now.points, work.saved.points) + _PIN_WORTH * pins + others


def surplus(paths: Sequence[Path], worths: Sequence[float]) -> list[Path]:
    """Which of these copies, newest first, are past the limits. Small changes never push out a larger piece of work."""
    older = sorted(zip(paths, worths, strict=True), key=lambda copy: -copy[1])
    older = [(path, worth) for path, worth in older if path not in paths[:NEWEST_COPIES]]
    unwanted, room = [], OLDER_BYTES
    for place, (path, worth) in enumerate(older):
        size = (stamp_of(path) or (0,))[0]
        if worth and place < OLDER_COPIES and size <= room:
            room -= size
        else:
            unwanted.append(path)
    return unwanted


def copies(folder: Path) -> dict[Path, float]:
    """Each copy with the time of its last change, newest first. It clears away what a kill in mid-write left."""
    times = {}
    with suppress(OSError):
        for path in folder.glob("*.logreg"):
            with suppress(OSError):  # another window may just have removed it
                changed = path.stat().st_mtime
                if not path.name.startswith("."):
                    times[path] = changed
                elif changed < time.time() - _LEFTOVER_SECONDS:
                    path.unlink()
    return dict(sorted(times.items(), key=lambda entry: -entry[1]))
