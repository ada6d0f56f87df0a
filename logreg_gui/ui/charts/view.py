"""A view draws a snapshot. It needs no window, so the screen, an export and a notebook share it."""

from copy import copy
from dataclasses import replace
from importlib import import_module
from typing import Any, ClassVar

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from logreg_gui.core.run.result import StepResult
from logreg_gui.i18n import N_, _
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.state.views import VIEWS
from logreg_gui.ui.charts.chart import Chart, Zoom
from logreg_gui.ui.charts.plot import Plot
from logreg_gui.ui.drawing.paint import draw_wrapped
from logreg_gui.ui.theme import Theme

NO_FIT = N_("There is no model to show yet. Click on the plane to add points of two classes, or choose some data.")


class View:
    """A subclass gives `plot`, and `measure` if it needs a pass over the points. Its row is in `state.views`.

    An export draws a shallow copy of the view on screen, so replace an attribute rather than change it in place.
    """

    name: ClassVar[str]
    tip: ClassVar[str] = ""
    pointed: Any = None  # what the pointer or the arrows have reached, in a view that offers a choice

    def __init__(self) -> None:
        self.measured: Any = None  # what `measure` last gave; on screen it can be a few steps late, or None
        self.zoom: Zoom = {}
        self.shown: Plot | None = None
        self.size: tuple[float, float] = VIEWS[self.name].page
        self.is_exported = False
        self.axis_names = ("", "")  # the user's own, in place of the plot's

    def for_export(self) -> "View":
        return copy(self)

    def measure(self, snapshot: Snapshot, result: StepResult) -> Any:
        """The slow part. It may run on a worker."""

    def plot(self, snapshot: Snapshot, result: StepResult, theme: Theme) -> Plot | str:
        """What to draw, or else a sentence to show in its place. It is quick."""
        raise NotImplementedError

    def heading(self, snapshot: Snapshot, result: StepResult) -> str:
        """What an export says above it, if that is more than its title."""
        return ""

    def draw(self, painter: QPainter, rect: QRectF, snapshot: Snapshot, theme: Theme, chart: Chart) -> None:
        plot = _(NO_FIT) if snapshot.result is None else self.plot(snapshot, snapshot.result, theme)
        before, self.shown = self.shown, None
        if isinstance(plot, str):
            draw_message(painter, rect, theme, plot)
        elif self.zoom and before is not None and before.topic != plot.topic:
            self.zoom = {}
            View.draw(self, painter, rect, snapshot, theme, chart)
        else:
            self.shown = self._with_axis_names(plot) if any(self.axis_names) else plot
            chart.paint(painter, rect, self.shown, theme, self.zoom)

    def draw_slow_part(self, painter: QPainter) -> None:
        """What an export can paint on a worker, after `draw`."""

    def _with_axis_names(self, plot: Plot) -> Plot:
        panels, (across, up) = list(plot.panels), self.axis_names
        tallest = max(panels, key=lambda panel: panel.share)
        for index, panel in enumerate(panels):
            x = replace(panel.x, title=across) if across and (plot.side_by_side or panel is panels[-1]) else panel.x
            panels[index] = replace(panel, x=x, y=replace(panel.y, title=up) if up and panel is tallest else panel.y)
        return replace(plot, panels=panels)


def find_class(place: str) -> Any:
    """The class at "module:Class" under logreg_gui.ui. Late imports keep the start quick."""
    module, name = place.split(":")
    return getattr(import_module(f"logreg_gui.ui.{module}"), name)


def draw_message(painter: QPainter, rect: QRectF, theme: Theme, text: str) -> None:
    draw_wrapped(painter, rect.adjusted(24, 0, -24, 0), text, theme.font(12), theme.muted)
