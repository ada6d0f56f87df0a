"""A desktop playground for logistic regression. `fit` runs the engine; `show` opens the window."""

from typing import TYPE_CHECKING, Any

from logreg_gui.core.collector import collector_paused
from logreg_gui.core.fitting import fit
from logreg_gui.core.result import Result

if TYPE_CHECKING:
    from logreg_gui.ui.window import Window

__all__ = ["Result", "__version__", "fit", "show"]
__version__ = "0.1.0"


def show(X: Any = None, y: Any = None, *, block: bool | None = None, **options: Any) -> "Window":
    """Open the window on these points, or on the start scene, paused at step 0. The options are `fit`'s.

    It waits until the window is closed, unless `block` is False or an event loop is already running, as in
    IPython after `%gui qt`.
    """
    with collector_paused():
        from logreg_gui.ui.app import show_points

    return show_points(X, y, block, options)
