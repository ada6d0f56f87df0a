"""`logreg-gui fit`: a whole run, with no window."""

import argparse
from pathlib import Path
from typing import Any

from logreg_gui.api import Result
from logreg_gui.cli import terminal
from logreg_gui.cli.data import Data, add_data_arguments, load_data
from logreg_gui.cli.flags import add_option_flags, as_flags, given_options
from logreg_gui.core.run.run import Run
from logreg_gui.errors import InputError
from logreg_gui.text.numbers import counted, number, printable

EXAMPLES = """
    logreg-gui fit breast-cancer
    logreg-gui fit marks.csv --x1 exam1 --x2 exam2 --label admitted
    logreg-gui fit moons --degree 3 --l2 0.1 --test-fraction 0.25
    logreg-gui fit two-clouds --solver gd --lr 0.5 --no-standardize --init -1,2,3 --history steps.csv
    cat marks.csv | logreg-gui fit - --json
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of the summary")
    parser.add_argument("--history", metavar="OUT.csv", type=Path, help="write each step's cost and θ to this file")
    add_option_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    given = given_options(arguments)
    if arguments.history is not None:
        check_destination("--history", arguments.history, Path(arguments.data))
    with terminal.progress(lambda: f"Reading {arguments.data} …"):
        data = load_data(arguments)
    steps = Run.fresh(*data.prepared(given))
    try:
        with terminal.progress(lambda: progress_of(steps)):
            steps.last.advance()
    except KeyboardInterrupt:
        terminal.complain(f"Interrupted at step {steps.last_step:,}.")
        if steps.last_step and not arguments.json:
            terminal.say(_summary(Result(steps, steps.last_step), data, with_diagnoses=False))
        return terminal.INTERRUPTED
    result = Result(steps, steps.last_step)
    if arguments.history is not None:
        from logreg_gui.files.export.history import write_history

        with terminal.progress(lambda: f"Writing {counted(result.steps, 'step')} to {arguments.history} …"):
            write_history(arguments.history, result)
    with terminal.progress(lambda: "Checking the fit …"):
        report = _json(result, data) if arguments.json else _summary(result, data)
    terminal.say(report)
    return 0


def check_destination(flag: str, path: Path, source: Path) -> None:
    """Before the run, which may be long."""
    if path.is_dir():
        raise InputError(f"{flag} needs a file's name, and {path} is a folder.")
    if not path.parent.is_dir():
        raise InputError(f"{flag} cannot write {path}: there is no folder {path.parent}.")
    if path.is_file() and source.is_file() and path.samefile(source):
        raise InputError(f"{flag} would overwrite the data in {path}. Choose another name.")


def progress_of(steps: Run) -> str:
    segment = steps.last
    if segment.steps == 0:
        return "Finding the minimum …"
    measured = next(index for index in range(segment.steps, -1, -1) if segment.known_cost(index) is not None)
    cost = number(segment.cost(measured), 8)
    return f"Step {segment.steps:,} of at most {segment.options.steps:,}: J = {cost}. Ctrl-C stops."


def _summary(result: Result, data: Data, with_diagnoses: bool = True) -> str:
    from logreg_gui.text.summary import summarise

    left_out = f", and {data.dropped:,} left out for a missing value" if data.dropped else ""
    heading = f"{printable(data.name)}: {counted(len(data.points), 'row')}{left_out}."
    diagnoses = result.diagnoses if with_diagnoses else []
    return f"{heading}\n{summarise(result, diagnoses, fix_as=as_flags, spell=terminal.spell)}"


def _json(result: Result, data: Data) -> str:
    import json

    report: dict[str, Any] = {
        "status": result.status,
        "steps": result.steps,
        "cost": result.cost,
        "accuracy": result.accuracy,
        "theta": result.theta.tolist(),
        "terms": result.terms,
        "classes": result.class_names,
        "rows": len(data.points),
        "dropped": data.dropped,
        "diagnoses": [{"code": d.code, "message": d.message, "fix": dict(d.fix)} for d in result.diagnoses],
    }
    if result.stderr is not None:
        report["stderr"] = result.stderr.tolist()
    if result.test_cost is not None:
        report |= {"test_cost": result.test_cost, "test_accuracy": result.test_accuracy}
    return json.dumps(report, allow_nan=False)
