"""Lesson files: those that ship with the program, and a teacher's own."""

import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from logreg_gui.core.interrupt import checkpoint
from logreg_gui.errors import InputError
from logreg_gui.files.atomic import stamp_of
from logreg_gui.files.lessons.parse import page_keys, parse_lesson
from logreg_gui.files.lessons.wording import reworded
from logreg_gui.i18n import _, language
from logreg_gui.state.lessons.errors import blaming
from logreg_gui.state.lessons.lesson import Lesson
from logreg_gui.state.lessons.staging import rehearse

MAX_BYTES = 2048 * 1024
# tomllib's time and memory grow with the square of a key's parts. A lesson's keys have at most five.
_LONG_DOTTED_KEY = re.compile(r"""(?:\.[ \t]*+(?:[A-Za-z0-9_-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){20}""")


@cache
def bundled_paths() -> list[Path]:
    return sorted((Path(str(files("logreg_gui.resources"))) / "lessons").glob("*.toml"))


@cache
def _bundled_documents() -> list[dict[str, Any]]:
    return [lesson_document(lesson_source(path)) for path in bundled_paths()]


def bundled_titles() -> list[str]:
    return [_(title) for title in (document["title"] for document in _bundled_documents())]


def bundled_keys(number: int) -> tuple[str, list[str]]:
    """The lesson's key, which is its file's name without the number, and its pages' keys."""
    return bundled_paths()[number - 1].stem.partition("-")[2], page_keys(_bundled_documents()[number - 1])


def bundled_lesson(number: int) -> Lesson:
    """In the user's language. `number` counts from 1."""
    return _translated_lesson(number, language())


@cache
def _translated_lesson(number: int, code: str) -> Lesson:
    lesson = parse_lesson(reworded(_bundled_documents()[number - 1], _))
    return _keyed(replace(lesson, number=number), *bundled_keys(number))


def _keyed(lesson: Lesson, key: str, keys: list[str]) -> Lesson:
    pages = tuple(replace(page, key=its_key) for page, its_key in zip(lesson.pages, keys, strict=True))
    return replace(lesson, key=key, pages=pages)


def read_lesson(
    path: str | os.PathLike[str],
    progress: Callable[[float], object] = lambda share: None,
    typeset: Callable[[str, bool], object] = lambda latex, inline: None,
) -> Lesson:
    """Read a lesson, typeset it and play it through. Raises OSError, or an InputError that names the page and key."""
    whole_path, stamp = Path(path).resolve(), stamp_of(path)
    try:
        document = lesson_document(lesson_source(Path(path)))
        lesson = _keyed(parse_lesson(document), str(whole_path), page_keys(document))
        for index, page in enumerate(lesson.pages):
            for key, latex, inline in page.formulas:
                checkpoint()
                with blaming(index, key):
                    typeset(latex, inline)
        rehearse(lesson, progress)
    except InputError as error:
        refusal = _("{name} cannot be opened as a lesson.").format(name=Path(path).name)
        raise InputError(f"{refusal} {error}") from error
    return replace(lesson, path=whole_path, stamp=stamp)


def lesson_source(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(_("It is larger than the limit of {size} KiB.").format(size=MAX_BYTES // 1024))
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(_("It is not text in UTF-8. Save it with that encoding.")) from None


def lesson_document(text: str) -> dict[str, Any]:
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
