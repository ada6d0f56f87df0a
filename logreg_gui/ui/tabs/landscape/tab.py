"""The Landscape tab: the picture, the choice of its two parameters, and words on which slice it is."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QWidget

from logreg_gui.core.analysis.landscape import Landscape
from logreg_gui.core.problem import Problem
from logreg_gui.text.numbers import number, subscript
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.tabs.landscape.map import LandscapeMap
from logreg_gui.ui.widgets.basic import Readout, button, column, menu_button, menu_text, on_paper

_LONGEST_NAME = 12


class LandscapeTab(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.map = on_paper(LandscapeMap(store))
        self.slice, self.hint = Readout(store, "The slice", 11), Readout(store, "About the landscape", 11)
        self._axes = self._chooser(0, "across"), self._chooser(1, "up")
        self._fit = button(
            "Fit", "Show the whole path, or come back to the start and the optimum", self.map.fit, "quiet"
        )
        self._described: Landscape | None = None
        corners, side = QGridLayout(self.map), Qt.AlignmentFlag
        corners.setContentsMargins(2, 2, 2, 2)
        corners.addWidget(self._axes[0], 1, 1, side.AlignRight | side.AlignBottom)
        corners.addWidget(self._axes[1], 0, 0, side.AlignLeft | side.AlignTop)
        corners.addWidget(self._fit, 0, 1, side.AlignRight | side.AlignTop)
        for part in (*self._axes, self._fit):
            part.setCursor(Qt.CursorShape.ArrowCursor)
            part.hide()
        layout = column(self.map, column(self.slice, self.hint, spacing=0), spacing=3)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.map.changed.connect(self._describe)

    def _chooser(self, axis: int, way: str) -> QPushButton:
        menu = QMenu(self)
        menu.aboutToShow.connect(partial(self._list_parameters, menu, axis))
        chooser = menu_button("", f"Choose the parameter that runs {way}", menu, "quiet")
        chooser.setObjectName(f"landscape-{way}")
        return chooser

    def _list_parameters(self, menu: QMenu, axis: int) -> None:
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        if (problem := self._store.document.problem) is None:
            return
        rows, terms = problem.shape
        for row in range(rows):
            own = menu.addMenu(menu_text(_owner(problem, row))) if rows > 1 and rows * terms > 15 else menu
            for term, factor in enumerate(problem.terms.names):
                parameter = row * terms + term
                role = f"times {factor}" if term else "the intercept"
                action = own.addAction(menu_text(f"{_name(problem, parameter)}, {role}"))
                action.setCheckable(True)
                action.setChecked(parameter == self.map.parameters[axis])
                action.triggered.connect(lambda _=False, chosen=parameter: self.map.choose(axis, chosen))

    def _describe(self) -> None:
        landscape = self.map.scenery.landscape if self.map.scenery else None
        if landscape is not self._described:
            self._described = landscape
            self.slice.set_text(_slice_words(landscape) if landscape else "", muted=True)
            for axis, chooser in enumerate(self._axes):
                chooser.setVisible(landscape is not None)
                if landscape is not None:
                    chooser.setText(menu_text(_name(landscape.problem, landscape.parameters[axis])))
            self.map.name_width = self._axes[0].sizeHint().width()
        pointer, frame, strayed = self.map.pointer, self.map.frame, self.map.has_strayed
        self._fit.setVisible(landscape is not None and (strayed or self.map.is_zoomed))
        hint = ""
        if landscape is not None:
            hint = "θ is outside the picture." if strayed else "Click or drag to start from there."
            if pointer is not None and frame.rect.contains(pointer):
                hint = f"Click to start at J = {number(landscape.costs(np.array([frame.value_at(pointer)]))[0], 3)}."
            if landscape.sampled:
                hint += f" Drawn from {landscape.sampled:,} of the points."
        self.hint.set_text(hint, muted=True)


def _owner(problem: Problem, row: int) -> str:
    return problem.points.names[problem.active[problem.model.row_classes[row]]]


def _name(problem: Problem, parameter: int) -> str:
    row, term = divmod(parameter, problem.shape[1])
    owner = _owner(problem, row)
    owner = owner if len(owner) <= _LONGEST_NAME else owner[: _LONGEST_NAME - 1] + "…"
    return f"θ{subscript(term)}" + f" of {owner}" * (problem.model.rows > 1)


def _slice_words(landscape: Landscape) -> str:
    problem, held = landscape.problem, landscape.held
    hidden = _name(problem, min({0, 1, 2} - set(landscape.parameters))) if len(held) == 1 else "other θⱼ"
    lead = "Standardized slice" if problem.standardize else "Slice"
    if not landscape.has_optimum:
        cause = "Separable: no optimum." if problem.optimum.separable else "No optimum found."
        return f"{cause} {lead} at this step's {hidden}."
    words = f"{lead} at the best {hidden}" + f" = {number(held[0], 3)}" * (len(held) == 1)
    if landscape.floor.size:
        return f"{words}; ★ is one of many."
    return f"{words}; ★ is {'an' if landscape.is_shifted else 'the'} optimum."
