"""The Python API for checking someone's own gradient descent, gradient or cost."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from logreg_gui.core.run.options import checked
from logreg_gui.errors import InputError
from logreg_gui.files.arrays import as_points
from logreg_gui.i18n import _

if TYPE_CHECKING:
    from logreg_gui.core.diagnoses.check.verdict import Verdict


@dataclass(frozen=True, repr=False)
class Check:
    """What `check` found. It is true if all that was checked is right, so it can be asserted.

    `lr` and `l2` are those that were given, or else inferred. `lr_if_summed` is the α that the same steps imply if the
    gradient was summed over the points and not averaged; it is None where α was given.
    """

    ok: bool
    causes: tuple[str, ...]
    cause: str | None
    first_bad_step: int | None
    title: str
    message: str
    lr: float | None
    lr_if_summed: float | None
    l2: float

    @classmethod
    def of(cls, verdict: "Verdict") -> "Check":
        from logreg_gui.text.check import message_of, title_of

        return cls(
            ok=not verdict.causes,
            causes=verdict.causes,
            cause=verdict.causes[0] if verdict.causes else None,
            first_bad_step=verdict.first_bad_step,
            title=title_of(verdict),
            message=message_of(verdict),
            lr=verdict.lr,
            lr_if_summed=verdict.lr_if_summed,
            l2=verdict.l2,
        )

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return _("{title}. {message}").format(title=self.title, message=self.message)


def check(
    X: Any,
    y: Any,
    thetas: Any = None,
    lr: float | None = None,
    l2: float | None = None,
    costs: Any = None,
    *,
    steps: Any = None,
    weights: Any = None,
    gradient: Callable[..., Any] | None = None,
    cost: Callable[..., Any] | None = None,
) -> Check:
    """Find the mistake in your own logistic regression on the two classes of X and y.

    `thetas` has the θ of each step, or is the path of a log. `costs` are the J that you worked out on the way, and
    `steps` their numbers if not every step was kept. α and λ are inferred unless `lr` and `l2` are given.

    Or pass your `gradient` or `cost` function, or both. Each is called as f(theta, A, y), with a flat θ, a first
    column of ones in A, and y as 0 and 1.
    """
    from logreg_gui.core.diagnoses.check.descent import check_descent
    from logreg_gui.core.diagnoses.check.functions import check_functions
    from logreg_gui.files.traces import as_trace, read_trace

    points = as_points(X, y, weights)
    lr, l2 = checked("lr", lr), None if l2 is None else checked("l2", l2)
    if l2 == "cv":
        raise InputError(_("A check needs the λ that your code used, as a number."))
    if (thetas is None) == (gradient is None and cost is None):
        raise InputError(_("Give either thetas, or the functions gradient and cost. A list of J goes in costs."))
    if thetas is None:
        return Check.of(check_functions(points, gradient, cost, l2))
    if not isinstance(thetas, str | os.PathLike):
        trace = as_trace(thetas, points, costs, steps)
    elif costs is None and steps is None:
        trace = read_trace(Path(thetas), points)
    else:
        raise InputError(_("A log file brings its own costs and steps."))
    return Check.of(check_descent(points, trace, lr, l2).verdict)
