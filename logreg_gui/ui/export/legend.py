"""The key under an exported plane: its classes, and the lines and rings that are shown."""

from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import number, printable
from logreg_gui.text.runs import pin_labels
from logreg_gui.ui.drawing.axes import LEGEND_KEY, LegendEntry, draw_legend_entry
from logreg_gui.ui.drawing.markers import class_look, ring_look
from logreg_gui.ui.drawing.paint import mixed, text_width
from logreg_gui.ui.theme import Theme

_ROW, _GAP = 18, 16
_MOST_HEIGHT = 0.25  # of the figure


def plane_entries(snapshot: Snapshot, theme: Theme) -> list[LegendEntry]:
    points, solo = snapshot.points, snapshot.display.solo
    entries = [
        LegendEntry(printable(name), theme.ink, class_look(theme, style))
        for index, (name, style) in enumerate(zip(points.names, points.styles, strict=True))
        if points.counts[index] and solo in (None, index)
    ]
    if solo is not None:
        entries.append(LegendEntry("the rest (grey)", theme.ink, replace(class_look(theme, 0), fill=theme.faint)))
    if points.held_out is not None and points.held_out.any():
        entries.append(LegendEntry("held out (hollow)", theme.ink, ring_look(theme, theme.muted, 9, 1.6)))
    return entries + _layer_entries(snapshot, theme)


def _layer_entries(snapshot: Snapshot, theme: Theme) -> list[LegendEntry]:
    result, display, optimum = snapshot.result, snapshot.display, snapshot.optimum
    if result is None:
        return []

    def line(text: str, strength: float, width: float, dash: float = 0) -> LegendEntry:
        return LegendEntry(text, mixed(theme.card, theme.ink, strength).name(), dash=dash, width=width)

    options, pins, together = result.options, snapshot.document.pins, display.solo is None
    threshold = f" at h = {number(display.threshold)}" * bool(snapshot.cutoff)
    layers = [
        ("boundary", True, line(f"boundary{threshold}", 1, 2.4)),
        ("trail", result.run.last_step > 0, line("earlier steps", 0.25, 1)),
        ("optimum", optimum is not None and optimum.exists, line("best possible", 0.7, 1.3, 4.5)),
        ("contours", True, line("equal probability", 0.45, 1)),
        ("rings", True, LegendEntry("misclassified", theme.ink, ring_look(theme, theme.bad, 12))),
        ("batch", options.asks_for_batches, LegendEntry("batch", theme.ink, ring_look(theme, theme.ink, 11, 2))),
        ("pull", True, LegendEntry("pull (h − y)x", theme.accent_ink, width=1.4)),
    ]
    if result.model == "ovr" and together:
        colours = [theme.class_colour(snapshot.points.styles[index]) for index in result.problem.active]
        named = zip(result.class_names, colours, strict=True)
        lines = [LegendEntry(f"{printable(name)} against the rest", colour, width=1.6) for name, colour in named]
        lines = lines if len(lines) <= 4 else [line("one against the rest", 0.6, 1.6)]
        layers += [("classifiers", True, entry) for entry in lines]
    for pin, name in zip(pins, pin_labels(result, pins)[1:], strict=True):
        layers.append(
            (
                "pins",
                together,
                LegendEntry(printable(pin.name or f"pinned, {name}"), theme.pin_colour(pin.colour), width=1.5),
            )
        )
    return [entry for layer, applies, entry in layers if applies and layer in display.layers]


def draw_key(painter: QPainter, rect: QRectF, theme: Theme, entries: list[LegendEntry]) -> float:
    """In rows along the bottom of `rect`. Names are cut short before any entry is left out. Returns the height."""
    step = _ROW * theme.scale
    most_rows = max(int(_MOST_HEIGHT * rect.height() / step), 2)
    for longest in (260, 130, 100, 80, 50):
        rows = _in_rows(entries, theme, rect.width(), longest * theme.scale)
        if len(rows) <= most_rows:
            break
    else:
        rows = rows[: most_rows - 1]
        rows.append([(0, LegendEntry(f"and {len(entries) - sum(map(len, rows))} more", ""))])
    for place, row in enumerate(rows):
        for x, entry in row:
            draw_legend_entry(painter, rect.left() + x, rect.bottom() - (len(rows) - place - 0.5) * step, theme, entry)
    return step * len(rows)


def _in_rows(
    entries: list[LegendEntry], theme: Theme, room: float, longest: float
) -> list[list[tuple[float, LegendEntry]]]:
    rows: list[list[tuple[float, LegendEntry]]] = []
    font, x = theme.font(11), room
    for entry in entries:
        # Long names often differ only at their ends.
        text = QFontMetricsF(font).elidedText(entry.text, Qt.TextElideMode.ElideMiddle, longest)
        width = LEGEND_KEY * theme.scale + text_width(text, font)
        if x + width > room:
            rows.append([])
            x = 0
        rows[-1].append((x, replace(entry, text=text)))
        x += width + _GAP * theme.scale
    return rows
