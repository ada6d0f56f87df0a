"""`logreg-gui fit`: a whole run, with no window."""

import argparse
from pathlib import Path
from typing import Any

from logreg_gui.api import Result
from logreg_gui.cli import terminal
from logreg_gui.cli.data import Data, add_data_arguments, load_data
from logreg_gui.cli.fitting import check_destination, finish, start
from logreg_gui.cli.flags import add_option_flags, as_flags, given_options
from logreg_gui.i18n import _, ngettext
from logreg_gui.text.numbers import printable

EXAMPLES = """
    logreg-gui fit breast-cancer
    logreg-gui fit marks.csv --x1 exam1 --x2 exam2 --label admitted
    logreg-gui fit moons --degree 3 --l2 0.1 --test-fraction 0.25
    logreg-gui fit two-clouds --solver gd --lr 0.5 --no-standardize --init -1,2,3 --history steps.csv
    cat marks.csv | logreg-gui fit - --json
"""

_DIAGNOSIS_KEYS = ("code", "message", "fix", "features", "rows")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("--json", action="store_true", help=_("Print one JSON object instead of the summary."))
    about = _("Write each step's cost and θ to this file.")
    parser.add_argument("--history", metavar="OUT.csv", type=Path, help=about)
    add_option_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    given = given_options(arguments)
    if arguments.history is not None:
        check_destination("--history", arguments.history, Path(arguments.data))
    data = load_data(arguments)
    started = start(data, given)
    try:
        result = finish(started)
    except KeyboardInterrupt:
        step = started.run.last_step
        terminal.complain(_("Interrupted at step {step:,}.").format(step=step))
        if step and not arguments.json:
            terminal.say(_summary(started.at(step), data, with_diagnoses=False))
        return terminal.INTERRUPTED
    if arguments.history is not None:
        from logreg_gui.files.export.history import write_history

        with terminal.progress(lambda: _("Writing {file} …").format(file=arguments.history)):
            write_history(arguments.history, result)
    with terminal.progress(lambda: _("Checking the fit …")):
        report = _json(result, data) if arguments.json else _summary(result, data)
    terminal.say(report)
    return 0


def _summary(result: Result, data: Data, with_diagnoses: bool = True) -> str:
    from logreg_gui.text.summary import summarise
    from logreg_gui.text.terminal_lines import wrapped

    heading = ngettext("{name}: {rows:,} row.", "{name}: {rows:,} rows.", data.rows)
    summary = summarise(result, result.diagnoses if with_diagnoses else [], result.path, as_flags)
    lines = [heading.format(name=printable(data.name), rows=data.rows), *(wrapped(note, "  ") for note in data.notes)]
    return "\n".join([*lines, summary.text(terminal.spell)])


def _json(result: Result, data: Data) -> str:
    import json

    report: dict[str, Any] = {
        "status": result.status,
        "steps": result.steps,
        "cost": result.cost,
        "accuracy": result.accuracy,
        "theta": result.theta.tolist(),
        "terms": result.terms,
        "names": result.names,
        "l2": result.l2,
        "l1": result.l1,
        "classes": result.class_names,
        "rows": data.rows,
        "dropped": data.source.dropped,
        "notes": data.notes,
        "diagnoses": [{key: getattr(found, key) for key in _DIAGNOSIS_KEYS} for found in result.diagnoses],
    }
    if result.stderr is not None and result.pvalues is not None:
        report |= {"stderr": result.stderr.tolist(), "pvalues": result.pvalues.tolist()}
        report |= {"deviance": result.deviance, "aic": result.aic}
    if result.test_cost is not None:
        report |= {"test_cost": result.test_cost, "test_accuracy": result.test_accuracy}
    return json.dumps(report, allow_nan=False)
