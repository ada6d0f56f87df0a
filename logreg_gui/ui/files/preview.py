"""Shows the top of a table, and asks which columns to use. It does not block the window."""

import codecs
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QCursor, QHideEvent
from PySide6.QtWidgets import QDialog, QFrame, QMenu, QTableView, QWidget

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.files.opening import Draft, Reading
from logreg_gui.files.tables import Table
from logreg_gui.state.document import Source
from logreg_gui.text.numbers import counted, printable
from logreg_gui.ui.files.opener import Columns
from logreg_gui.ui.runtime.guard import guarded
from logreg_gui.ui.runtime.notice import Notice
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.widgets.basic import STRETCH, Choice, button, column, describe, holder, label, plain_tip, row

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_ROLES = {"x₁": "The column of numbers along x₁", "x₂": "The column of numbers along x₂", "Label": "Each row's class"}
_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac Roman)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Simplified Chinese (GBK)",
    "big5": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC-JP)",
    "cp949": "Korean (EUC-KR)",
}
_WIDEST_COLUMN = 200
_MOST_FITTED = 60  # columns whose width follows their text


@guarded
class _Cells(QAbstractTableModel):
    def __init__(self, store: Store, parent: QWidget) -> None:
        super().__init__(parent)
        self._store = store
        self.table: Table | None = None
        self.choice: tuple[int, ...] = ()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.table.preview) if self.table else 0

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.table.columns) if self.table else 0

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        assert self.table is not None
        theme, place, cells = self._store.theme, index.column(), self.table.preview[index.row()]
        if role == Role.DisplayRole:
            return printable(cells[place].strip()[:80]) if place < len(cells) else ""
        if role == Role.BackgroundRole:
            return QColor(theme.wash) if place in self.choice else None
        if role == Role.ForegroundRole:
            return QColor(theme.ink if place in self.choice else theme.muted)
        return self._alignment(place) if role == Role.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if self.table is None:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self.table.row_numbers[section]) if role == Role.DisplayRole else None
        name, is_chosen = printable(self.table.columns[section].name[:200]), section in self.choice
        if role == Role.DisplayRole:
            return f"{list(_ROLES)[self.choice.index(section)] if is_chosen else ' '}\n{name[:40]}"
        if role == Role.FontRole:
            return self._store.theme.font(bold=is_chosen)
        if role == Role.ToolTipRole:
            return plain_tip(f"{name}\nClick to use this column")
        return self._alignment(section) if role == Role.TextAlignmentRole else None

    def _alignment(self, place: int) -> Qt.AlignmentFlag:
        is_numeric = self.table is not None and self.table.columns[place].numeric
        return Qt.AlignmentFlag.AlignVCenter | (
            Qt.AlignmentFlag.AlignRight if is_numeric else Qt.AlignmentFlag.AlignLeft
        )


