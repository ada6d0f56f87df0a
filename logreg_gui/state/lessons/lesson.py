"""A lesson as plain data."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.run.options import Theta
from logreg_gui.state.document import Source
from logreg_gui.state.lessons.conditions import Condition
from logreg_gui.state.lessons.knobs import KNOBS
from logreg_gui.state.lessons.text import Text, formulas_in, live_names
from logreg_gui.state.snapshot import Snapshot

OPTION_CONTROLS = ("solver", "lr", "momentum", "batch_size", "schedule", "model", "degree", "l2", "l1", "standardize")
CONTROLS = (*OPTION_CONTROLS, "class_weight", "threshold", "solo", *KNOBS)
PARTS = ("plane", "chart", "tab", "diagnosis")  # of the window, which a page may present
KeyValues = dict[str, Any]


@dataclass(frozen=True, eq=False)
class LessonScene:
    """`steps` have been taken already; infinity is the whole run. Each pin is the options in which it differs."""

    points: Dataset
    source: Source
    options: KeyValues
    steps: float = 0
    select: int | None = None
    pins: tuple[KeyValues, ...] = ()


@dataclass(frozen=True, eq=False)
class Moves:
    """What Show me does. Changes come first, then the moves that glide, then the steps."""

    select: int | None = None
    options: KeyValues = field(default_factory=dict)
    view: KeyValues = field(default_factory=dict)
    pin: bool = False
    move: tuple[float, ...] | None = None
    theta: Theta | None = None
    slide: dict[str, float] = field(default_factory=dict)
    steps: float = 0

    @property
    def glides(self) -> bool:
        return bool(self.move or self.theta or self.slide)


@dataclass(frozen=True, eq=False)
class Task:
    do: Text
    until: tuple[Condition, ...]
    done: Text
    show: Moves

    def is_met(self, snapshot: Snapshot) -> bool:
        return all(condition.holds(snapshot) for condition in self.until)


@dataclass(frozen=True, eq=False)
class Answer:
    """A choice with its `text`, or a number with its `value`, and what to say to someone who gives it."""

    why: Text
    right: bool = False
    text: Text = ()
    value: float | None = None


@dataclass(frozen=True, eq=False)
class Question:
    """A number counts as an answer's if it is `within` this of it. Any other gets the `hint`."""

    ask: Text
    answers: tuple[Answer, ...]
    within: float = 0
    hint: Text = ()

    @property
    def right(self) -> Answer:
        return next(answer for answer in self.answers if answer.right)

    @property
    def wants_number(self) -> bool:
        return self.right.value is not None

    def answer_for(self, value: float) -> Answer:
        slack = self.within * (1 + 1e-9)
        near = (answer for answer in self.answers if answer.value is not None and abs(answer.value - value) <= slack)
        return next(near, Answer(self.hint, value=value))


@dataclass(frozen=True, eq=False)
class LessonPage:
    """Without a `scene` it carries on from the page before. `view` holds fields of the Display.

    `key` names the page in the learner's progress, in any language and wherever it stands.
    """

    title: str
    text: Text = ()
    key: str = ""
    scene: LessonScene | None = None
    view: KeyValues = field(default_factory=dict)
    live: Text = ()
    question: Question | None = None
    task: Task | None = None
    controls: tuple[str, ...] = ()
    on_change: str = "continue"  # or "reset", or "finish": what a change of an option does to the run
    show_controls: bool = False
    show: Moves | None = None  # the action of a page that has no task
    present: tuple[str, ...] = ()

    @property
    def moves(self) -> Moves | None:
        return self.task.show if self.task else self.show

    @property
    def fixes_the_ring(self) -> bool:
        """Whether its question or its task is about the point that is ringed already, and no other will do."""
        if self.task is None:
            return self.question is not None
        moves = self.task.show
        return moves.select is None and (self.question is not None or moves.move is not None or self.follows_a_point)

    @property
    def follows_a_point(self) -> bool:
        names = live_names(self.text + self.live) | {each.name for each in (self.task.until if self.task else ())}
        return any(name.startswith("point.") for name in names)

    @property
    def formulas(self) -> list[tuple[str, str, bool]]:
        """The key that holds each, its LaTeX, and whether it stands within a sentence."""
        texts = [("text", self.text), ("live", self.live)]
        if question := self.question:
            texts += [("question.ask", question.ask), ("question.hint", question.hint)]
            texts += [("question.why", answer.why) for answer in question.answers]
            texts += [("question.choices", answer.text) for answer in question.answers]
        if self.task:
            texts += [("task.do", self.task.do), ("task.done", self.task.done)]
        return [(key, *formula) for key, text in texts for formula in formulas_in(text)]


@dataclass(frozen=True, eq=False)
class Lesson:
    """`number` is its place among the lessons that ship with the program. `key` names it in the learner's progress."""

    title: str
    pages: tuple[LessonPage, ...]
    number: int | None = None
    key: str = ""
    path: Path | None = None  # of a teacher's own file
    stamp: object = None  # tells whether that has been written since

    def presented(self, index: int) -> frozenset[str]:
        """The PARTS that stand beside a page while presenting: those it lists, or else the views that it names."""
        page, view, has_run = self.pages[index], KeyValues(), False
        if page.present:
            return frozenset(page.present)
        for each in self.pages[: index + 1]:
            if each.scene:
                view, has_run = {}, bool(each.scene.steps or each.scene.pins)
            view = view | each.view | (each.moves.view if each.moves else {})
            has_run = has_run or each.on_change == "finish" or bool(each.moves and each.moves.steps)
        if view.get("concept") or view.get("enlarged") or view.get("tab", "data") != "data":
            runs_here = page.on_change == "finish" or bool(page.moves and page.moves.steps > 1)
            names_chart = not page.view.keys().isdisjoint({"chart", "cost_scale", "log_steps"})
            return frozenset({"plane", "tab", "chart"} if runs_here or (has_run and names_chart) else {"plane", "tab"})
        return frozenset({"plane", "chart", "diagnosis"} if has_run else {"plane"})
