"""Saves and opens `.logreg` projects. docs/projects.md describes the format."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.run.options import Options
from logreg_gui.errors import InputError
from logreg_gui.files.atomic import replacing, stamp_of
from logreg_gui.files.project.reading import Reader, read_display
from logreg_gui.files.project.values import Fields, Piece, decode_piece
from logreg_gui.files.project.writing import Writer
from logreg_gui.files.tables.limits import Unreadable
from logreg_gui.state.display import Display
from logreg_gui.state.document import Document
from logreg_gui.text.numbers import counted, printable

FORMAT = "logreg-gui project"
VERSION = 1
MAX_BYTES = 2_000_000_000

_BLOCK = 1 << 20
_NOT_A_PROJECT = "it is not a logreg-gui project."
_TOO_LARGE = f"it is larger than the limit of {MAX_BYTES // 10**9} GB."


@dataclass(frozen=True, eq=False)
class Project:
    document: Document
    display: Display
    own_solver: str | None = None  # the name of a user's function that took some of the steps

    @property
    def points(self) -> Dataset:
        return self.document.contents.points

    @property
    def options(self) -> Options:
        return self.document.contents.options


def read_project(path: str | os.PathLike[str], progress: Callable[[float], None] = lambda share: None) -> Project:
    """Every problem is a ValueError that names the file and the cause. Nothing in a file is ever run."""
    path = Path(path)
    try:
        stamp = stamp_of(path)
        top = _parse(path, progress)
        try:
            reader = Reader(top)
            document = reader.document()
            document.source.work.saved, document.source.work.stamp = document.contents, stamp
            return Project(document, read_display(top.part("display", {}), document), reader.own_solver)
        except ValueError as error:
            raise InputError(f"it is damaged. {printable(str(error)[:300])}") from None
    except ValueError as error:
        raise InputError(f"{path.name or path}: {error}") from None


def write_project(
    path: str | os.PathLike[str],
    document: Document,
    display: Display,
    progress: Callable[[float], None] = lambda share: None,
    stamp: object = None,
    worth: int = 0,
) -> str | None:
    """All or nothing, also while a worker adds steps. Returns the name of a solver function that was left out."""
    writer = Writer()
    tree = writer.project(document, display)
    summary = f"{document.source.title[:80]}, {counted(len(document.points), 'point')}"
    written = 0

    def encode(piece: Piece) -> dict[str, str]:
        nonlocal written
        checkpoint()
        written += len(piece.data)
        progress(written / writer.packed_bytes)
        return piece.encoded()

    encoder = json.JSONEncoder(allow_nan=False, default=encode)
    with replacing(path, stamp) as temporary, temporary.open("w", encoding="ascii", newline="\n") as file:
        file.write(
            encoder.encode({"format": FORMAT, "version": VERSION, "summary": summary, "worth": worth}).removesuffix("}")
        )
        for key, value in tree.items():
            file.write(f',\n"{key}": ')
            if isinstance(value, list) and value:
                for place, entry in enumerate(value):
                    file.write(",\n  " if place else "[\n  ")
                    file.writelines(encoder.iterencode(entry))
                file.write("\n]")
            else:
                file.writelines(encoder.iterencode(value))
        file.write("\n}\n")
        if file.seekable() and file.tell() > MAX_BYTES:
            raise InputError(f"{Path(path).name}: {_TOO_LARGE} Unpin some runs, or press Reset, and save again.")
    return writer.own_solver


def read_summary(path: Path) -> tuple[str, float]:
    """What a file that `write_project` wrote holds, and its worth, from its first line alone."""
    try:
        with path.open("rb") as file:
            heading = json.loads(file.readline(4096).rstrip(b",\n") + b"}")
            return str(heading["summary"]), float(heading.get("worth", 1000))
    except (OSError, ValueError, KeyError, RecursionError):
        return "A damaged file", 1


def _parse(path: Path, progress: Callable[[float], None]) -> Fields:
    text = _read_text(path)
    decoded = 0

    def decode(entry: dict[str, Any]) -> Any:
        """Coming back to Python after each object also gives the window's thread its turn."""
        nonlocal decoded
        checkpoint()
        if isinstance(piece := entry.get("base64"), str):
            decoded += len(piece)
            progress(decoded / len(text))
            return decode_piece(piece)
        return entry

    try:
        tree = json.loads(text, object_hook=decode)
    except (ValueError, RecursionError):
        is_ours = FORMAT in text[:200]
        raise InputError("it is damaged or cut short." if is_ours else _NOT_A_PROJECT) from None
    if not isinstance(tree, dict) or tree.get("format") != FORMAT:
        raise InputError(_NOT_A_PROJECT)
    version = tree.get("version")
    if type(version) is not int or not 1 <= version < 10**9:
        raise InputError("it is damaged. It has no version number.")
    if version > VERSION:
        raise InputError(
            f"a newer logreg-gui saved it, in format {version}, and this one reads up to {VERSION}. "
            "Update logreg-gui to open it."
        )
    return Fields(tree, "")


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(_TOO_LARGE)
        with path.open(encoding="utf-8-sig") as file:
            parts = [file.read(_BLOCK)]
            if not parts[0].lstrip().startswith("{"):
                raise InputError(_NOT_A_PROJECT if parts[0] else "it is empty.")
            while parts[-1] and len(parts) * _BLOCK <= MAX_BYTES + _BLOCK:
                checkpoint()
                parts.append(file.read(_BLOCK))
        return "".join(parts)
    except UnicodeError:
        raise InputError("it is damaged, or not a logreg-gui project.") from None
    except OSError as error:
        raise Unreadable.because_of(error) from None
