"""A mistake in a lesson file, with the page and the key that hold it."""

from collections.abc import Iterator
from contextlib import contextmanager

from logreg_gui.errors import InputError
from logreg_gui.i18n import _
from logreg_gui.text.numbers import clipped, printable


class LessonError(InputError):
    """A mistake whose message already says where it is."""


def mistake(page: int | None, key: str, cause: str) -> LessonError:
    """`page` counts from 0."""
    message = _("Key {key}: {cause}") if page is None else _("Page {page}, key {key}: {cause}")
    text = message.format(page=(page or 0) + 1, key=clipped(key, 120), cause=clipped(cause, 500))
    return LessonError(printable(text))


@contextmanager
def blaming(page: int | None, key: str) -> Iterator[None]:
    """Bad input inside is a mistake at this key."""
    try:
        yield
    except LessonError:
        raise
    except InputError as error:
        raise mistake(page, key, str(error)) from None
