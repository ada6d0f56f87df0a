"""What the commands that fit DATA share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from logreg_gui.api import Result, start_fit
from logreg_gui.cli import terminal
from logreg_gui.cli.data import Data
from logreg_gui.core.run.run import Run
from logreg_gui.errors import InputError
from logreg_gui.i18n import _
from logreg_gui.text.numbers import number


def start(data: Data, given: Mapping[str, Any]) -> Result:
    """The fit at step 0. What is `given` overrides `fit`'s defaults, or a project's options and threshold."""
    with terminal.progress(lambda: _("Cross-validating …")):
        if data.project is None:
            return start_fit(data.points, given)
        return start_fit(data.points, given, data.project.options, data.project.display.threshold)


def finish(started: Result) -> Result:
    with terminal.progress(lambda: _progress(started.run)):
        return started.finished()


def _progress(run: Run) -> str:
    segment = run.last
    if segment.steps == 0:
        return _("Finding the minimum …")
    measured = next(index for index in range(segment.steps, -1, -1) if segment.known_cost(index) is not None)
    message = _("Step {step:,} of at most {limit:,}: J = {cost}. Ctrl-C stops.")
    return message.format(step=segment.steps, limit=segment.options.steps, cost=number(segment.cost(measured), 8))


def check_destination(flag: str, path: Path, source: Path) -> None:
    """Refuse a file that cannot or should not be written, before the run, which may be long."""
    if path.is_dir():
        raise InputError(_("{flag} needs a file's name, and {path} is a folder.").format(flag=flag, path=path))
    if not path.parent.is_dir():
        message = _("{flag} cannot write {path}: there is no folder {folder}.")
        raise InputError(message.format(flag=flag, path=path, folder=path.parent))
    if path.is_file() and source.is_file() and path.samefile(source):
        message = _("{flag} would overwrite the data in {path}. Choose another name.")
        raise InputError(message.format(flag=flag, path=path))
