"""The editors of the Data tab's cells. Each belongs to a point, wherever sorting moves that point's row."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QAbstractItemModel, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLineEdit, QMenu, QStyleOptionViewItem, QWidget

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.files.tables import parse_number
from logreg_gui.state import edits
from logreg_gui.text.numbers import printable
from logreg_gui.ui.drawing.markers import class_look, marker_icon_pixmap
from logreg_gui.ui.tabs.data.cells import CellDelegate, CellTable, Index
from logreg_gui.ui.tabs.data.rows import COORDINATES
from logreg_gui.ui.widgets.basic import describe, menu_text


class CoordinateEditor(CellDelegate):
    def __init__(self, table: CellTable, subject: Callable[[Index], tuple[int, str]]) -> None:
        """`subject` gives a cell's point and its column's key."""
        super().__init__(table)
        self._subject = subject
        self._point, self._key = 0, ""

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        store = self.table.store
        self._point, self._key = self._subject(index)
        field = QLineEdit(str(index.data(Qt.ItemDataRole.EditRole)), parent)
        field.setStyleSheet(f"padding: 0 1px; font-size: {store.theme.font(12).pixelSize()}px")
        describe(field, "Coordinate", "Enter keeps the value, and Esc takes it back")
        return field

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """An editor is filled when it is made, so that a live update cannot wipe out what is being typed."""

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        """Wider than its cell, which leaves room for every digit."""
        box = option.rect
        box.setWidth(max(box.width(), round(150 * self.table.store.theme.scale)))
        box.moveRight(min(box.right(), self.table.viewport().width() - 1))
        editor.setGeometry(box)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            point, axis, text = self._point, COORDINATES.index(self._key), editor.text()
            self.table.store.edit_points("move", lambda points: _moved(points, point, axis, text))


def class_menu(table: CellTable, point: int) -> QMenu:
    """Gives a point another class."""
    store, menu = table.store, QMenu(table)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    points, chosen = store.document.points, np.array([point])

    def relabel(code: int) -> None:
        if store.document.points is points and code != points.y[point]:
            store.edit_points("relabel", lambda _: edits.relabel(points, chosen, code))

    for code, (name, style) in enumerate(zip(points.names, points.styles, strict=True)):
        marker = QIcon(marker_icon_pixmap(class_look(store.theme, style)))
        menu.addAction(marker, menu_text(printable(name)), partial(relabel, code))
    menu.setActiveAction(menu.actions()[points.y[point]])
    return menu


def _moved(points: Dataset, point: int, axis: int, text: str) -> Dataset:
    value = parse_number(text, percent=1)  # as in a table, where 19% is 19
    place = points.X[[point]]
    if value == place[0, axis]:
        return points
    place[0, axis] = value
    return edits.move(points, np.array([point]), place)
