"""What one window holds, and the only place where it changes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Ints
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.state import changes
from logreg_gui.state.display import Display
from logreg_gui.state.document import Document
from logreg_gui.state.limits import Limits
from logreg_gui.state.undo import Entry, UndoHistory

NOTHING: Ints = np.zeros(0, np.intp)


class Session:
    """Edits that pass the same `gesture` object, one after another, are one Undo and one mark on the curve."""

    def __init__(self, document: Document, display: Display | None = None) -> None:
        self.document = document
        self.display = display or Display(Limits.around(document.points.X))
        self.selection = NOTHING
        self.history = UndoHistory()
        self.saved_edition = document.edition
        self._gesture: object | None = None

    @property
    def is_modified(self) -> bool:
        return self.document.edition is not self.saved_edition

    def edit(self, label: str, change: Callable[[Document], Document], gesture: object | None = None) -> None:
        """Make an undoable change. If `change` raises, nothing has happened."""
        before = self.document
        after = change(before)
        if after is before:
            return
        after = replace(after, edition=object())
        if self._continues(gesture):
            self.history.extend(after)
        else:
            self.history.record(Entry.of(label, before, after))
        self._gesture = gesture
        self._show(after)

    def edit_points(self, label: str, change: Callable[[Dataset], Dataset], gesture: object | None = None) -> None:
        def apply(document: Document) -> Document:
            points = change(document.points)
            if points is document.points:
                return document
            revised = changes.revised(document, points, document.options, marked=not self._continues(gesture))
            return replace(revised, own_points=True)

        self.edit(label, apply, gesture)

    def configure(self, values: dict[str, Any], gesture: object | None = None) -> None:
        marked = not self._continues(gesture)
        self.edit("option change", lambda document: changes.configured(document, values, marked=marked), gesture)

    def load(self, label: str, document: Document, display: Display | None = None) -> None:
        """Put other work on screen, undoably."""
        self.edit(label, lambda _: document)
        self.selection = NOTHING
        if display is not None:
            self.display = replace(display, presenting=self.display.presenting)
            self.set_display()

    def undo(self) -> None:
        self._gesture = None
        self._show(self.history.undo(self.document))

    def redo(self) -> None:
        self._gesture = None
        self._show(self.history.redo(self.document))

    def go_to(self, step: int) -> None:
        self._show(self.document.at(step))

    def reset(self) -> None:
        self._show(changes.reset(self.document))

    def set_display(self, **values: Any) -> None:
        """Change how things are shown, and drop any choice that no longer applies."""
        display, problem = replace(self.display, **values), self.document.problem
        if display.chosen_class >= len(self.document.points.classes):
            display = replace(display, chosen_class=0)
        if display.solo is not None and not (
            problem and problem.model.name == "ovr" and display.solo in problem.active
        ):
            display = replace(display, solo=None)
        if display.tool == "line" and not (problem and problem.degree == 1):
            display = replace(display, tool="point")
        if display != self.display:
            self.display = display

    def _continues(self, gesture: object | None) -> bool:
        return gesture is not None and gesture is self._gesture and bool(self.history.past)

    def _show(self, document: Document) -> None:
        before, self.document = self.document, document
        if before.points is document.points and before.options is document.options:
            return
        if len(before.points) != len(document.points) or before.source is not document.source:
            self.selection = NOTHING
        if before.source is not document.source:
            self.set_display(limits=Limits.around(document.points.X), threshold=0.5, chosen_class=0)
        self.set_display()
        if before.problem is not None and before.problem is not document.problem:
            before.problem.release()
