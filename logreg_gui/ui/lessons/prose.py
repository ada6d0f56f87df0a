"""Draws a lesson's text. It goes into the document as plain runs and pictures of formulas, never as HTML."""

from math import ceil

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtWidgets import QWidget

from logreg_gui.state.lessons.text import Latex, Paragraph, Text, plain
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.drawing.formula import formula_image, typeset
from logreg_gui.ui.runtime.guard import guarded
from logreg_gui.ui.runtime.store import Store

_SIZE, _LINE, _FORMULA_SIZE = 14, 20, 18


@guarded
class Prose(QWidget):
    """Prose is as high as its text. `width` grows with the size of text, and `gap` is the space between paragraphs."""

    def __init__(self, store: Store, width: int, gap: int = 10) -> None:
        super().__init__()
        self._store, self._gap = store, gap
        self._document = QTextDocument(self, undoRedoEnabled=False, documentMargin=0)
        self._shown: object = None
        self.text = ""
        self.setFixedSize(round(width * store.theme.scale), 0)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def show_text(self, text: Text, snapshot: Snapshot, colour: str = "", strong: str = "") -> None:
        """`strong` is the colour of bold words. An empty text hides the widget."""
        theme, words = self._store.theme, plain(text, snapshot)
        shown = (text, words, colour, strong, theme, self.devicePixelRatioF())
        if shown == self._shown:
            return
        self._shown, self.text = shown, words
        self._document.clear()
        cursor, colour = QTextCursor(self._document), colour or theme.ink
        cursor.beginEditBlock()
        for place, block in enumerate(text):
            if place:
                cursor.insertBlock()
            layout = QTextBlockFormat()
            layout.setTopMargin(self._gap if place else 0)
            if isinstance(block, Latex):
                layout.setAlignment(Qt.AlignmentFlag.AlignHCenter)
                cursor.insertImage(self._picture(block.latex, colour, place))
            else:
                layout.setLineHeight(_LINE * theme.scale, QTextBlockFormat.LineHeightTypes.FixedHeight.value)
                self._write(cursor, block, snapshot, colour, strong or colour)
            cursor.setBlockFormat(layout)
        cursor.endEditBlock()
        self._document.setTextWidth(self.width())
        self.setFixedHeight(ceil(self._document.size().height()) + 2)
        self.setAccessibleName(words)
        self.setVisible(bool(text))
        self.update()

    def _write(self, cursor: QTextCursor, paragraph: Paragraph, snapshot: Snapshot, colour: str, strong: str) -> None:
        theme = self._store.theme
        for span in paragraph:
            style = QTextCharFormat()
            style.setFont(theme.font(_SIZE, bold=span.bold, italic=span.italic, tabular=span.live))
            style.setForeground(QColor(strong if span.bold else colour))
            cursor.insertText(span.shown(snapshot), style)

    def _picture(self, latex: str, colour: str, place: int) -> QTextImageFormat:
        """A formula that is too wide for the page shrinks to fit."""
        size = min(_FORMULA_SIZE * self._store.theme.scale, (self.width() - 2) / typeset(latex).width)
        image, picture = formula_image(latex, colour, size, self.devicePixelRatioF()), QTextImageFormat()
        picture.setName(f"formula:{place}")
        picture.setWidth(image.deviceIndependentSize().width())
        picture.setHeight(image.deviceIndependentSize().height())
        self._document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(picture.name()), image)
        return picture

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._document.drawContents(painter)
