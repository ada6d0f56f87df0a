"""`logreg-gui datasets`: the names that DATA may be."""

import argparse

from logreg_gui.cli import terminal
from logreg_gui.core.data.shapes import SHAPES
from logreg_gui.files.bundled import DATASETS
from logreg_gui.i18n import _
from logreg_gui.text.shapes import shape_about

EXAMPLES = """
    logreg-gui datasets
    logreg-gui fit penguins
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The command takes no arguments."""


def run(arguments: argparse.Namespace) -> int:
    width = max(map(len, [*DATASETS, *SHAPES])) + 2
    lines = [_("Real data (--features and --label choose other columns):")]
    for name, dataset in DATASETS.items():
        opens = (
            _("Opens with {features}, labelled by {label}.")
            if dataset.features
            else _("Opens with every column, labelled by {label}.")
        )
        details = (opens.format(features=", ".join(dataset.features), label=dataset.label), _(dataset.credit))
        lines += [f"  {name:<{width}}{_(dataset.about)}", *(f"  {'':<{width}}{detail}" for detail in details)]
    lines += ["", _("Generated shapes:"), *(f"  {name:<{width}}{shape_about(name)}" for name in SHAPES)]
    terminal.say("\n".join(lines))
    return 0
