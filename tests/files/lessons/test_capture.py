"""A captured scene, written to a file and read again, is the scene that was on screen."""

import tomllib
from dataclasses import replace

import numpy as np
import pytest

from logreg_gui.core.data.dataset import Dataset, Feature
from logreg_gui.files.lessons.capture import captured
from logreg_gui.files.lessons.loading import bundled_paths, lesson_source, read_lesson
from logreg_gui.files.lessons.manuscript import Manuscript, page_table
from logreg_gui.files.opening import Draft
from logreg_gui.state import changes, edits, scenes
from logreg_gui.state.document import Source
from logreg_gui.state.lessons import staging
from logreg_gui.state.session import Session


def stepped(session, count):
    segment = session.document.run.last
    segment.advance(segment.steps + count, past_end=True)
    session.go_to(session.document.run.last_step)
    return session


def shape():
    session = stepped(Session(scenes.start_scene()), 9)
    session.edit("fix", lambda document: changes.rerun(document, {"lr": 2}))
    session.set_display(concept="sigmoid", threshold=0.3, limits=session.display.limits.panned(1, 2))
    return stepped(session, 5)


def edited_on_the_way():
    session = stepped(Session(scenes.start_scene({"test_fraction": 0.3, "degree": 2, "init": "zeros"})), 4)
    session.edit_points("add", lambda points: edits.add(points, np.ones((3, 2)), 0, 0.3))
    session.selection = np.array([81])
    return stepped(session, 4)


def dataset():
    draft = Draft.of_dataset("wine")
    points, source = draft.points(draft.table.choose(features="all", label="cultivar"))
    session = Session(scenes.of_points(points, source, {"model": "ovr", "solver": "sgd", "l2": 2}))
    session.set_display(plane="columns", axes=(3, 5), solo=2, tab="math")
    return stepped(session, 20)


def table():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=40), rng.integers(0, 2, 40), 19_000 + rng.integers(0, 99, 40)])
    features = Feature('a "b"'), Feature("性别", "category", ("m", "f")), Feature("day", "date")
    points = Dataset(X, rng.integers(0, 2, 40), ("no", "it's"), features, (2, 0), weights=rng.uniform(1, 3, 40))
    options = {"positive": "no", "class_weight": "balanced", "terms": ["x1^2", "性别"]}
    session = Session(scenes.of_points(points, Source(), options))
    session.set_display(tool="probe", probe=(0.5, 1.0, 19_001.0))
    return stepped(session, 3)


@pytest.mark.parametrize(
    ("make", "key", "replays"),
    [(shape, "shape", True), (edited_on_the_way, "points", False), (dataset, "dataset", True), (table, "points", True)],
)
def test_a_scene_comes_back_as_it_was(tmp_path, make, key, replays):
    before, manuscript = make(), Manuscript('title = "T"')
    page = captured(staging.seen(before))
    manuscript.insert(0, page_table({"title": "P"} | page))
    manuscript.write(tmp_path / "own.toml")
    after = staging.staged(read_lesson(tmp_path / "own.toml"), 0)
    one, other = before.document, after.document
    assert key in page["scene"] and other.step == (one.step if replays else 0)
    for name in ("X", "y", "held_out", "weights", "names", "styles"):
        assert np.array_equal(getattr(one.points, name), getattr(other.points, name)), name
    assert one.points.features == other.points.features
    assert other.result.theta == pytest.approx(one.result.theta) and other.result.cost == pytest.approx(one.result.cost)
    assert replace(other.options, init="zeros") == replace(one.options, init="zeros")
    assert [pin.result.cost for pin in other.pins] == pytest.approx([pin.result.cost for pin in one.pins])
    assert after.display.limits.centre == pytest.approx(before.display.limits.centre)
    assert replace(after.display, limits=before.display.limits) == before.display
    assert after.selection.tolist() == before.selection.tolist()


@pytest.mark.parametrize("text", [r"$\theta$ and 'one'", "a '''b''' \"\"\"c\"\"\" \\", "bell\x07\n\n[[page]]"])
def test_any_text_survives(tmp_path, text):
    manuscript = Manuscript('title = "T"\npage = [{ title = "A" }]')
    manuscript.insert(1, page_table({"title": "B", "scene": {"shape": "xor"}}))
    for index in (0, 1):
        manuscript.set(index, "text", text)
    manuscript.write(tmp_path / "own.toml")
    pages = tomllib.loads(lesson_source(tmp_path / "own.toml"))["page"]
    assert [page["text"].strip() for page in pages] == [text, text]


@pytest.mark.parametrize("path", bundled_paths()[:3], ids=lambda path: path.stem)
def test_editing_keeps_what_was_written_by_hand(tmp_path, path):
    source = "# Mine\n" + lesson_source(path).replace("[[page]]\n", "[[page]]\n# a note\n").rstrip()
    manuscript, pages = Manuscript(source), tomllib.loads(source)["page"]
    manuscript.move(len(pages) - 1, 0)
    manuscript.set(1, "present", ["tab"])
    manuscript.set(1, "scene", {"shape": "xor"})
    manuscript.insert(2, manuscript.remove(2))
    manuscript.write(tmp_path / "own.toml")
    written = lesson_source(tmp_path / "own.toml")
    changed = pages[0] | {"present": ["tab"], "scene": {"shape": "xor"}}
    assert tomllib.loads(written)["page"] == [pages[-1], changed, *pages[1:-1]]
    assert written.startswith("# Mine") and written.count("# a note") == len(pages)
