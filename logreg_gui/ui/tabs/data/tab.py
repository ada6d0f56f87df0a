"""The Data tab: every point with its probability and cost, to sort, select and edit."""

from functools import partial
from math import isnan

import numpy as np
from PySide6.QtCore import QByteArray, QEvent, QMimeData, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QMenu, QTableView, QWidget

from logreg_gui.core.arrays import Bools, Ints
from logreg_gui.state.session import NOTHING
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import counted, number, printable
from logreg_gui.ui.drawing.markers import class_look
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.tabs.data import rows as table_rows
from logreg_gui.ui.tabs.data.cells import Cell, CellTable, Index, Throttle
from logreg_gui.ui.tabs.data.editors import CoordinateEditor, class_menu
from logreg_gui.ui.tabs.data.rows import COORDINATES, LIVE
from logreg_gui.ui.widgets.basic import Live, column, label, menu_text
from logreg_gui.ui.widgets.keys import claims

_PAGE = 64  # rows whose live values are worked out together
_SORTED_AT_ONCE = 3000
_OWN_KEYS = (Qt.Key.Key_F2, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_DIGITS = tuple(Qt.Key(ord(digit)) for digit in "0123456789")


class PointTable(CellTable):
    """The selection is the store's, kept as a mask: Qt's own would need a range for each scattered row."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "The points")
        self.setObjectName("points")
        self.setItemDelegate(CoordinateEditor(self, self._subject))
        self.horizontalHeader().setSectionsClickable(True)
        self.horizontalHeader().sectionClicked.connect(lambda place: self.sort_by(self._keys[place]))
        self.setEditTriggers(QTableView.EditTrigger.AnyKeyPressed)
        self.doubleClicked.connect(self._open)
        self._snapshot = store.snapshot
        self._keys: list[str] = []
        self._decimals: list[int] = []
        self._sorting, self._sorted_for = ("row", False), object()
        self._sorter = store.worker()
        self.order: Ints = NOTHING
        self._selected: Bools = np.zeros(0, bool)
        self._selection, self._anchor = NOTHING, 0
        self._pages: dict[int, list[list[float]]] = {}

    def show_points(self, snapshot: Snapshot) -> None:
        before, self._snapshot, count = self._snapshot, snapshot, len(snapshot.points)
        columns = table_rows.columns_of(snapshot)
        self._keys, self._pages = list(columns), {}
        self._decimals = [table_rows.number_form(values)[0] for values in snapshot.points.X.T]
        if self._sorting[0] not in columns:
            self._sorting = ("row", False)
        key, descending = self._sorting
        if self._sorting != ("row", False):
            columns[key] = table_rows.with_arrow(columns[key], descending)
        if count != len(self.order):  # this order serves until the sorted one arrives
            kept = self.order if count > len(self.order) else NOTHING
            self.order = np.concatenate([kept, np.arange(len(kept), count)])
            self._sorter.cancel()
        is_foreign = snapshot.selection is not self._selection
        if is_foreign or len(self._selected) != count:
            self._mark(snapshot.selection)
        self.set_shape(count, list(columns.values()))
        self._sort()
        if is_foreign:
            self._reveal()
        if is_foreign or before.points is not snapshot.points or "cost" not in columns:
            self.viewport().update()
        else:
            left = self.columnViewportPosition(self._keys.index("probability"))
            self.viewport().update(self.viewport().rect().adjusted(left, 0, 0, 0))

    def cell(self, row: int, column: int) -> Cell:
        point, key = int(self.order[row]), self._keys[column]
        points, theme = self._snapshot.points, self.store.theme
        is_held_out = points.held_out is not None and bool(points.held_out[point])
        if key in COORDINATES:
            axis = COORDINATES.index(key)
            value = points.X.item(point, axis)
            return Cell(table_rows.coordinate_texts(value, self._decimals[axis]), repr(value).removesuffix(".0"))
        if key == "class":
            name, style = printable(points.names[points.y[point]]), points.styles[points.y[point]]
            return Cell([name], name, look=class_look(theme, style, hollow=is_held_out, size=10))
        if key in LIVE:
            return self._live_cell(row, point, key)
        if key == "row":
            return Cell([str(point + 1)], colour=theme.muted)
        return Cell(["held out", "yes"] if is_held_out else [""], colour=theme.muted)

    def _live_cell(self, row: int, point: int, key: str) -> Cell:
        page, place = divmod(row, _PAGE)
        if page not in self._pages:
            chosen = self.order[page * _PAGE : (page + 1) * _PAGE]
            self._pages[page] = table_rows.live_values(self._snapshot, chosen).tolist()
        value, is_wrong = self._pages[page][LIVE.index(key)][place], self._pages[page][2][place]
        if isnan(value):
            return Cell(["–"], "Its class has no training points", self.store.theme.muted)
        texts = [f"{value:.4f}"] * (self.columnWidth(self._keys.index(key)) > 70) + [f"{value:.3f}"]
        texts = texts * (value < 1000) + [number(value, digits) for digits in (3, 1)]
        return Cell(texts, number(value, 10), self.store.theme.bad if is_wrong and key == "cost" else "")

    def row_fill(self, row: int) -> str:
        return self.store.theme.wash if self._selected[self.order[row]] else ""

    def _subject(self, index: Index) -> tuple[int, str]:
        return int(self.order[index.row()]), self._keys[index.column()]

    def sort_by(self, key: str) -> None:
        """Again turns the order round. The costliest points come first, as they are the ones to look at."""
        self._sorting = key, not self._sorting[1] if key == self._sorting[0] else key in ("cost", "held-out")
        self._sorter.cancel()
        self.show_points(self.store.snapshot)
        self.scrollToTop()

    def _sort(self) -> None:
        """Rows stay put while one is being edited or dragged over."""
        snapshot, (key, descending) = self._snapshot, self._sorting
        subject = self._sorting, len(self.order) if key == "row" else snapshot.points, key in LIVE and snapshot.result
        if subject == self._sorted_for or self.state() != QTableView.State.NoState:
            return
        self._sorted_for = subject
        work = partial(table_rows.sorted_order, snapshot, key, descending)
        if key == "row" or len(self.order) <= _SORTED_AT_ONCE:
            self._take_order(work())
        else:
            self._sorter.submit(work, self._take_order, interrupt=False)

    def _take_order(self, order: Ints) -> None:
        if self.state() != QTableView.State.NoState:
            self._sorted_for = object()
            return
        current, self._pages = self.currentIndex(), {}
        before, self.order = self.order, order
        if current.isValid() and order[current.row()] != (point := before[current.row()]):
            self._make_current(int(np.argmax(order == point)))
        self.viewport().update()

    def _make_current(self, row: int) -> None:
        """Without scrolling there."""
        self._anchor = row
        self.setAutoScroll(False)
        self.setCurrentIndex(self.cells.index(row, max(self.currentIndex().column(), 1)))
        self.setAutoScroll(True)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        self._sort()
        self._reveal()

    def _mark(self, selection: Ints) -> None:
        self._selection, self._selected = selection, np.zeros(len(self.order), bool)
        self._selected[selection] = True

    def _reveal(self) -> None:
        """Scroll to the selection, unless some of it is in sight."""
        if len(self._selection) and self.state() == QTableView.State.NoState:
            top, chosen = max(self.rowAt(0), 0), self._selected[self.order]
            in_sight = chosen[top : top + self.viewport().height() // self.rowHeight(top)]
            self._make_current(top + int(in_sight.argmax()) if in_sight.any() else int(chosen.argmax()))
            if not in_sight.any():
                self.scrollTo(self.currentIndex(), QTableView.ScrollHint.PositionAtCenter)

    def _choose(self, row: int, modifiers: Qt.KeyboardModifier) -> None:
        """As in a spreadsheet: Shift extends the selection, and Ctrl adds or removes one row."""
        point = self.order[row : row + 1]
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            first, last = sorted((min(self._anchor, len(self.order) - 1), row))
            chosen = self.order[first : last + 1]
        elif modifiers & Qt.KeyboardModifier.ControlModifier:
            others = self._selection[self._selection != point]
            self._anchor, chosen = row, others if self._selected[point].all() else np.concatenate([others, point])
        else:
            self._anchor, chosen = row, point
        self._mark(chosen)
        self.viewport().update()
        self.store.select(chosen)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        row = self.rowAt(event.position().toPoint().y())
        if row < 0:
            self.store.select()
        elif event.button() == Qt.MouseButton.LeftButton or not self._selected[self.order[row]]:
            self._choose(row, event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Dragging past an edge scrolls."""
        if event.buttons() & Qt.MouseButton.LeftButton and self.state() != QTableView.State.EditingState:
            row = self.rowAt(0) + event.position().toPoint().y() // self.rowHeight(0)
            row, current = min(max(row, 0), len(self.order) - 1), self.currentIndex()
            if current.isValid() and row != current.row():
                self.setState(QTableView.State.DragSelectingState)
                self.setCurrentIndex(current.siblingAtRow(row))
                self._choose(row, Qt.KeyboardModifier.ShiftModifier)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self.state() == QTableView.State.DragSelectingState:
            self.setState(QTableView.State.NoState)
        self._sort()

    def event(self, event: QEvent) -> bool:
        """Keys that mean something in a table are kept from the window's shortcuts."""
        if event.type() != QEvent.Type.ShortcutOverride:
            return super().event(event)
        on_number = self.currentIndex().isValid() and self._keys[self.currentIndex().column()] in COORDINATES
        return claims(event, _OWN_KEYS + _DIGITS * on_number) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current, key = self.currentIndex(), event.key()
        row = current.row()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            self._open(current)
        else:
            super().keyPressEvent(event)
            is_moved = row != self.currentIndex().row() or key in (Qt.Key.Key_Up, Qt.Key.Key_Down)
            if is_moved and self.currentIndex().isValid():
                self._choose(self.currentIndex().row(), event.modifiers() & Qt.KeyboardModifier.ShiftModifier)

    def _open(self, index: Index) -> None:
        if index.isValid() and self.state() == QTableView.State.NoState:
            point, key = self._subject(index)
            if key in COORDINATES:
                self.edit(index)
            elif key == "class":
                class_menu(self, point).popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row in search of the typed letter."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("&Copy\tCtrl+C", self.copy)
        if (delete := self.window().findChild(QAction, "delete")) is not None:
            menu.addAction(delete)
        menu.addSeparator()
        for key, each in table_rows.columns_of(self._snapshot).items():
            menu.addAction(menu_text(f"Sort by {each.title}"), partial(self.sort_by, key))
        menu.popup(event.globalPos())

    def copy(self) -> None:
        """The selected rows in the table's order, or all of them if none is selected."""
        chosen = self.order[self._selected[self.order]] if len(self._selection) else self.order

        def put(text: QByteArray) -> None:
            data = QMimeData()
            data.setData("text/plain", text)
            QGuiApplication.clipboard().setMimeData(data)
            self.store.notify(f"Copied {counted(len(chosen), 'row')}.")

        work = partial(table_rows.as_spreadsheet_text, self.store.snapshot, chosen)
        self.store.run_task("copy", "Copying the rows…", work, put)


class DataTab(Live):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.table = PointTable(store)
        self._hint = label("Double-click to edit · Click a heading to sort · Ctrl+C copies", "small")
        self._empty = label("No points yet.\nClick on the plane to add some, or open a file.", "muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._throttle = Throttle(self, lambda: self.table.show_points(store.snapshot))
        self.setLayout(column(self.table, self._hint, self._empty, spacing=4))

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if self.is_new(snapshot.points, id(snapshot.selection), snapshot.result is None, slot="points"):
            self.is_new(snapshot.result, snapshot.cutoff)
            self._empty.setVisible(len(snapshot.points) == 0)
            for part in (self.table, self._hint):
                part.setVisible(len(snapshot.points) > 0)
            self.table.show_points(snapshot)
        elif self.is_new(snapshot.result, snapshot.cutoff):
            self._throttle.ask(snapshot)
