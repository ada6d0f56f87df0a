"""Colours, type and icons, in light and dark."""

from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer

RESOURCES = Path(str(files("logreg_gui.resources")))


@dataclass(frozen=True)
class Theme:
    """`scale` enlarges type, lines and markers together, for a projector."""

    dark: bool
    page: str
    card: str
    well: str  # behind a chart that sits inside a card
    hover: str
    rule: str
    edge: str
    ink: str
    muted: str
    faint: str
    accent: str
    accent_hover: str
    accent_ink: str  # the accent as text or a line
    wash: str
    good: str
    warning: str
    bad: str
    classes: tuple[str, ...]  # one for each of 30; the first eight follow Okabe and Ito's, for the colour-blind
    pins: tuple[str, ...]
    scale: float = 1.0

    def class_colour(self, style: int) -> str:
        return self.classes[style % len(self.classes)]

    def pin_colour(self, colour: int) -> str:
        return self.pins[colour % len(self.pins)]

    def font(self, size: float = 13, *, bold: bool = False, italic: bool = False, tabular: bool = False) -> QFont:
        """`tabular` gives all digits one width, so that a changing number stands still."""
        return _font(round(size * self.scale), bold, italic, tabular)

    def style_sheet(self) -> str:
        template = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
        return template.substitute(asdict(self), family=_family(), icons=(RESOURCES / "icons").as_posix())

    def palette(self) -> QPalette:
        palette, role = QPalette(QColor(self.card), QColor(self.page)), QPalette.ColorRole
        colours = {
            self.ink: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
            self.card: (role.Base, role.ToolTipBase),
            self.well: (role.AlternateBase,),
            self.accent: (role.Highlight, role.Accent),
            self.faint: (role.PlaceholderText,),
        }
        for colour, roles in colours.items():
            for each in roles:
                palette.setColor(each, QColor(colour))
        palette.setColor(role.Link, QColor(self.accent_ink))
        palette.setColor(role.HighlightedText, QColor("white"))
        return palette


LIGHT = Theme(
    dark=False,
    page="#f1f2f6",
    card="#ffffff",
    well="#f6f7fb",
    hover="#f3f4f8",
    rule="#e2e4ea",
    edge="#d0d4dd",
    ink="#1d2330",
    muted="#626b7c",
    faint="#a3aab8",
    accent="#3b5bdb",
    accent_hover="#324fc4",
    accent_ink="#3b5bdb",
    wash="#e9edff",
    good="#0b8158",
    warning="#efb636",
    bad="#d23434",
    classes=(
        *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#b5a800", "#555b66"),
        *("#780f96", "#870f1e", "#9678ff", "#005a00", "#4bd25a", "#b41e78", "#876900", "#3c3cb4"),
        *("#87c3a5", "#875aa5", "#e187ff", "#ff5a78", "#b4a5e1", "#b48769", "#2d87ff", "#693c00"),
        *("#c32d3c", "#3f8700", "#965a69", "#7887b4", "#00b7c3", "#0b5f66"),
    ),
    pins=(
        *("#0c9f72", "#d6336c", "#e8770c", "#7c3fd1", "#1098ad", "#8a6a1f", "#74a612", "#c92a2a"),
        *("#c35ad8", "#52606f", "#d4a800", "#0b5f66", "#f0808c", "#6aa5e8", "#5b2a86", "#2f6b1f"),
    ),
)
DARK = Theme(
    dark=True,
    page="#111318",
    card="#1b1e26",
    well="#161920",
    hover="#262a35",
    rule="#2b303c",
    edge="#3b4150",
    ink="#e8eaf0",
    muted="#9da5b5",
    faint="#626a7b",
    accent="#4c6ef5",
    accent_hover="#5f7ef7",
    accent_ink="#91a7ff",
    wash="#252d4d",
    good="#45cf9b",
    warning="#e6b23c",
    bad="#ff7474",
    classes=(
        *("#3d9fe0", "#f0ab1e", "#1fbf92", "#de8dba", "#f0762b", "#9bd7fa", "#f0e442", "#b4bac6"),
        *("#a95ae1", "#d22d5a", "#b4a5ff", "#4b9b1e", "#69ff96", "#d24ba5", "#a58c3c", "#6969e1"),
        *("#b4e1c3", "#8778a5", "#f087ff", "#ff6987", "#ffc3ff", "#ffd2a5", "#1e78f0", "#a5693c"),
        *("#ff4b3c", "#96c300", "#c37878", "#879bd2", "#2de1e1", "#3c8778"),
    ),
    pins=(
        *("#38d9a9", "#f783ac", "#ffa94d", "#b197fc", "#3bc9db", "#cfae66", "#a9e34b", "#ff6b6b"),
        *("#e599f7", "#adb5bd", "#ffe066", "#4f9ea6", "#ffc2c8", "#a5d8ff", "#9a6bd1", "#6fae5c"),
    ),
)


@cache
def _family() -> str:
    """Inter ships with the program, so that text has the same size on every machine."""
    for path in sorted((RESOURCES / "fonts").glob("*.otf")):
        QFontDatabase.addApplicationFont(str(path))
    return "Inter"


@cache
def _font(pixels: int, bold: bool, italic: bool, tabular: bool) -> QFont:
    font = QFont(_family())
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setItalic(italic)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    if tabular:
        font.setFeature(QFont.Tag("tnum"), 1)
    return font


@cache
def icon(name: str, colour: str = "#808898", size: int = 48) -> QIcon:
    """Qt ignores `currentColor`, so the colour is written into the file's text. The grey reads on any theme."""
    text = (RESOURCES / "icons" / f"{name}.svg").read_text(encoding="utf-8").replace("currentColor", colour)
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(text.encode())).render(painter)
    return QIcon(pixmap)
