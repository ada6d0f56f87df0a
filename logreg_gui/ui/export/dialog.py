"""The choices for a picture or an animation, with a preview. The window stays usable while it is open."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QDialog, QWidget

from logreg_gui.errors import InputError
from logreg_gui.files.tables import parse_number
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import counted
from logreg_gui.ui.drawing.paint import draw_box
from logreg_gui.ui.export.design import FORMATS, LARGEST_GIF_SIDE, LARGEST_SIDE, PARTS, SMALLEST_SIDE, Design
from logreg_gui.ui.export.figure import Figure
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.widgets.basic import STRETCH, Canvas, Choice, button, column, holder, label, row
from logreg_gui.ui.widgets.sliders import Field

if TYPE_CHECKING:
    from logreg_gui.ui.export.menu import Exports

_QUIET_MS = 120  # the preview waits for a pause in the changes, so that it costs Play nothing


class Preview(Canvas):
    def __init__(self, store: Store, exports: "Exports") -> None:
        super().__init__(store)
        self._exports, self._worker = exports, store.worker()
        self.image = QImage()
        self._timer = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._timer.timeout.connect(self.redraw)
        self.setAccessibleName("Preview")
        self.setFixedSize(642, 362)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if self.is_new(snapshot.document, snapshot.display):
            self._timer.start()

    def redraw(self) -> None:
        design, document, display = self._exports.design, self.store.document, self.store.session.display
        size = QSizeF(*design.page).scaled(1278, 720, Qt.AspectRatioMode.KeepAspectRatio).toSize()
        figure = Figure(Design(design.part, "png", size.width(), size.height()), self.store.theme)
        self._worker.submit(lambda: figure.image(Snapshot.complete(document, display)), self._take)

    def _take(self, image: QImage) -> None:
        self.image = image
        self.update()

    def draw(self, painter: QPainter, rect: QRectF, snapshot: Snapshot) -> None:
        box = rect.adjusted(1, 1, -1, -1)
        if not self.image.isNull():
            box.setSize(self.image.deviceIndependentSize() / 2)
            box.moveCenter(rect.center())
        draw_box(painter, box.adjusted(-0.5, -0.5, 0.5, 0.5), self.store.theme.card, self.store.theme.edge, 0)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, self.image)


class ExportDialog(QDialog):
    def __init__(self, window: QWidget, store: Store, exports: "Exports") -> None:
        super().__init__(window)
        self._store, self._exports = store, exports
        self._refusal = ""
        self.setObjectName("export")
        self.setWindowTitle("Export a picture")
        self.preview = Preview(store, exports)
        self._part = Choice("Content", "What the picture shows", dict(PARTS), self._choose_part)
        self._format = Choice("Format", "The kind of file", dict(FORMATS), self._choose_format)
        limits = f"in pixels: {SMALLEST_SIDE} to {LARGEST_SIDE:,}, or to {LARGEST_GIF_SIDE:,} for a GIF"
        self._sides = [
            Field(side.title(), f"The {side} {limits}", partial(self._enter_side, side), 58)
            for side in ("width", "height")
        ]
        self._size = holder(row(self._sides[0], label("×", "muted"), self._sides[1], label("pixels", "muted")))
        for choice in (self._part, self._format):
            choice.setMinimumWidth(150)
        self._note = label(role="muted", wrap=True)
        self._problem = label(role="bad", wrap=True)
        self._copy = button("Copy", "Put the picture on the clipboard", partial(self._finish, copy=True))
        self._save = button("Save…", "Choose a file for the picture", self._finish, "primary")
        self._save.setDefault(True)
        bottom = row(column(self._note, self._problem), self._copy, self._save, spacing=8)
        bottom.setStretch(0, 1)
        bottom.addStrut(36)
        choices = row(self._part, self._format, STRETCH, self._size, spacing=8)
        layout = column(choices, self.preview, bottom, spacing=10)
        layout.setContentsMargins(14, 14, 14, 10)
        self.setLayout(layout)
        store.changed.connect(self._show_design)

    def present(self, animated: bool) -> None:
        if animated != (self._exports.design.format == "gif"):
            self._choose_format("gif" if animated else "png")
        self.show()
        self.raise_()
        self.activateWindow()
        self._save.setFocus()
        self._show_design()
        self.preview.redraw()

    def _choose_part(self, part: str) -> None:
        self._change(part=part, width=None, height=None)

    def _choose_format(self, name: str) -> None:
        self._change(format=name, width=None, height=None)

    def _enter_side(self, side: str, text: str) -> None:
        """The other side follows, until it is typed too."""
        try:
            self._change(**{side: parse_number(text, whole=True)})
        except InputError:
            self._refusal = f"The {side} has to be a whole number of pixels."
            self._show_design()

    def _change(self, **values: Any) -> None:
        try:
            self._exports.design, self._refusal = replace(self._exports.design, **values), ""
        except ValueError as error:
            self._refusal = str(error)
        else:
            self.preview.redraw()
        self._show_design()

    def _show_design(self) -> None:
        if not self.isVisible():
            return
        design, step = self._exports.design, self._store.document.step
        self._part.show_value(design.part)
        self._format.show_value(design.format)
        for field, side in zip(self._sides, design.pixels, strict=True):
            field.show_text(str(side))
        self._size.setVisible(design.format in ("png", "gif"))
        self._copy.setVisible(design.format == "png")
        self._save.setEnabled(design.format != "gif" or step > 0)
        note = "The view, the layers and the colours are the window's."
        if design.format == "gif":
            note = f"It plays {counted(step, 'step')}, up to the one on screen." if step else "Take some steps first."
        for text, line in ((note * (not self._refusal), self._note), (self._refusal, self._problem)):
            line.setText(text)
            line.setVisible(bool(text))

    def _finish(self, copy: bool = False) -> None:
        """A click leaves the focus in a field, so what was typed there is taken now."""
        self._refusal = ""
        self._save.setFocus()
        if not self._refusal:
            self.accept()
            (self._exports.copy_picture if copy else self._exports.save_picture)()
