"""From a TOML document to a lesson. Every value is checked, and none is ever run."""

from collections import Counter
from typing import Any

from logreg_gui.core.analysis.probe import typical_row
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.errors import InputError
from logreg_gui.files.lessons.points import coded_row, coded_value, feature_index, scene_points
from logreg_gui.files.lessons.rules import read_section, require, typed, whole
from logreg_gui.files.lessons.schema import LESSON, PAGE
from logreg_gui.i18n import N_, _
from logreg_gui.state.lessons.errors import blaming, mistake
from logreg_gui.state.lessons.lesson import Answer, KeyValues, Lesson, LessonPage, LessonScene, Moves, Question, Task
from logreg_gui.state.lessons.text import parse_text
from logreg_gui.state.plane import fitted_view


def parse_lesson(document: KeyValues) -> Lesson:
    """Raises an InputError that names the page and the key."""
    lesson, pages = read_section(LESSON, document), list[LessonPage]()
    scene: LessonScene | None = None
    for index, table in enumerate(lesson["page"]):
        page = read_section(PAGE, table, index)
        if "threshold" in (options := page.get("scene", {}).get("options", {})):
            page["view"] = {"threshold": options.pop("threshold")} | page.get("view", {})
        if "scene" in page or scene is None:
            scene = page["scene"] = _scene(page.get("scene", {}), index, scene)
        if "question" in page:
            page["question"] = _question(page["question"], index)
        if "show" in page:
            if "task" in page:
                raise mistake(index, "show", _("A page with a task has its moves in task.show."))
            page["show"] = _moves(page["show"], scene.points, index, "show")
        if task := page.get("task"):
            page["task"] = Task(**task | {"show": _moves(task["show"], scene.points, index, "task.show")})
        page["view"] = _view(page.get("view", {}), scene.points, index, "view")
        pages.append(LessonPage(**page))
    return Lesson(lesson["title"], tuple(pages))


def page_keys(document: KeyValues) -> list[str]:
    """Each page's title as it is written, numbered if it comes again."""
    seen, keys = Counter[str](), []
    for page in document["page"]:
        seen[page["title"]] += 1
        keys.append(f"{page['title']}#{seen[page['title']]}")
    return keys


def _moves(values: KeyValues, points: Dataset, page: int, path: str) -> Moves:
    if "threshold" in values.get("options", {}):
        values["view"] = {"threshold": values["options"].pop("threshold")} | values.get("view", {})
    values["view"] = _view(values.get("view", {}), points, page, f"{path}.view")
    values["select"] = _selected(values, points, page, path)
    if "move" in values:
        with blaming(page, f"{path}.move"):
            values["move"] = coded_row(values["move"], points.features)
    return Moves(**values)


def _view(view: KeyValues, points: Dataset, page: int, path: str) -> KeyValues:
    """A tab takes the place of any concept view, and other axes come with limits that suit them."""
    if "axes" in view:
        with blaming(page, f"{path}.axes"):
            across, up = (feature_index(wanted, points) for wanted in view.pop("axes"))
            if across == up:
                raise InputError(_("It needs two different features."))
        view = {"plane": "columns"} | fitted_view(points.X, (across, up)) | view
    if "probe" in view:
        with blaming(page, f"{path}.probe"):
            view["probe"] = _probe(view["probe"], points)
    return {"concept": None} | view if "tab" in view else view


def _probe(given: Any, points: Dataset) -> tuple[float, ...]:
    """A whole row, or a table of the values that differ from the typical row."""
    given = typed(list | dict, N_("It must be a list or a table of values, not {value}."))(given)
    if isinstance(given, list):
        return coded_row(given, points.features)
    levels = tuple(tuple(map(float, range(len(feature.levels)))) or None for feature in points.features)
    row = list(typical_row(points, levels))
    for name, cell in given.items():
        index = feature_index(name, points)
        row[index] = coded_value(cell, points.features[index])
    return tuple(row)


def _selected(values: KeyValues, points: Dataset, page: int, path: str) -> int | None:
    with blaming(page, f"{path}.select"):
        return whole(1, len(points))(values["select"]) - 1 if "select" in values else None


def _scene(values: KeyValues, page: int, before: LessonScene | None) -> LessonScene:
    points, source = scene_points(values, page, before)
    options = values.get("options", {}) | ({"init": values["start"]} if "start" in values else {})
    select = _selected(values, points, page, "scene")
    return LessonScene(points, source, options, values.get("steps", 0), select, values.get("pins", ()))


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
