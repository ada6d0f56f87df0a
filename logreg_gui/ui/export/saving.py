"""Writes a figure in any format, for the window and for the command."""

import os
from collections.abc import Callable

from PySide6.QtWidgets import QApplication

from logreg_gui.core.interrupt import checkpoint
from logreg_gui.files.atomic import replacing
from logreg_gui.state.display import Display
from logreg_gui.state.document import Document
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.export.animation import write_gif
from logreg_gui.ui.export.figure import Figure
from logreg_gui.ui.export.stills import write_pdf, write_png, write_svg

_STILLS = {"png": write_png, "svg": write_svg, "pdf": write_pdf}


def save_figure(
    path: str | os.PathLike[str],
    figure: Figure,
    document: Document,
    display: Display,
    progress: Callable[[float], object],
) -> None:
    """It blocks. If it fails or is cancelled, an older file stays as it was."""
    with replacing(path) as temporary:
        if figure.design.format == "gif":
            write_gif(temporary, figure, document, display, progress)
        else:
            _STILLS[figure.design.format](temporary, figure, Snapshot.complete(document, display))
        checkpoint()


def start_without_display() -> None:
    """Fonts need an application, but not a screen."""
    if QApplication.instance() is None:
        QApplication(["logreg-gui", "-platform", "offscreen"])
