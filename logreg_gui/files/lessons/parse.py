"""From a TOML document to a lesson. Every value is checked, and none is ever run."""

from dataclasses import replace

import numpy as np

from logreg_gui.core.data.dataset import MAX_CLASSES, Dataset
from logreg_gui.files.lessons.rules import one_of, read_section, require, whole
from logreg_gui.files.lessons.schema import LESSON, PAGE
from logreg_gui.files.opening import Draft
from logreg_gui.i18n import _
from logreg_gui.state import edits, scenes
from logreg_gui.state.document import Document, Source
from logreg_gui.state.lessons.errors import blaming, mistake
from logreg_gui.state.lessons.lesson import Answer, KeyValues, Lesson, LessonPage, LessonScene, Moves, Question, Task
from logreg_gui.state.lessons.text import parse_text

# Each way to give the points, with the keys that belong to it.
_SOURCES = {"shape": ("count", "noise", "seed", "stretch"), "dataset": ("columns",), "points": ()}


def parse_lesson(document: KeyValues, number: int | None = None) -> Lesson:
    """Raises an InputError that names the page and the key."""
    lesson, pages = read_section(LESSON, document), list[LessonPage]()
    scene: LessonScene | None = None
    for index, table in enumerate(lesson["page"]):
        page = read_section(PAGE, table, index)
        if "scene" in page or scene is None:
            scene = page["scene"] = _scene(page.get("scene", {}), index, scene)
        if "question" in page:
            page["question"] = _question(page["question"], index)
        if task := page.get("task"):
            moves = _with_view(task["show"])
            moves["select"] = _selected(moves, scene.points, index, "task.show")
            page["task"] = Task(**task | {"show": Moves(**moves)})
        pages.append(LessonPage(**_with_view(page)))
    return Lesson(lesson["title"], tuple(pages), number)


def _with_view(values: KeyValues) -> KeyValues:
    """A tab takes the place of any concept view."""
    view = values.get("view", {})
    return values | {"view": {"concept": None} | view} if "tab" in view else values


def _selected(values: KeyValues, points: Dataset, page: int, path: str) -> int | None:
    with blaming(page, f"{path}.select"):
        return whole(1, len(points))(values["select"]) - 1 if "select" in values else None


def _scene(values: KeyValues, page: int, before: LessonScene | None) -> LessonScene:
    points, source = _points(values, page, before)
    with blaming(page, "scene.add"):
        for x, label in values.get("add", ()):
            points = edits.add(points, np.array([x]), points.names.index(one_of(points.names)(str(label))))
    options = values.get("options", {}) | ({"init": values["start"]} if "start" in values else {})
    select = _selected(values, points, page, "scene")
    return LessonScene(points, source, options, values.get("steps", 0), select, values.get("pins", ()))


def _points(values: KeyValues, page: int, before: LessonScene | None) -> tuple[Dataset, Source]:
    named = [kind for kind in _SOURCES if kind in values]
    if len(named) > 1:
        cause = _("The scene already has {key}. Give only one of them.").format(key=named[0])
        raise mistake(page, f"scene.{named[1]}", cause)
    for kind, keys in _SOURCES.items():
        for key in keys:
            if key in values and kind not in values:
                raise mistake(page, f"scene.{key}", _("It needs {key} beside it.").format(key=kind))
    if "shape" in values:
        settings = {key: values[key] for key in ("count", "noise", "seed") if key in values}
        document = scenes.of_shape(Document(edits.empty_plane(), scenes.WINDOW_OPTIONS), values["shape"], **settings)
        if "stretch" not in values:
            return document.points, document.source
        title = _("{shape}, stretched").format(shape=document.source.title)
        return replace(document.points, X=document.points.X * values["stretch"]), Source(title)
    if "dataset" in values:
        draft = Draft.of_dataset(values["dataset"])
        assert draft.table is not None
        with blaming(page, "scene.columns"):
            return draft.points(draft.table.choose(*values.get("columns", ())))
    if "points" in values:
        X, labels = zip(*values["points"], strict=True)
        classes = sorted(set(labels), key=lambda label: (isinstance(label, str), label))
        if not 2 <= len(classes) <= MAX_CLASSES:
            cause = _("The points need 2 to {most} classes, not {count:,}.")
            raise mistake(page, "scene.points", cause.format(most=MAX_CLASSES, count=len(classes)))
        y = np.array([classes.index(label) for label in labels])
        return Dataset(np.array(X), y, tuple(classes)), Source(_("The lesson's points"))
    if before is None:
        raise mistake(page, "scene.shape", _("The first scene needs a shape, a dataset or points."))
    return before.points, before.source


def _question(values: KeyValues, page: int) -> Question:
    if "choices" in values:
        if strays := sorted(values.keys() - {"ask", "choices"}):
            cause = _("It belongs to a question with a number as its answer, and this one has choices.")
            raise mistake(page, f"question.{strays[0]}", cause)
        answers = [Answer(**choice) for choice in values["choices"]]
        if len(answers) < 2 or sum(answer.right for answer in answers) != 1:
            cause = _("It needs two or more choices, exactly one of them with right = true.")
            raise mistake(page, "question.choices", cause)
        return Question(values["ask"], tuple(answers))
    if "answer" not in values:
        raise mistake(page, "question.choices", _("A question needs choices, or a number as its answer."))
    require(values, ("why",), page, "question.")
    right = Answer(values["why"], right=True, value=values["answer"])
    slips = [Answer(slip["why"], value=slip["answer"]) for slip in values.get("slips", ())]
    hint = values.get("hint", parse_text(_("Not yet. Try again.")))
    return Question(values["ask"], (right, *slips), values.get("within", 0.01 * abs(values["answer"])), hint)
