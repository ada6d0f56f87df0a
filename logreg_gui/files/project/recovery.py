"""Copies of unsaved points, as projects in a folder of their own."""

import os
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from logreg_gui.state.caps import holdings
from logreg_gui.state.display import Display
from logreg_gui.state.document import Document

MAX_COPIES = 20

_LIGHT_RUN_BYTES = 4 * 2**20
_LEFTOVER_SECONDS = 24 * 3600


def new_copy(folder: Path) -> Path:
    """A name that no other window will choose."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / f"{os.urandom(8).hex()}.logreg"


def write_copy(path: Path, document: Document, display: Display) -> None:
    """The newest points always, and the runs too where they are quick to write."""
    from logreg_gui.files.project.file import write_project

    runs = [run for run in (document.run, *(pin.run for pin in document.pins)) if run is not None]
    document = document.latest()
    if sum(holdings(span for run in runs for span in run.spans).values()) > _LIGHT_RUN_BYTES:
        document = replace(document, run=None, init=None, pins=())
    write_project(path, document, display)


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
