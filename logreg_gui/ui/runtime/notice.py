"""A message for a banner. Normal use opens no modal dialog."""

from collections.abc import Callable
from dataclasses import dataclass
from traceback import format_exception
from typing import Literal

from logreg_gui.errors import InputError
from logreg_gui.files.disk_errors import cause_of
from logreg_gui.i18n import _


@dataclass(frozen=True, eq=False)
class Notice:
    """Plain text. Unless it `stays`, it fades, and gives way to the next one."""

    text: str
    tone: Literal["note", "problem"] = "note"
    buttons: tuple[tuple[str, Callable[[], object]], ...] = ()
    details: str = ""  # offered for copying
    progress: Callable[[], float | None] | None = None  # the share done, or None if that is unknown
    lasting: bool = False  # for what the user must not miss, such as work that was not saved

    @property
    def stays(self) -> bool:
        """Whether it is on screen until it is answered, closed or withdrawn."""
        return self.lasting or bool(self.buttons)

    @classmethod
    def of_error(cls, error: BaseException) -> "Notice":
        """Bad input and a refusing disk speak for themselves. Anything else is a fault."""
        if isinstance(error, OSError) and error.strerror:
            return cls(f"{cause_of(error)}: {error.filename}" if error.filename else cause_of(error), "problem")
        return cls(str(error), "problem") if isinstance(error, InputError) else cls.of_fault(error)

    @classmethod
    def of_fault(cls, error: BaseException, lead: str = "") -> "Notice":
        """A bug, with its traceback. `lead` is a sentence that says what came of it."""
        lead = lead or _("Something went wrong, but your points are safe.")
        return cls(f"{lead} {type(error).__name__}: {error}", "problem", details="".join(format_exception(error)))
