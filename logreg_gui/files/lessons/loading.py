"""Lesson files: those that ship with the program, and a teacher's own."""

import os
import re
import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from logreg_gui.core.interrupt import checkpoint
from logreg_gui.errors import InputError
from logreg_gui.files.lessons.parse import parse_lesson
from logreg_gui.i18n import _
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
    return parse_lesson(_bundled_documents()[number - 1], number)


def read_lesson(
    path: str | os.PathLike[str],
    progress: Callable[[float], object] = lambda share: None,
    typeset: Callable[[str], object] = str,
) -> Lesson:
    """Read a lesson, typeset it and play it through. Raises OSError, or an InputError that names the page and key."""
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        lesson = parse_lesson(_document(data))
        for index, page in enumerate(lesson.pages):
            for key, latex in page.formulas:
                checkpoint()
                with blaming(index, key):
                    typeset(latex)
        rehearse(lesson, progress)
    except InputError as error:
        refusal = _("{name} cannot be opened as a lesson.").format(name=Path(path).name)
        raise InputError(f"{refusal} {error}") from None
    return lesson


def _document(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise InputError(_("It is larger than the limit of {size} KiB.").format(size=MAX_BYTES // 1024))
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(_("It is not text in UTF-8. Save it with that encoding.")) from None
    try:
        if not _LONG_DOTTED_KEY.search(text):
            return tomllib.loads(text)
    except RecursionError:
        pass
    except ValueError as error:
        message = _("It is not valid TOML: {error}.").format(error=error)
        advice = [_("Put text with a formula in single quotes.")] if "\\" in text else []
        raise InputError(" ".join([message, *advice])) from None
    raise InputError(_("Its keys, lists or tables are nested too deeply."))
