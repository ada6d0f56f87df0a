"""`logreg-gui check`: find the mistake in someone's own gradient descent, or in those of a whole class."""

import argparse
import csv
import io
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from logreg_gui.checking import Check
from logreg_gui.cli import terminal
from logreg_gui.cli.data import add_data_arguments, load_data, standard_input
from logreg_gui.cli.flags import given_options
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.diagnoses.check.descent import CheckedTrace, check_descent
from logreg_gui.core.diagnoses.check.trace import Trace
from logreg_gui.errors import InputError
from logreg_gui.files.disk_errors import cause_of
from logreg_gui.files.tables.writing import name_cell
from logreg_gui.files.traces import read_trace
from logreg_gui.i18n import _
from logreg_gui.text.numbers import number
from logreg_gui.text.terminal_lines import columns_of, padded, wrapped

EXAMPLES = """
    logreg-gui check marks.csv thetas.csv --lr 0.001
    logreg-gui check marks.csv thetas.csv --lr 0.001 --l2 1 --json
    python homework.py | logreg-gui check marks.csv -
    logreg-gui check marks.csv handed-in/*.txt --lr 0.001 --csv > results.csv
"""

_MOST_TERMS = 8
_COLUMNS = ("file", "ok", "cause", "message", "causes", "first_bad_step")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    about = _("your θ at each step, as a table or as your program printed it; - for standard input")
    parser.add_argument("traces", metavar="TRACE", nargs="+", help=about)
    parser.add_argument("--lr", metavar="X", help=_("the learning rate α that you used (default: inferred)"))
    parser.add_argument("--l2", metavar="X", help=_("the L2 strength λ that you used (default: inferred)"))
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help=_("print a JSON object instead of each verdict"))
    form.add_argument("--csv", action="store_true", help=_("print a table with a row for each trace"))


def run(arguments: argparse.Namespace) -> int:
    given = given_options(arguments)
    if given.get("l2") == "cv":
        raise InputError(_("A check needs the λ that your code used, as a number."))
    if [arguments.data, *arguments.traces].count("-") > 1:
        raise InputError(_("Only one of DATA and TRACE can come from standard input."))
    points = load_data(arguments).points
    is_many = arguments.csv or len(arguments.traces) > 1
    if arguments.csv:
        terminal.say(",".join(_COLUMNS))
    for name in arguments.traces:
        try:
            trace, checked = _checked(points, name, given)
            report = asdict(Check.of(checked.verdict))
            text = _verdict(trace, checked)
        except (InputError, OSError) as error:
            if not is_many:
                raise
            # One student's file must not keep the rest of the class from being marked.
            text = cause_of(error) if isinstance(error, OSError) else str(error)
            report = asdict(
                Check(False, ("unreadable",), "unreadable", None, _("It cannot be read"), text, None, None, 0)
            )
        if arguments.csv:
            terminal.say(_row(name, report))
        elif arguments.json:
            terminal.say(json.dumps({"file": name} | report, allow_nan=False))
        else:
            terminal.say(f"{name}\n{text}\n" if is_many else text)
    return 0


def _checked(points: Dataset, name: str, given: dict[str, Any]) -> tuple[Trace, CheckedTrace]:
    with terminal.progress(lambda: _("Checking {name} …").format(name=name)):
        trace = read_trace(standard_input() if name == "-" else Path(name), points)
        return trace, check_descent(points, trace, **given)


def _verdict(trace: Trace, checked: CheckedTrace) -> str:
    text, departure = wrapped(repr(Check.of(checked.verdict))), checked.verdict.departure
    if departure is None or checked.right_row is None:
        return text
    step, row = departure.step, departure.row
    earlier = step - checked.steps[row] + checked.steps[row - 1]
    rows = {
        _("yours at step {step:,}").format(step=earlier): trace.thetas[row - 1],
        _("yours at step {step:,}").format(step=step): trace.thetas[row],
        _("right at step {step:,}").format(step=step): checked.right_row,
    }
    width, more = max(map(columns_of, rows)), ["…"] if len(checked.right_row) > _MOST_TERMS else []
    lines = [
        f"  {padded(name, width)}  θ = {', '.join([*(number(value, 6) for value in theta[:_MOST_TERMS]), *more])}"
        for name, theta in rows.items()
    ]
    return "\n".join([text, "", *lines])


def _row(name: str, report: dict[str, Any]) -> str:
    message = _("{title}. {message}").format(**report)
    cells = report | {"file": name_cell(name), "ok": json.dumps(report["ok"]), "message": message}
    cells["causes"] = " ".join(report["causes"])
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(cells[column] for column in _COLUMNS)
    return line.getvalue()
