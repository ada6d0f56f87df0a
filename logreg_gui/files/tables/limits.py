"""What the reader refuses, and how it says so."""

from logreg_gui.errors import InputError
from logreg_gui.i18n import _
from logreg_gui.text.numbers import clipped, printable

MAX_BYTES = 500_000_000
MAX_COLUMNS = 10_000
MAX_LINE = 1_000_000  # characters


class Unreadable(InputError):
    """A file cannot be read. Where it is raised, its message does not yet name the file."""

    @classmethod
    def because_of(cls, error: OSError) -> "Unreadable":
        plainer = {FileNotFoundError: _("there is no such file."), IsADirectoryError: _("it is a folder, not a file.")}
        return cls(plainer.get(type(error), _("it cannot be read: {reason}.").format(reason=error.strerror)))


class WrongEncoding(Unreadable):
    """Another encoding may read the file."""


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise Unreadable(_("it is larger than the limit of {limit} MB, unpacked.").format(limit=MAX_BYTES // 10**6))


def in_file(name: str, cause: object) -> str:
    return _("{file}: {cause}").format(file=name, cause=cause)


def quoted(text: str) -> str:
    """A cell's text, fit to stand in a one-line message."""
    return f"“{printable(clipped(text, 40))}”"
