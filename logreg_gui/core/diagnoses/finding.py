"""One thing that the debugger found. `text.diagnoses` puts it into words."""

from dataclasses import dataclass, field
from typing import Any

Fix = dict[str, Any]


@dataclass(frozen=True)
class Finding:
    """`fix` holds the options to change, and `case` tells the forms of one code apart.

    The culprits are positions: `terms` in θ's row, `classes` among those that take part, and `rows` among all points.
    """

    code: str
    fix: Fix
    case: str = ""
    numbers: dict[str, float] = field(default_factory=dict)
    terms: tuple[int, ...] = ()
    classes: tuple[int, ...] = ()
    rows: tuple[int, ...] = ()
