"""A message for the banner over the plane. Normal use opens no modal dialog."""

from collections.abc import Callable
from dataclasses import dataclass
from traceback import format_exception
from typing import Literal

from logreg_gui.errors import InputError


@dataclass(frozen=True, eq=False)
class Notice:
    """Plain text. A note without buttons fades by itself; anything else stays until it is answered or closed."""

    text: str
    tone: Literal["note", "problem"] = "note"
    buttons: tuple[tuple[str, Callable[[], object]], ...] = ()
    details: str = ""  # offered for copying
    progress: Callable[[], float | None] | None = None  # the share done, or None if that is unknown

    @classmethod
    def of_error(cls, error: BaseException, lead: str = "") -> "Notice":
        """Bad input and a refusing disk speak for themselves. Anything else is a fault, and carries its traceback."""
        if isinstance(error, OSError) and error.strerror:
            return cls(f"{lead}{error.strerror}{f': {error.filename}' if error.filename else ''}", "problem")
        if isinstance(error, InputError):
            return cls(f"{lead}{error}", "problem")
        return cls.of_fault(error, lead or "Something went wrong, but your points are safe. ")

    @classmethod
    def of_fault(cls, error: BaseException, lead: str) -> "Notice":
        return cls(f"{lead}{type(error).__name__}: {error}", "problem", details="".join(format_exception(error)))
