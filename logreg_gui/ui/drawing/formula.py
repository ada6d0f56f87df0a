"""LaTeX, typeset by ziamath. A formula may come from a lesson file, so it is treated as anyone's input."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from threading import Lock
from xml.etree import ElementTree

from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from logreg_gui.errors import InputError
from logreg_gui.ui.drawing.paint import device_scale

_EM = 16  # the type size in the SVG's own units
_MOST_CHARACTERS = 600
_LARGEST = (80, 30)  # width and height, in ems
_MACROS = re.compile(r"\\(def|let|(re)?new(command|environment)|DeclareMathOperator)(?![a-zA-Z])")
# Only bare shapes reach Qt, which would follow an <image> or a url() to a file.
_SHAPES = {"path", "rect", "line", "ellipse"}
_GEOMETRY = {"d", "x", "y", "width", "height", "x1", "x2", "y1", "y2", "cx", "cy", "rx", "ry", "stroke-width"}
_one_at_a_time = Lock()  # ziamath reads all its glyphs through one cursor


@dataclass(frozen=True)
class Formula:
    """Sizes are in ems: multiply by the type size for pixels. `ascent` is the part above the baseline."""

    svg: bytes
    width: float
    height: float
    ascent: float


@lru_cache(512)
def typeset(latex: str, inline: bool = False) -> Formula:
    """Safe on any thread. The first call imports ziamath, which takes several frames: see `prepare`."""
    try:
        _check_source(latex)
        with _one_at_a_time:
            return _plain_shapes(_layout(latex, inline))
    except Exception as error:  # the parser has an exception class of its own for each kind of slip
        reason = str(error) if isinstance(error, InputError) else "it is incomplete, or not LaTeX"
        shown = latex if len(latex) <= 60 else latex[:59] + "…"
        raise InputError(f"The formula “{shown}” cannot be typeset: {reason}.") from None


def prepare(formulas: Iterable[str], inline: bool = False) -> None:
    """Typeset these on a worker, so that drawing them later takes no time. Raises ValueError for a bad one."""
    for latex in formulas:
        typeset(latex, inline)


def formula_image(latex: str, colour: str, size: float = 16, ratio: float = 1, inline: bool = False) -> QImage:
    """`size` is the type size in pixels, and `ratio` the screen's device pixel ratio."""
    return QImage(_image(typeset(latex, inline), colour, size, ratio))


def draw_formula(painter: QPainter, x: float, baseline: float, formula: Formula, colour: str, size: float) -> None:
    ratio = device_scale(painter)
    corner = QPointF(round(x * ratio), round((baseline - formula.ascent * size) * ratio)) / ratio
    painter.drawImage(corner, _image(formula, colour, size, ratio))


def _check_source(latex: str) -> None:
    if not latex.strip():
        raise InputError("it is empty")
    if len(latex) > _MOST_CHARACTERS:
        raise InputError(f"it is longer than {_MOST_CHARACTERS} characters")
    if macro := _MACROS.search(latex):
        raise InputError(f"{macro[0]} is not supported")
    bare = re.sub(r"\\.", "", latex)
    if bare.count("{") != bare.count("}"):
        raise InputError("its braces do not match")


def _layout(latex: str, inline: bool) -> ElementTree.Element:
    import ziamath

    ziamath.config.svg2 = False  # Qt cannot draw SVG 2's symbols
    # It would space the halves of := apart, and a sign after = as if it were a subtraction.
    latex = re.sub(r"=\s*-", "= {-}", latex).replace(":=", r"\coloneq ")
    math = ziamath.Latex(latex, size=_EM, inline=inline)
    if unknown := re.search(r"\\[a-zA-Z]+", " ".join(math.mathml.itertext())):
        raise InputError(f"{unknown[0]} is not a known command")
    drawing: ElementTree.Element = math.svgxml()
    return drawing


def _plain_shapes(drawing: ElementTree.Element) -> Formula:
    box = drawing.attrib["viewBox"]
    _, top, width, height = (float(value) / _EM for value in box.split())
    if not (0 < width <= _LARGEST[0] and 0 < height <= _LARGEST[1]):
        raise InputError("it is too large" if width > 0 and height > 0 else "it shows nothing")
    svg = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=box)
    for shape in drawing.iter():
        if shape.tag in _SHAPES:
            kept = {name: value for name, value in shape.attrib.items() if name in _GEOMETRY}
            outlined = shape.get("stroke", "none") != "none"
            ElementTree.SubElement(svg, shape.tag, kept | ({"stroke": "black", "fill": "none"} if outlined else {}))
    return Formula(ElementTree.tostring(svg), width, height, -top)


@lru_cache(128)
def _image(formula: Formula, colour: str, size: float, ratio: float) -> QImage:
    area = QRectF(0, 0, formula.width * size * ratio, formula.height * size * ratio)
    image = QImage(ceil(area.width()), ceil(area.height()), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(QByteArray(formula.svg)).render(painter, area)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(image.rect(), QColor(colour))
    image.setDevicePixelRatio(ratio)
    return image
