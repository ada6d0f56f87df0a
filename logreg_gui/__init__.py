"""A desktop playground for logistic regression. `fit` runs the engine; `show` opens the window."""

from typing import TYPE_CHECKING

from logreg_gui.core.lazy import late_names
from logreg_gui.errors import InputError
from logreg_gui.version import __version__

if TYPE_CHECKING:
    from logreg_gui.api import Result, fit, show
    from logreg_gui.checking import Check, check
    from logreg_gui.explanation import explain

__all__ = ["Check", "InputError", "Result", "__version__", "check", "explain", "fit", "show"]
__getattr__ = late_names(
    __name__,
    {"Result": "api", "fit": "api", "show": "api", "Check": "checking", "check": "checking", "explain": "explanation"},
)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
