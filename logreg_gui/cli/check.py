"""`logreg-gui check`: find the mistake in someone's own gradient descent."""

import argparse
from pathlib import Path
from textwrap import fill

from logreg_gui.cli import terminal
from logreg_gui.cli.data import add_data_arguments, load_data, standard_input
from logreg_gui.cli.flags import given_options
from logreg_gui.core.trace_check import TraceCheck, check_trace
from logreg_gui.errors import InputError
from logreg_gui.files.traces import read_trace
from logreg_gui.text.numbers import number

EXAMPLES = """
    logreg-gui check marks.csv thetas.csv --lr 0.001
    logreg-gui check marks.csv thetas.csv --lr 0.001 --l2 1 --json
    python homework.py | logreg-gui check marks.csv -
"""

_WIDTH = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    about = "your θ₀, θ₁, θ₂ at each step, one row each from the start, for the unscaled features; - for standard input"
    parser.add_argument("trace", metavar="TRACE", help=about)
    parser.add_argument("--lr", metavar="X", help="the learning rate α that you used (default: inferred)")
    parser.add_argument("--l2", metavar="X", help="the L2 strength λ that you used (default: 0)")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of the verdict")


def run(arguments: argparse.Namespace) -> int:
    given = given_options(arguments)
    if arguments.data == arguments.trace == "-":
        raise InputError("Only one of DATA and TRACE can come from standard input.")
    with terminal.progress(lambda: f"Reading {arguments.data} and {arguments.trace} …"):
        points = load_data(arguments).points
        trace = read_trace(standard_input() if arguments.trace == "-" else Path(arguments.trace))
    with terminal.progress(lambda: "Checking each step …"):
        check = check_trace(points, trace, **given)
    terminal.say(_json(check) if arguments.json else _verdict(check))
    return 0


def _verdict(check: TraceCheck) -> str:
    text = fill(f"{check.title}. {check.message}", _WIDTH)
    step = check.first_bad_step
    if step is None:
        return text
    rows = {
        f"yours at step {step - 1:,}": check.theirs[step - 1],
        f"yours at step {step:,}": check.theirs[step],
        f"right at step {step:,}": check.expected[step],
    }
    width = max(map(len, rows))
    lines = [f"  {name:<{width}}  θ = {', '.join(number(value, 6) for value in row)}" for name, row in rows.items()]
    return "\n".join([text, "", *lines])


def _json(check: TraceCheck) -> str:
    import json

    names = ("ok", "first_bad_step", "cause", "title", "message", "lr", "lr_if_summed")
    return json.dumps({name: getattr(check, name) for name in names}, allow_nan=False)
