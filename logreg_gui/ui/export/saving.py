"""A picture of a run that can be saved in any format: for the window, the command and a notebook."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from io import BytesIO

from logreg_gui.core.interrupt import checkpoint
from logreg_gui.errors import InputError
from logreg_gui.files.atomic import replacing
from logreg_gui.i18n import _
from logreg_gui.state.display import Display
from logreg_gui.state.document import Document
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.export.animation import write_gif
from logreg_gui.ui.export.design import PictureOptions, format_of
from logreg_gui.ui.export.figure import Figure
from logreg_gui.ui.export.stills import write_pdf, write_png, write_svg
from logreg_gui.ui.theme import Theme

_STILLS = {"png": write_png, "svg": write_svg, "pdf": write_pdf}


def save_figure(
    path: str | os.PathLike[str],
    figure: Figure,
    document: Document,
    display: Display,
    progress: Callable[[float], object] = lambda share: None,
) -> None:
    """In the format of the path's suffix. It blocks. If it fails or is cancelled, an older file stays as it was."""
    if (kind := format_of(path)) != figure.design.format:
        figure.design = replace(figure.design, format=kind)
    if kind == "gif" and document.step == 0:
        raise InputError(_("This run has no steps to animate."))
    with replacing(path) as temporary:
        if kind == "gif":
            write_gif(temporary, figure, document, display, progress)
        else:
            with temporary.open("wb") as file:
                _STILLS[kind](file, figure, Snapshot.complete(document, display))
        checkpoint()


@dataclass(frozen=True, repr=False)
class Picture:
    """What `result.plot` gives. A notebook shows it inline."""

    design: PictureOptions
    theme: Theme
    document: Document
    display: Display

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .png, .svg or .pdf of this step, or a .gif of the run up to it."""
        save_figure(path, Figure(self.design, self.theme), self.document, self.display)

    def _repr_png_(self) -> bytes:
        file = BytesIO()
        write_png(file, Figure(self.design, self.theme), Snapshot.complete(self.document, self.display))
        return file.getvalue()

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> tuple[object, object]:
        """At its size in points, which on a fine screen is sharp."""
        width, height = self.design.pixels if self.design.width or self.design.height else self.design.page
        return {"image/png": self._repr_png_()}, {"image/png": {"width": round(width), "height": round(height)}}

    def __repr__(self) -> str:
        return _("<Picture of the view {view!r}: save(path) writes it>").format(view=self.design.view)
