"""A mistake in a lesson file, with the page and the key that hold it."""

from collections.abc import Iterator
from contextlib import contextmanager

from logreg_gui.errors import InputError
from logreg_gui.text.numbers import printable


class LessonError(InputError):
    """A mistake whose message already says where it is."""


@contextmanager
def blaming(page: int | None, key: str) -> Iterator[None]:
    """A ValueError inside is a mistake at this key. `page` counts from 0."""
    try:
        yield
    except LessonError:
        raise
    except ValueError as error:
        place = f"Key {key}" if page is None else f"Page {page + 1}, key {key}"
        raise LessonError(printable(f"{place[:120]}: {str(error)[:500]}")) from None
