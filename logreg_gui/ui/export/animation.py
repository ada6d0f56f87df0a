"""A run, from its start to the step on screen, as an animated GIF."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

from logreg_gui.core.interrupt import checkpoint
from logreg_gui.core.run.thinning import ladder, thinned
from logreg_gui.state.display import Display
from logreg_gui.state.document import Document
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.export.figure import Figure
from logreg_gui.ui.export.stills import as_pillow

MOST_FRAMES = 60
FIRST_FRAME_MS, LAST_FRAME_MS = 700, 2500
# The first method serves the wide, soft shading, and the second the rare, strong colours of markers and text.
# That leaves one colour for the paper, and one for "as in the frame before".
_COLOURS = {Image.Quantize.MEDIANCUT: 110, Image.Quantize.MAXCOVERAGE: 144}


def frame_steps(first: int, last: int) -> list[int]:
    """Every early step, where most happens, and then ever longer strides."""
    steps = ladder(last - first, 64)
    return [first + step for step in steps[thinned(steps, MOST_FRAMES)].tolist()]


def write_gif(
    path: Path, figure: Figure, document: Document, display: Display, progress: Callable[[float], object]
) -> None:
    run = document.run
    assert run is not None
    steps = list(dict.fromkeys([*map(run.nearest, frame_steps(run.first_step, document.step)[:-1]), document.step]))

    def pictures(chosen: list[int]) -> Iterator[Image.Image]:
        for step in chosen:
            checkpoint()
            earlier = document.at(step)
            yield as_pillow(figure.image(Snapshot.complete(earlier, display)))
            if earlier.problem is not None and earlier.problem is not document.problem:
                earlier.problem.release()

    paper = ImageColor.getrgb(figure.theme.card)
    palette = _palette(list(pictures([steps[0], steps[len(steps) // 4], steps[-1]])), paper)
    frames = []
    for picture in pictures(steps):
        frames.append(_in_palette(picture, palette, paper))
        progress(0.9 * len(frames) / len(steps))
    durations = [10 * min(max(500 // len(steps), 9), 60)] * len(steps)  # a GIF counts in hundredths of a second
    durations[0], durations[-1] = FIRST_FRAME_MS, LAST_FRAME_MS
    timing = durations if len(frames) > 1 else LAST_FRAME_MS
    frames[0].save(path, "GIF", save_all=True, append_images=frames[1:], duration=timing, loop=0, optimize=True)


def _palette(samples: list[Image.Image], paper: tuple[int, ...]) -> Image.Image:
    """One palette for all frames, so that nothing flickers. The paper comes first."""
    pixels = np.concatenate([np.asarray(sample).reshape(-1, 3) for sample in samples])
    strip = Image.fromarray(pixels[None, :: len(pixels) // 200_000 + 1])
    colours = list(paper)
    for method, count in _COLOURS.items():
        colours += (strip.quantize(count, method).getpalette() or [])[: 3 * count]
    palette = Image.new("P", (1, 1))
    palette.putpalette(colours)
    return palette


def _in_palette(picture: Image.Image, palette: Image.Image, paper: tuple[int, ...]) -> Image.Image:
    """Without dithering, which would not compress. Pillow only finds a near colour, so the paper is set exactly."""
    frame = picture.quantize(palette=palette, dither=Image.Dither.NONE)
    red, green, blue = (np.asarray(band) == value for band, value in zip(picture.split(), paper, strict=True))
    frame.paste(0, mask=Image.fromarray(red & green & blue))
    return frame
