"""What an exported picture is to show, and how large. It needs no Qt, so the command can check it at once."""

from dataclasses import dataclass
from math import sqrt

from logreg_gui.errors import InputError

PARTS = {"both": "Plane and chart", "plane": "Plane", "chart": "Chart"}
FORMATS = {"png": "PNG picture", "svg": "SVG drawing", "pdf": "PDF drawing", "gif": "GIF animation"}
SMALLEST_SIDE, LARGEST_SIDE, LARGEST_GIF_SIDE = 100, 8000, 2000
_LONGEST_SHAPE = 3
# In points, which makes the first a slide of 13⅓ × 7½ inches.
_PAGES = {"both": (960, 540), "plane": (660, 540), "chart": (720, 450)}


@dataclass(frozen=True)
class Design:
    """`width` and `height` are pixels. One that is left out follows from the other and the part's usual shape."""

    part: str = "both"
    format: str = "png"
    width: int | None = None
    height: int | None = None

    def __post_init__(self) -> None:
        largest = LARGEST_GIF_SIDE if self.format == "gif" else LARGEST_SIDE
        given = [side for side in (self.width, self.height) if side is not None]
        limits = f"Each side of a {self.format.upper()} has to be from {SMALLEST_SIDE} to {largest:,} pixels"
        for side in given:
            if not SMALLEST_SIDE <= side <= largest:
                raise InputError(f"{limits}, not {side:,}.")
        width, height = self.pixels
        if not SMALLEST_SIDE <= min(width, height) <= max(width, height) <= largest:
            raise InputError(f"{limits}, and this would be {width:,} × {height:,}.")
        if max(width, height) > _LONGEST_SHAPE * min(width, height):
            raise InputError(
                f"{width:,} × {height:,} is too narrow: one side can be at most {_LONGEST_SHAPE} times the other."
            )

    @property
    def pixels(self) -> tuple[int, int]:
        across, down = _PAGES[self.part]
        usual = across * (2 if self.format == "png" else 1)
        width = self.width or (round(self.height * across / down) if self.height else usual)
        return width, self.height or round(width * down / across)

    @property
    def zoom(self) -> float:
        """Pixels to a unit of drawing. More pixels give a sharper picture, with everything in the same place."""
        (width, height), (across, down) = self.pixels, _PAGES[self.part]
        return sqrt(width * height / (across * down))

    @property
    def page(self) -> tuple[float, float]:
        """The size in units of drawing."""
        width, height = self.pixels
        return width / self.zoom, height / self.zoom
