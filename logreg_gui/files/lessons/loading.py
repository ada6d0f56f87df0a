"""Lesson files: those that ship with the program, and a teacher's own."""

import os
import re
import tomllib
from collections.abc import Callable
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.interrupt import checkpoint
from logreg_gui.errors import InputError
from logreg_gui.files.bundled import DATASETS
from logreg_gui.files.lessons.parse import parse_lesson
from logreg_gui.files.opening import Draft
from logreg_gui.state.document import Source
from logreg_gui.state.lessons.errors import blaming
from logreg_gui.state.lessons.lesson import Lesson
from logreg_gui.state.lessons.staging import rehearse

MAX_BYTES = 256 * 1024
# tomllib's time and memory grow with the square of a key's parts. A lesson's keys have at most five.
_LONG_DOTTED_KEY = re.compile(r"""(?:\.[ \t]*+(?:[A-Za-z0-9_-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){20}""")


@cache
def _bundled_documents() -> list[dict[str, Any]]:
    folder = Path(str(files("logreg_gui.resources"))) / "lessons"
    return [_document(path.read_bytes()) for path in sorted(folder.glob("*.toml"))]


def bundled_titles() -> list[str]:
    return [document["title"] for document in _bundled_documents()]


@cache
def bundled_lesson(number: int) -> Lesson:
    """`number` counts from 1."""
    return parse_lesson(_bundled_documents()[number - 1], _DATASETS, number)


def read_lesson(
    path: str | os.PathLike[str],
    progress: Callable[[float], object] = lambda share: None,
    typeset: Callable[[str], object] = str,
) -> Lesson:
    """Read a lesson, typeset it and play it through. Raises OSError, or a ValueError that names the page and key."""
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        lesson = parse_lesson(_document(data), _DATASETS)
        for index, page in enumerate(lesson.pages):
            for key, latex in page.formulas:
                checkpoint()
                with blaming(index, key):
                    typeset(latex)
        rehearse(lesson, progress)
    except ValueError as error:
        raise InputError(f"{Path(path).name} cannot be opened as a lesson. {error}") from None
    return lesson


def _document(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise InputError(f"It is larger than the limit of {MAX_BYTES // 1024} KiB.")
    try:
        text = data.decode("utf-8-sig")
        if _LONG_DOTTED_KEY.search(text):
            raise InputError("Its keys are nested too deeply.")
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise InputError("It is not text in UTF-8. Save it with that encoding.") from None
    except RecursionError:
        raise InputError("Its lists or tables are nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        advice = " Put text with a formula in single quotes." * ("Unescaped" in str(error) or "hex" in str(error))
        raise InputError(f"It is not valid TOML: {error}.{advice}") from None


def _dataset(name: str, columns: tuple[str, ...]) -> tuple[Dataset, Source]:
    draft = Draft.of_dataset(name)
    assert draft.table is not None
    return draft.points(draft.table.choose(*columns))


_DATASETS = {name: partial(_dataset, name) for name in DATASETS}
