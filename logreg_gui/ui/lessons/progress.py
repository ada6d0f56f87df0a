"""Remembers, on this computer alone, which pages the learner has done and where each lesson was left."""

from dataclasses import dataclass, field
from hashlib import sha256

import msgspec

from logreg_gui.ui.runtime.settings import settings


@dataclass
class Bookmark:
    """Pages are named by their keys, so that adding or moving pages and lessons mixes nothing up."""

    page: str = ""
    done: set[str] = field(default_factory=set)


def bookmark_of(lesson_key: str) -> Bookmark:
    try:
        return msgspec.json.decode(str(settings().value(_setting(lesson_key), "{}")), type=Bookmark)
    except msgspec.DecodeError:
        return Bookmark()


def note_progress(lesson_key: str, page: str, done: str | None = None) -> None:
    """`page` is where the lesson reopens, and `done` a page that has been earned."""
    before = bookmark_of(lesson_key)
    after = Bookmark(page, before.done | {done} if done else before.done)
    if after != before:
        settings().setValue(_setting(lesson_key), msgspec.json.encode(after).decode())


def _setting(lesson_key: str) -> str:
    """A key may be a path, whose slashes QSettings would take for groups."""
    return "progress/" + sha256(lesson_key.encode(errors="replace")).hexdigest()[:16]
