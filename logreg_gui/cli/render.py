"""`logreg-gui render`: a run as a picture or an animation, with no window."""

import argparse
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from logreg_gui.cli import terminal
from logreg_gui.cli.data import Data, add_data_arguments, load_data
from logreg_gui.cli.fitting import check_destination, finish, start
from logreg_gui.cli.flags import add_option_flags, given_options
from logreg_gui.core.run.options import nearest
from logreg_gui.errors import InputError
from logreg_gui.state.display import CHARTS, COST_SCALES, LAYERS
from logreg_gui.state.document import Document
from logreg_gui.state.session import Session
from logreg_gui.text.numbers import counted, percent
from logreg_gui.ui.export.design import FORMATS, LARGEST_GIF_SIDE, LARGEST_SIDE, PARTS, Design

EXAMPLES = """
    logreg-gui render penguins -o penguins.png
    logreg-gui render moons --degree 3 --part plane --layers shading,boundary,rings -o moons.svg
    logreg-gui render two-clouds --solver gd --init random --steps 200 --theme dark -o descent.gif
    logreg-gui render breast-cancer --size 3840x2160 -o slide.png
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    about = "the file to write: .png, .svg or .pdf for the last step, or .gif for the whole run"
    parser.add_argument("-o", "--output", metavar="OUT", type=Path, required=True, help=about)
    add = parser.add_argument_group("the picture (a project keeps its own layers and chart)").add_argument
    add("--part", choices=PARTS, default="both", help="what to draw (default: both)")
    limits = f"each at most {LARGEST_SIDE:,}, or {LARGEST_GIF_SIDE:,} for a GIF"
    add("--size", metavar="WxH", help=f"width and height in pixels, or the width alone; {limits}")
    add("--theme", choices=("light", "dark"), default="light", help="the colours (default: light)")
    add("--layers", metavar="A,B", help=f"what the plane shows besides the points: none, or any of {', '.join(LAYERS)}")
    add("--chart", choices=CHARTS, help="what to plot against the steps (default: cost)")
    add("--cost-scale", choices=COST_SCALES, help="the chart's scale; gap is log(J − J*) (default: linear)")
    add("--log-steps", action=argparse.BooleanOptionalAction, help="a logarithmic step axis (default: off)")
    add_option_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    given, looks, output = given_options(arguments), _given_looks(arguments), arguments.output
    design = Design(arguments.part, _format_of(output), *_sides(arguments.size))
    check_destination("-o", output, Path(arguments.data))
    with terminal.progress(lambda: f"Reading {arguments.data} …"):
        data = load_data(arguments)
    document = _document(data, given)
    if design.format == "gif" and document.step == 0:
        raise InputError("This run has no steps to animate. Give a --solver or another --init, or draw a .png.")
    session = Session(document, data.project.display if data.project else None)
    session.set_display(**looks, threshold=given.get("threshold", session.display.threshold))

    from logreg_gui.ui.export.figure import Figure  # only now, as Qt is slow to import
    from logreg_gui.ui.export.saving import save_figure, start_without_display
    from logreg_gui.ui.theme import DARK, LIGHT

    start_without_display()
    figure, shares = Figure(design, DARK if arguments.theme == "dark" else LIGHT), [0.0]
    with terminal.progress(lambda: f"Drawing {output} … {percent(shares[-1]) if shares[-1] else ''}"):
        save_figure(output, figure, document, session.display, shares.append)
    left_out = f" Left out {counted(data.dropped, 'row')} for a missing value." * bool(data.dropped)
    terminal.say(f"Wrote {output}, after {counted(document.step, 'step')}.{left_out}")
    return 0


def _document(data: Data, given: Mapping[str, Any]) -> Document:
    """A project as it was saved. Anything else, and a project with other options, is run to its end as by `fit`."""
    if data.project is not None and not given:
        return data.project.document
    result = finish(start(data, given))
    document = Document(result.problem.points, result.options, result.run, result.steps, source=data.source)
    return replace(document, pins=data.project.document.pins) if data.project else document


def _format_of(output: Path) -> str:
    suffix = output.suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise InputError(f"-o needs a name that ends in .png, .svg, .pdf or .gif, not {output.name!r}.")
    return suffix


def _sides(size: str | None) -> list[int]:
    sides = [] if size is None else size.lower().replace("×", "x").split("x")
    if len(sides) > 2 or not all(side.isdecimal() and len(side) < 20 for side in sides):
        raise InputError(f"--size needs pixels, as in 1920x1080 or 1920, not {size!r}.")
    return [int(side) for side in sides]


def _given_looks(arguments: argparse.Namespace) -> dict[str, Any]:
    looks = {name: getattr(arguments, name) for name in ("chart", "cost_scale", "log_steps")}
    if arguments.layers is not None:
        looks["layers"] = _layers(arguments.layers.replace(",", " ").split())
    return {name: value for name, value in looks.items() if value is not None}


def _layers(names: Collection[str]) -> frozenset[str]:
    for name in names:
        if name not in LAYERS and name != "none":
            raise InputError(f"--layers has no layer {name!r}. {nearest(name, LAYERS)}")
    return frozenset(names) - {"none"}
