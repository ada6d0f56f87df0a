"""What a chart shows, as plain values. Widths and sizes are in pixels, before the theme's scale."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from math import inf
from typing import Literal

from numpy.typing import ArrayLike
from PySide6.QtGui import QPainter

from logreg_gui.ui.charts.scales import LINEAR, Scale
from logreg_gui.ui.drawing.frame import Frame
from logreg_gui.ui.drawing.markers import Look
from logreg_gui.ui.drawing.ticks import Ticks
from logreg_gui.ui.theme import Theme

HALVES = [(0.0, "0"), (0.5, "0.5"), (1.0, "1")]
Side = Literal["top", "right", "bottom"]


@dataclass(frozen=True)
class Axis:
    """The values in view until the user zooms. `ticks` are (value, label) in place of the scale's own; [] is none."""

    low: float
    high: float
    title: str = ""
    scale: Scale = LINEAR
    ticks: Ticks | None = None


@dataclass(frozen=True, eq=False)
class Curve:
    """A line through the values that are not NaN. `dash` is the length of a dash, and 0 a solid line."""

    x: ArrayLike
    y: ArrayLike
    colour: str
    width: float = 1.5
    dash: float = 0
    name: str = ""


@dataclass(frozen=True)
class Rule:
    """A straight line across the panel: level at `y`, or upright at `x`."""

    colour: str
    _: KW_ONLY
    x: float | None = None
    y: float | None = None
    width: float = 1
    dash: float = 4
    name: str = ""


@dataclass(frozen=True, eq=False)
class Dots:
    """A marker at each place that is in view. A `Look` already includes the theme's scale."""

    x: ArrayLike
    y: ArrayLike
    look: Look
    name: str = ""


@dataclass(frozen=True)
class Label:
    """A line of maths, never a user's text. If it is `fixed`, x and y are shares of the panel and not values."""

    text: str
    x: float
    y: float
    _: KW_ONLY
    colour: str = ""
    size: float = 13
    anchor: float = 0
    shift: tuple[float, float] = (0, 0)  # to the right, and down
    fixed: bool = False


@dataclass(frozen=True)
class Painted:
    """Anything else. The frame maps the scales' places to pixels. What is `behind` the curves is clipped like them."""

    paint: Callable[[QPainter, Frame], object]
    behind: bool = False


Mark = Curve | Rule | Dots | Label | Painted


@dataclass(frozen=True)
class Panel:
    """One pair of axes. Panels whose x axes have the same ends zoom together."""

    x: Axis
    y: Axis
    marks: Sequence[Mark]
    _: KW_ONLY
    share: float = 1  # of the plot's height, beside the other panels' shares
    headroom: float = 0  # left free above it, for fixed labels
    beside: tuple[float, float] = (0, 0)  # left free to its left and right, with the theme's scale already included
    tallest: float = inf
    is_square: bool = False  # or nearly: it leaves room free rather than stretch
    equal: bool = False  # a unit is as long on both axes
    has_rules: bool = True  # a level line at each tick of y


@dataclass(frozen=True)
class KeyEntry:
    """A marker if it has a `look`, a piece of line if it has a `colour`, and otherwise a note."""

    text: str
    colour: str = ""
    look: Look | None = None
    dash: float = 0
    width: float = 2
    is_heading: bool = False


@dataclass(frozen=True)
class Plot:
    """Panels from top to bottom, or `side_by_side`. The key lists the named marks, unless a `key` is given."""

    panels: Sequence[Panel]
    _: KW_ONLY
    key: Sequence[KeyEntry] | None = None
    key_side: Side = "top"
    side_by_side: bool = False
    topic: object = None  # the user's zoom ends when this changes

    @property
    def entries(self) -> Sequence[KeyEntry]:
        """The frontmost mark comes first."""
        if self.key is not None:
            return self.key
        marks = [mark for panel in self.panels for mark in reversed(panel.marks)]
        return [key_entry(mark) for mark in marks if isinstance(mark, Curve | Rule | Dots) and mark.name]


def key_entry(mark: Curve | Rule | Dots) -> KeyEntry:
    if isinstance(mark, Dots):
        return KeyEntry(mark.name, look=mark.look)
    return KeyEntry(mark.name, mark.colour, dash=min(mark.dash, 4), width=min(mark.width + 0.3, 2.4))


def dot_look(theme: Theme, colour: str, size: float = 10) -> Look:
    return Look(0, colour, theme.card, size * theme.scale, 0.8 * theme.scale)
