"""Goes through the real window's views, menus and dialogs, and collects all the text that they show or paint."""

import re
import sys
from html import unescape
from pathlib import Path

from driving import Driver
from PySide6.QtCore import QAbstractTableModel, QEvent, QObject, Qt
from PySide6.QtGui import QAction, QHelpEvent, QPainter, QPainterPath, QStaticText
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QGraphicsScene,
    QGraphicsView,
    QMenu,
    QTabBar,
    QToolTip,
    QWidget,
)

from logreg_gui.core.solvers import SOLVERS

_PROPERTIES = "text title toolTip placeholderText accessibleName accessibleDescription windowTitle plainText"
_ROLES = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole


class Tour:
    """`seen` gives each text the place where it was found."""

    def __init__(self):
        self.seen = {}
        for owner, method in ((QPainter, "drawText"), (QPainter, "drawStaticText"), (QPainterPath, "addText")):
            self._listen(owner, method)
        self.ui = Driver()
        self.window = self.ui.window

    def _listen(self, owner, method):
        paint = getattr(owner, method)

        def listening(*arguments):
            frame = sys._getframe(1)
            while frame.f_back and "drawing" in frame.f_code.co_filename:
                frame = frame.f_back
            for argument in arguments:
                text = argument.text() if isinstance(argument, QStaticText) else argument
                self.note(text, frame.f_globals["__name__"])
            return paint(*arguments)

        setattr(owner, method, listening)

    def note(self, text, place):
        if isinstance(text, str):
            text = re.sub(r"</?\w+[^<>]*>|" + re.escape(str(Path.cwd())), " ", text)
            self.seen.setdefault(unescape(text).strip(), place)

    def look(self):
        self.ui.settle()
        for window in QApplication.topLevelWidgets():
            if window.isVisible() and not isinstance(window, QFileDialog):
                window.grab()
                self._read(window, "")

    def _read(self, part, place):
        if isinstance(part, QFileDialog):  # Qt translates the rest of it
            for text in (part.windowTitle(), *part.nameFilters()):
                self.note(re.sub(r"\*\.\w+", "", text), "file dialog")
            return
        # A lesson's own title, Qt's buttons that scroll a tab bar, and pyqtgraph's menu, which is never shown.
        if part.objectName().startswith(("lesson:", "Scroll")) or isinstance(part, QGraphicsScene):
            return
        if type(part).__module__.startswith("logreg_gui"):
            place = type(part).__module__
        if isinstance(part, QMenu):
            part.aboutToShow.emit()
        if isinstance(part, QWidget | QAction):
            for name in _PROPERTIES.split():
                self.note(part.property(name), place)
        for text in _entries(part):
            self.note(text, place)
        for child in part.children():
            self._read(child, place)

    def actions(self, *prefixes):
        for action in self.window.actions():
            if action.objectName().startswith(prefixes) and action.isVisible() and action.isEnabled():
                action.trigger()
                self.look()
                yield action

    def hover(self, widget):
        for across in (0.3, 0.5, 0.7):
            where = widget.rect().bottomRight() * across
            QTest.mouseMove(widget, where)
            QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, where, widget.mapToGlobal(where)))
            widget.grab()
            self.note(QToolTip.text(), "tooltip")

    def views(self):
        """Each tab and concept view, with each of its pages."""
        card = self.window.page.tabs
        for _ in self.actions("tab:", "concept:"):
            for button in card.findChildren(QAbstractButton):
                if button.isVisible() and button.isCheckable():
                    button.click()
                    self.look()
            self.hover(card.childAt(card.rect().center()))
        self.hover(self.ui.plane)

    def dialogs(self, *names):
        for name in names:
            self.ui.trigger(name)
            self.look()
            for dialog in self.window.findChildren(QDialog):
                dialog.close()

    def run(self, **options):
        self.window.configure(**options)
        self.ui.trigger("reset")
        self.ui.finish()
        self.look()
        if self.ui.widget("why").isVisible():
            self.ui.widget("why").click()
            self.look()


def _entries(part: QObject):
    if isinstance(part, QComboBox):
        yield from (part.itemData(row, role) for row in range(part.count()) for role in _ROLES)
    elif isinstance(part, QTabBar):
        yield from (read(place) for place in range(part.count()) for read in (part.tabText, part.tabToolTip))
    elif isinstance(part, QGraphicsView) and part.scene():
        for item in part.scene().items():
            if item.isVisible():
                yield item.toolTip()
                yield item.toPlainText() if hasattr(item, "toPlainText") else ""
    elif isinstance(part, QAbstractItemView) and isinstance(model := part.model(), QAbstractTableModel):
        for column in range(model.columnCount()):
            yield from (model.headerData(column, Qt.Orientation.Horizontal, role) for role in _ROLES)
            for row in range(min(model.rowCount(), 9)):
                yield from (model.index(row, column).data(role) for role in _ROLES)


def tour_the_window():
    tour = Tour()
    ui, window = tour.ui, tour.window
    tour.look()
    ui.step(2)
    ui.trigger("pin")
    for text in ("-1", "?"):
        ui.type("lr", text)
        tour.look()
    for solver in SOLVERS:
        tour.run(solver=solver, steps=20)
        list(tour.actions("tab:math"))
    for lr in (90, 1e-5):
        tour.run(solver="gd", lr=lr, steps=200)
    list(tour.actions("tool:", "chart:", "cost_scale:", "layer:", "fill:", "select-all", "delete", "undo", "escape"))
    tour.dialogs("shortcuts", "export-picture", "export-animation", "open", "save-as", "open-lesson", "check-descent")
    tour.dialogs("paste", "copy-python", "copy-picture", "present", "present")
    ui.trigger("tab:compare")
    for button in window.page.tabs.findChildren(QAbstractButton):
        if button.isVisible() and not button.isCheckable() and button.text():
            button.click()
            tour.look()
    tours = {"один": {}, "два": {"test_fraction": 0.2}, "три": {"model": "ovr"}, "пять": {"l2": 1}, "много": {"l2": 0}}
    for name, options in tours.items():
        window.open(f"{name}.csv")
        tour.look()
        tour.run(**options)
        ui.trigger("pin")
        ui.store.select(ui.result.problem.rows[:1])
        tour.views()
    tour.dialogs("columns")
    window.save("работа.logreg")
    tour.dialogs("save", "clear")
    tour.views()
    for name in ("плохо.csv", "плохо.toml"):
        window.files.opener.open_in_background(Path(name))
        tour.dialogs("escape")
    window.open("урок.toml")
    for text in ("?", "5"):
        ui.type("answer", text)
        tour.look()
    tour.dialogs("show-me", "show-me", "next-page", "show-me")
    tour.dialogs("present", "advance", "present", "glossary", "edit-lesson", "add-page")
    window.close()
    assert len(tour.seen) > 500, "the tour saw too little"
    return tour.seen
