"""What the reader refuses, and how it says so."""

from logreg_gui.errors import InputError

MAX_BYTES = 500_000_000
MAX_COLUMNS = 10_000
MAX_LINE = 1_000_000  # characters


class Unreadable(InputError):
    """A cause that does not yet name its file."""

    @classmethod
    def because_of(cls, error: OSError) -> "Unreadable":
        plainer = {FileNotFoundError: "there is no such file.", IsADirectoryError: "it is a folder, not a file."}
        return cls(plainer.get(type(error), f"it cannot be read: {error.strerror}."))


def check_size(size: int, what: str = "it") -> None:
    if size > MAX_BYTES:
        raise Unreadable(f"{what} is larger than the limit of {MAX_BYTES // 10**6} MB.")


def quoted(text: str, longest: int = 40) -> str:
    """A cell's text, fit to stand in a one-line message."""
    text = "".join(letter if letter.isprintable() else " " for letter in text.strip()[: longest + 1])
    return f"“{text}”" if len(text) <= longest else f"“{text[:longest]}…”"
