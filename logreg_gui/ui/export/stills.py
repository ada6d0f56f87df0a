"""One step as a PNG, an SVG or a PDF."""

import re
from pathlib import Path
from unicodedata import bidirectional

import numpy as np
from PIL import Image
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import printable
from logreg_gui.ui.export.figure import Figure

_FONTS = "Inter, 'Helvetica Neue', Arial, 'Liberation Sans', sans-serif"  # none is wider than Inter, so text still fits
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_png(path: Path, figure: Figure, snapshot: Snapshot) -> None:
    dots_per_inch = 72 * figure.design.zoom
    as_pillow(figure.image(snapshot)).save(path, "PNG", dpi=(dots_per_inch, dots_per_inch))


def as_pillow(image: QImage) -> Image.Image:
    """Pillow says why a file could not be written, where Qt only says that it failed."""
    image.convertTo(QImage.Format.Format_RGBX8888)
    size = image.width(), image.height()
    return Image.frombuffer("RGBX", size, np.asarray(image.constBits()), "raw", "RGBX", 0, 1).convert("RGB")


def write_svg(path: Path, figure: Figure, snapshot: Snapshot) -> None:
    buffer = _open_buffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, has no clipping
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(QSize(*figure.design.pixels))
    generator.setViewBox(QRectF(0, 0, *figure.design.page))
    generator.setTitle(_title(snapshot))
    generator.setDescription("Drawn by logreg-gui")
    with QPainter(generator) as painter:
        figure.paint(painter, snapshot)
    path.write_text(_tidied(bytes(buffer.data().data()).decode(errors="replace")), encoding="utf-8")


def _tidied(svg: str) -> str:
    """Qt opens a group, and names the font, at every change of pen. Text has its own font, and needs fallbacks."""
    svg = re.sub(r"<g [^>]*>\s*</g>\s*", "", _NOT_IN_XML.sub("\ufffd", svg))
    svg = re.sub(r"<g [^>]*>", lambda tag: re.sub(r'\s+font-\w+="[^"]*"', "", tag[0]), svg)
    svg = re.sub(r"(?:<text [^>]*>[^<]*</text>\s*){2,}", _joined, svg)
    return re.sub(r'(<text [^>]*font-family=")[^"]*', rf"\g<1>{_FONTS}", svg)


def _joined(pieces: re.Match[str]) -> str:
    """Qt places each script of a line on its own, such as the θ in J(θ). In another font they would not meet."""
    if any(bidirectional(letter) in ("R", "AL") for letter in pieces[0]):
        return pieces[0]  # these come in the order in which they are seen, not read
    return re.sub(r"</text>\s*<text [^>]*>", "", pieces[0])


def write_pdf(path: Path, figure: Figure, snapshot: Snapshot) -> None:
    buffer = _open_buffer()
    writer = QPdfWriter(buffer)
    writer.setTitle(_title(snapshot))
    writer.setCreator("logreg-gui")
    writer.setResolution(72)
    size, exactly = QSizeF(*figure.design.page), QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", exactly))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        figure.paint(painter, snapshot)
    path.write_bytes(buffer.data().data())


def _open_buffer() -> QBuffer:
    """Qt's writers do not report a full disk, so they write to memory."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def _title(snapshot: Snapshot) -> str:
    return f"Logistic regression: {printable(snapshot.document.source.title)}"
