"""From a TOML document to a lesson. Every value is checked, and none is ever run."""

from functools import partial
from typing import Any

from logreg_gui.errors import InputError
from logreg_gui.files.lessons.fields import Fields, flag, list_of, name, one_of, real, string
from logreg_gui.files.lessons.parse_scene import MOVE_KEYS, SCENE_KEYS, Datasets, read_moves, read_scene, read_view
from logreg_gui.state.lessons.conditions import Condition
from logreg_gui.state.lessons.lesson import CONTROLS, Answer, Lesson, Page, Question, Scene, Task
from logreg_gui.state.lessons.text import Text, parse_paragraph, parse_text

MAX_PAGES = 40
MAX_ANSWERS = 5
MAX_BLOCKS = 12
PAGE_KEYS = ("title", "text", "live", "scene", "view", "controls", "on_change", "show_controls", "question", "task")
QUESTION_KEYS = ("ask", "choices", "answer", "within", "why", "hint", "slips")
TASK_KEYS = ("do", "until", "done", "show")


def parse_lesson(document: dict[str, Any], datasets: Datasets, number: int | None = None) -> Lesson:
    """Raises a ValueError that names the page and the key."""
    fields = Fields(document, ("title", "page"))
    title, pages = fields.need("title", name), list[Page]()
    scene: Scene | None = None
    for index, table in enumerate(fields.need("page", list_of(lambda page: page, 1, MAX_PAGES))):
        page = Fields(table, PAGE_KEYS, index)
        if "scene" in page or scene is None:
            scene = read_scene(page.table("scene", SCENE_KEYS), scene, datasets)
        pages.append(_page(page, scene))
    return Lesson(title, tuple(pages), number)


def _page(fields: Fields, scene: Scene) -> Page:
    return Page(
        title=fields.need("title", name),
        text=fields.need("text", _text),
        scene=scene if "scene" in fields else None,
        view=read_view(fields),
        live=fields.get("live", lambda value: sum(list_of(_line, 1, 4)(_several(value)), ()), ()),
        question=_question(fields.table("question", QUESTION_KEYS)) if "question" in fields else None,
        task=_task(fields.table("task", TASK_KEYS), len(scene.points)) if "task" in fields else None,
        controls=tuple(dict.fromkeys(fields.get("controls", list_of(one_of(CONTROLS), 0, 4), ()))),
        on_change=fields.get("on_change", one_of(["continue", "reset", "finish"]), "continue"),
        show_controls=fields.get("show_controls", flag, False),
    )


def _task(fields: Fields, count: int) -> Task:
    conditions = list_of(lambda value: Condition.parse(string(value, 100)), 1, 8)
    do, until = fields.need("do", _text), fields.need("until", lambda value: conditions(_several(value)))
    done = fields.need("done", _text)
    fields.need("show", bool)
    return Task(do, until, done, read_moves(fields.table("show", MOVE_KEYS), count))


def _question(fields: Fields) -> Question:
    ask = fields.need("ask", _text)
    if "choices" not in fields:
        if "answer" not in fields:
            fields.refuse("choices", "A question needs choices, or a number as its answer.")
        value = fields.need("answer", real)
        slips = fields.tables("slips", ("answer", "why"), MAX_ANSWERS)
        answers = [Answer(fields.need("why", _text), right=True, value=value)]
        answers += [Answer(slip.need("why", _text), value=slip.need("answer", real)) for slip in slips]
        within = fields.get("within", partial(real, low=0), 0.01 * abs(value))
        return Question(ask, tuple(answers), within, fields.get("hint", _text, parse_text("Not yet. Try again.")))
    for key in fields.values.keys() - {"ask", "choices"}:
        fields.refuse(key, "It belongs to a question with a number as its answer, and this one has choices.")
    answers = [
        Answer(choice.need("why", _text), choice.get("right", flag, False), choice.need("text", _line))
        for choice in fields.tables("choices", ("text", "why", "right"), MAX_ANSWERS)
    ]
    if len(answers) < 2 or sum(answer.right for answer in answers) != 1:
        fields.refuse("choices", "It needs two or more choices, exactly one of them with right = true.")
    return Question(ask, tuple(answers))


def _several(value: object) -> object:
    """One text stands for a list of one."""
    return [value] if isinstance(value, str) else value


def _text(value: object) -> Text:
    text = parse_text(string(value))
    if len(text) > MAX_BLOCKS:
        raise InputError(f"It has {len(text)} paragraphs and formulas, and the limit is {MAX_BLOCKS}.")
    return text


def _line(value: object) -> Text:
    return (parse_paragraph(string(value, 200)),)