@guarded
class Preview(QDialog):
    """Every choice is tried at once on a worker, so that the line below the table says what Open would give."""

    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self.setObjectName("preview")
        self._worker = store.worker()
        self._draft = Draft(Source(), None)
        self._chosen: Callable[[Draft, Columns], object] | None = None
        self._roles = [
            Choice(name, tip, {}, partial(self._assign, at)) for at, (name, tip) in enumerate(_ROLES.items())
        ]
        self._sheet = Choice("Sheet", "The sheet to read", {}, lambda name: self._read_again(sheet=name))
        tip = "Change it if the letters look wrong"
        self._encoding = Choice("Encoding", tip, {}, lambda name: self._read_again(encoding=name))
        self._cells = _Cells(store, self)
        self._view = QTableView(showGrid=False, wordWrap=False, cornerButtonEnabled=False)
        self._view.setTabKeyNavigation(False)
        self._view.setModel(self._cells)
        self._view.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self._view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self._view.verticalHeader().setDefaultSectionSize(24)
        self._view.horizontalHeader().setMaximumSectionSize(_WIDEST_COLUMN)
        self._view.horizontalHeader().sectionClicked.connect(self._offer_roles)
        self._view.setStyleSheet("QTableView::item, QHeaderView::section { padding: 2px 7px }")
        self._view.verticalHeader().setStyleSheet("QHeaderView::section { border: 0 }")
        describe(self._view, "The table's first rows")
        self._outcome, self._problem = label(role="muted", wrap=True), label(role="bad", wrap=True)
        self._open = button("Open", "Use these columns", self._confirm, "primary")
        self._open.setDefault(True)
        self._open.setMinimumWidth(88)
        self._arrange()
        self.resize(860, 520)

    def _arrange(self) -> None:
        fields = row(spacing=10)
        for choice in (*self._roles, self._sheet, self._encoding):
            choice.setObjectName(f"preview:{choice.accessibleName()}")
            fields.addWidget(holder(column(label(choice.accessibleName(), "muted"), choice, spacing=3)), 1)
        card = QFrame()
        card.setProperty("role", "card")
        card.setLayout(inside := column(self._view))
        inside.setContentsMargins(6, 6, 6, 6)
        cancel = button("Cancel", "Keep what is on screen", self.close)
        bottom = row(column(self._outcome, self._problem, spacing=0), cancel, self._open, spacing=8)
        bottom.setStretch(0, 1)
        about = label("Two columns of numbers place each point, and the label gives its class.", "muted")
        heading = row(label("Choose the columns", "title"), STRETCH, about)
        self.setLayout(page := column(heading, fields, card, bottom, spacing=12))
        page.setContentsMargins(16, 14, 16, 14)
        page.setStretch(2, 1)

    def ask(self, draft: Draft, chosen: Callable[[Draft, Columns], object]) -> None:
        self._chosen = chosen
        self._worker.cancel()
        self._sheet.set_entries({})
        self.setWindowTitle(printable(draft.source.title).replace("[*]", "[*][*]"))
        self.show()
        self._show_draft(draft)
        self.raise_()
        self.activateWindow()
        (self._roles[0] if draft.table else self._encoding).setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # a table may be large, so it is let go of
            self._worker.cancel()
            self._chosen = None
            self._show_draft(Draft(Source(), None))

    def _show_draft(self, draft: Draft) -> None:
        self._draft, table, reading = draft, draft.table, draft.reading
        self._cells.beginResetModel()
        self._cells.table, self._cells.choice = table, ()
        self._cells.endResetModel()
        if table is not None:  # after a failure the lists stay as they are, so that there is a way back
            self._sheet.set_entries({name: name for name in table.sheets})
            self._sheet.show_value(table.sheet)
        encoding = table.encoding if table else reading and reading.encoding
        encoding = encoding and codecs.lookup(encoding).name.removesuffix("-sig")
        self._encoding.set_entries(_ENCODINGS | ({encoding: _ENCODINGS.get(encoding, encoding)} if encoding else {}))
        self._encoding.show_value(encoding)
        is_text = bool(table.encoding) if table else not self._sheet.values
        _reveal(self._sheet, reading is not None and len(self._sheet.values) > 1)
        _reveal(self._encoding, reading is not None and is_text)
        for choice in self._roles:
            _reveal(choice, table is not None)
        if draft.choice is None:
            self._say(problem=draft.problem)
        else:
            self._select(draft.choice)
            self._view.scrollTo(self._cells.index(0, min(draft.choice)))

    def _select(self, chosen: Columns) -> None:
        draft = self._draft = replace(self._draft, choice=chosen)
        assert draft.table is not None
        columns = draft.table.columns
        for at, (choice, place) in enumerate(zip(self._roles, chosen, strict=True)):
            fits = [i for i, c in enumerate(columns) if i == place or (c.can_be_label if at == 2 else c.numeric)]
            choice.set_entries({i: printable(columns[i].name) for i in fits})
            choice.show_value(place)
        self._cells.choice = chosen
        self._cells.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)
        for place in {*chosen, *range(min(len(columns), _MOST_FITTED))}:
            self._fit_column(place)
        self._view.viewport().update()
        self._open.setEnabled(True)
        self._worker.submit(lambda: _outcome(*draft.points(chosen)), self._say, self._refuse)

    def _fit_column(self, place: int) -> None:
        """With room for the bold heading, so that nothing shifts when the choice changes."""
        table = self._cells.table
        assert table is not None
        texts = ["Label", table.columns[place].name, *(cell for cells in table.preview for cell in cells[place:][:1])]
        longest = sorted(texts, key=len)[-3:]
        width = max(self._view.fontMetrics().horizontalAdvance(text[:60]) for text in longest)
        self._view.setColumnWidth(place, min(round(1.08 * width) + 24, _WIDEST_COLUMN))

    def _assign(self, role: int, place: int) -> None:
        """A column that is in use trades places."""
        if (before := self._draft.choice) is not None:
            x1, x2, label = (
                place if at == role else before[role] if old == place else old for at, old in enumerate(before)
            )
            self._select((x1, x2, label))
            self._view.scrollTo(self._cells.index(max(self._view.rowAt(0), 0), place))

    def _offer_roles(self, place: int) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for at, text in enumerate(("Use as x₁", "Use as x₂", "Use as the label")):
            menu.addAction(text, partial(self._assign, at, place)).setEnabled(place in self._roles[at].values)
        menu.popup(QCursor.pos())

    def _read_again(self, **how: str) -> None:
        if (before := self._draft).reading is not None:
            reading: Reading = replace(before.reading, **how)
            self._draft = replace(before, choice=None)
            self._say("Reading…")
            self._worker.submit(partial(_read, reading, before), self._show_draft, self._refuse)

    def _say(self, outcome: str = "", problem: str = "") -> None:
        for line, text in ((self._outcome, outcome), (self._problem, problem)):
            line.setText(printable(text[:400]))
            line.setVisible(bool(text))
        self._open.setEnabled(self._draft.choice is not None and not problem)

    def _refuse(self, error: Exception) -> None:
        self._say(problem=Notice.of_error(error).text.removeprefix(f"{self._draft.source.title}: "))

    def _confirm(self) -> None:
        """The preview stays until the points are on screen."""
        if self._chosen is not None and self._draft.choice is not None:
            self._chosen(self._draft, self._draft.choice)


def _reveal(choice: Choice, shown: bool) -> None:
    if (field := choice.parentWidget()) is not None:
        field.setVisible(shown)


def _read(reading: Reading, before: Draft) -> Draft:
    try:
        draft = Draft.of(reading)
    except ValueError as error:
        return Draft(reading.source, reading, problem=str(error))
    old, new = before.table, draft.table
    is_same_table = old and new and (old.sheet, len(old.columns)) == (new.sheet, len(new.columns))
    return replace(draft, choice=before.choice or draft.choice) if is_same_table else draft


def _outcome(points: Dataset, source: Source) -> str:
    names = ", ".join(name[:20] for name in points.names[:4]) + (", …" if len(points.names) > 4 else ".")
    classes = counted(int(np.count_nonzero(points.counts)), "class")
    left_out = f" {counted(source.dropped, 'row')} left out for a missing value." * bool(source.dropped)
    return f"{counted(len(points), 'point')} in {classes}: {names}{left_out}"
