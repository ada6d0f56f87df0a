"""File ▸ Check my descent: replays someone's own θ trace beside the right descent."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from logreg_gui.core.arrays import Floats
from logreg_gui.files.traces import read_trace
from logreg_gui.state.document import Document
from logreg_gui.state.review import reviewed
from logreg_gui.ui.files.choosers import ask_for_file
from logreg_gui.ui.runtime.notice import Notice
from logreg_gui.ui.runtime.store import Store


def ask_and_check(window: QWidget, store: Store) -> None:
    problem = store.document.problem
    if problem is None or len(problem.active) != 2:
        text = "First open the points that your descent ran on. A check needs exactly two classes."
        store.notify(Notice(text, "problem"))
        return
    title = "Check my descent: choose a file with your θ₀, θ₁, θ₂ at each step"
    filters = "Traces (*.csv *.tsv *.txt *.dat *.xlsx)", "All files (*)"
    ask_for_file(window, title, filters, lambda path: check_file(store, path))


def check_file(store: Store, path: Path, lr: float | None = None, l2: float = 0.0) -> None:
    """Without `lr`, α is inferred from the steps. The Compare tab then offers to check again with other values."""
    check(store, lambda: read_trace(path), lr, l2)


def check(store: Store, trace: Callable[[], Floats], lr: float | None, l2: float) -> None:
    store.player.set_playing(False)
    before = store.document

    def show(after: Document) -> None:
        if store.document.edition is not before.edition:
            store.notify("Something changed while your descent was being checked. Check it again.")
            return
        store.player.stop()
        store.edit("descent check", lambda _: after)
        store.set_display(tab="compare", concept=None, chart="cost", layers=store.session.display.layers | {"pins"})

    store.run_task("check", "Checking your descent …", lambda _: reviewed(before, trace(), lr, l2), show)
