"""A run's steps as CSV."""

import os

from logreg_gui.core.run.result import StepResult
from logreg_gui.files.export.points_csv import write_rows
from logreg_gui.text.numbers import printable


def write_history(path: str | os.PathLike[str], result: StepResult) -> None:
    """A row for each step up to the result's: its number, J, and θ in the data's units, class by class."""
    history, model = result.history, result.problem.model
    owners = ["" if model.is_binary else f" ({printable(result.class_names[owner])})" for owner in model.row_classes]
    names = [f"theta{term}{owner}" for owner in owners for term in range(len(result.terms))]
    steps = history.steps
    write_rows(path, ["step", "cost", *names], [steps, history.cost, *history.theta.reshape(len(steps), -1).T])
