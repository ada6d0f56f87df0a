"""A solver that is added as docs/architecture.md says works everywhere, with no other change."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import clouds, write_csv

import logreg_gui as lg
from logreg_gui.cli import main
from logreg_gui.core.run.options import SPECS
from logreg_gui.core.solvers import SOLVERS, GradientDescent
from logreg_gui.core.solvers.searching import SearchingSolver
from logreg_gui.files.arrays import as_points
from logreg_gui.files.export.python_code import as_python
from logreg_gui.files.project.file import read_project, write_project
from logreg_gui.state import comparison, scenes
from logreg_gui.state.display import Display
from logreg_gui.state.document import Source
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.state.subject import Subject
from logreg_gui.ui.tabs.math.chain import page_of


def documented_solver():
    page = (Path(__file__).parents[3] / "docs" / "architecture.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", page.partition("## Adding a solver")[2], re.DOTALL)[1], names)
    return names["SignDescent"]


class Averaged(GradientDescent):
    """It has memory, takes L1, and must not pass for the solver that it inherits from."""

    title, about = "Averaged", "Follows the mean of two slopes."
    slots = 1

    def update(self, theta, g, lr, memory, t):
        return theta - lr * (g + memory[0]) / 2, (g,)


class Doubling(SearchingSolver):
    title, about = "Doubling", "Doubles a step that worked."

    def search(self, theta, value, memory):
        lengths = memory[0] if memory else np.ones((2, 5))
        moved = theta - lengths[0, 0] * value.gradient
        after = self.objective.evaluate(moved)
        return (moved, after, (2 * lengths,)) if after.cost < value.cost else None


@pytest.fixture(params=[documented_solver(), Averaged, Doubling])
def solver(request, monkeypatch):
    """The row in SOLVERS, and the list of choices that is made from it on import."""
    monkeypatch.setitem(SOLVERS, "new", request.param)
    monkeypatch.setitem(vars(SPECS["solver"]), "choices", tuple(SOLVERS))
    return request.param


def document_after(steps):
    document = scenes.of_points(as_points(*clouds()), Source(), {"solver": "new"})
    document.run.last.advance(steps)
    return document.at(steps)


def test_fit_and_the_command(solver, tmp_path, capsys):
    result = lg.fit(*clouds(), solver="new", steps=400, l1=float(solver.takes_l1))
    assert result.cost < result.best_cost + 0.01
    assert str(lg.fit(*clouds(), solver="new", steps=20, lr=300))
    data = write_csv(tmp_path / "points.csv", *clouds())
    assert main(["fit", str(data), "--solver", "new", "--steps", "400", "--l1", str(result.l1), "--json"]) == 0
    assert_allclose(json.loads(capsys.readouterr().out)["theta"], result.theta)


def test_the_race(solver):
    assert "new" in [result.options.solver for result in comparison.race(document_after(0), lambda share: None)]


def test_the_math_tab(solver):
    document = document_after(3)
    update = page_of(Subject.of(Snapshot(document, Display(), np.zeros(0, int)))).stages[-1]
    document.run.last.advance(4)
    assert solver.title in update.title and solver.about in str(update.blocks)
    assert_allclose(update.blocks[-1].rows[-1].values, document.run.classifier(4).theta[0])


def test_copy_as_python(solver):
    result, names = lg.fit(*clouds(), solver="new", steps=7), {}
    exec(as_python(result), names)
    assert_allclose(names["theta"], result.theta)


def test_a_saved_project_goes_on_bit_for_bit(solver, tmp_path):
    write_project(tmp_path / "run.logreg", document_after(2), Display())
    opened = read_project(tmp_path / "run.logreg").document
    opened.run.last.advance(5)
    assert_array_equal(opened.at(5).result.theta, document_after(5).result.theta)
