"""`logreg-gui` with no command: the window."""

import argparse

from logreg_gui.cli.data import add_data_arguments, given_columns
from logreg_gui.cli.flags import add_option_flags, given_options

EXAMPLES = """
    logreg-gui
    logreg-gui penguins --solver adam
    logreg-gui marks.csv --x1 exam1 --x2 exam2 --label admitted
    logreg-gui fit breast-cancer
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser, optional=True)
    add_option_flags(parser, default_solver="gd")


def run(arguments: argparse.Namespace) -> int:
    options = given_options(arguments)  # checked first: Qt is slow to import

    from logreg_gui.ui.app import run_window

    return run_window(arguments.data, options, given_columns(arguments))
