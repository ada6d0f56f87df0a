"""`logreg-gui datasets`: the names that DATA may be."""

import argparse

from logreg_gui.cli import terminal
from logreg_gui.core.data.shapes import SHAPES
from logreg_gui.files.bundled import DATASETS

EXAMPLES = """
    logreg-gui datasets
    logreg-gui fit penguins
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    width = max(map(len, [*DATASETS, *SHAPES])) + 2
    lines = ["Real data (--x1, --x2 and --label choose other columns):"]
    for name, dataset in DATASETS.items():
        details = (f"Opens with {dataset.x1} and {dataset.x2}, labelled by {dataset.label}.", dataset.credit)
        lines += [f"  {name:<{width}}{dataset.about}", *(f"  {'':<{width}}{detail}" for detail in details)]
    lines += ["", "Generated shapes:", *(f"  {name:<{width}}{shape.about}" for name, shape in SHAPES.items())]
    terminal.say("\n".join(lines))
    return 0
