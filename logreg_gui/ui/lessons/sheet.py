"""One page of a lesson: its text, then its question, then its task with the controls for it."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QLayout, QPushButton, QWidget

from logreg_gui.errors import InputError
from logreg_gui.files.tables import parse_number
from logreg_gui.i18n import _
from logreg_gui.state.lessons.attempt import Attempt
from logreg_gui.state.lessons.lesson import Lesson, Question
from logreg_gui.state.lessons.text import Phrase, Text, parse_text
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.lessons.controls import PageControls
from logreg_gui.ui.lessons.guide import Guide
from logreg_gui.ui.lessons.prose import Prose
from logreg_gui.ui.runtime.guard import guarded
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.widgets.basic import STRETCH, button, column, describe, holder, label, row
from logreg_gui.ui.widgets.sliders import Field

WIDTH = 280
_PADDING = 10
_INSIDE = WIDTH - 2 * _PADDING


def _ticked(text: Text, sign: str) -> Text:
    first, mark = text[0], Phrase(f"{sign} ", bold=True)
    return ((mark,), *text) if not isinstance(first, tuple) else ((mark, *first), *text[1:])


def _typed(text: str) -> float | None:
    above, _slash, below = text.partition("/")
    try:
        return parse_number(above) / parse_number(below or "1")
    except (InputError, ZeroDivisionError):
        return None


class _Box(QFrame):
    """The tinted box that says what to do."""

    def __init__(self, heading: str, tip: str, guide: Guide, *parts: QWidget | QLayout) -> None:
        super().__init__()
        self.setProperty("role", "wash")
        self.helper = button(_("Show me"), f"{tip}  (M)", guide.show_me, "quiet")
        self.header = holder(row(label(heading, "heading"), STRETCH, self.helper))
        layout = column(self.header, *parts, spacing=5)
        layout.setContentsMargins(_PADDING, 4, _PADDING, 8)
        self.setLayout(layout)


@guarded
class _ChoiceButton(QPushButton):
    """A button whose text wraps."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.prose = Prose(store, _INSIDE - 2 * _PADDING)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(self.prose)
        layout.setContentsMargins(_PADDING, 4, _PADDING, 4)
        self.setLayout(layout)

    def show_refusal(self, colour: str) -> None:
        style = f"QPushButton {{ border-color: {colour} }}" if colour else ""
        if style != self.styleSheet():
            self.setStyleSheet(style)

    def sizeHint(self) -> QSize:
        return QSize(self.prose.width() + 2 * _PADDING, self.prose.height() + 9)


class _QuestionPart(QWidget):
    """Once it is answered rightly, only the question and the reason stay."""

    def __init__(self, store: Store, guide: Guide, question: Question, has_task: bool) -> None:
        super().__init__()
        self._store, self._guide, self._question = store, guide, question
        self._ask, self.reply = Prose(store, _INSIDE), Prose(store, WIDTH)
        self._is_unreadable = False
        self.choices = [_ChoiceButton(store) for answer in question.answers if not question.wants_number]
        for choice, answer in zip(self.choices, question.answers, strict=False):
            choice.clicked.connect(partial(lambda answer, checked=False: guide.answer(answer), answer))
        self._inputs = holder(self._number_row() if question.wants_number else column(*self.choices, spacing=4))
        heading = _("WORK IT OUT") if question.wants_number else _("PREDICT") if has_task else _("QUESTION")
        self._box = _Box(heading, _("Give the answer"), guide, self._ask, self._inputs)
        self.setLayout(column(self._box, self.reply, spacing=11))

    def _number_row(self) -> QLayout:
        field = Field(_("Your answer"), _("Type a number, and press Enter"), self._check, width=0)
        field.setObjectName("answer")
        field.setPlaceholderText(_("Your answer"))
        field.setMaxLength(30)
        self._field = field
        return row(field, button(_("Check"), _("Check your answer"), field.editingFinished.emit))

    def _check(self, text: str) -> None:
        value = _typed(text)
        self._field.show_text(text)
        self._is_unreadable = value is None
        if value is None:
            self._store.publish()
        else:
            self._guide.answer(self._question.answer_for(value))

    def show_attempt(self, attempt: Attempt, snapshot: Snapshot) -> None:
        theme, question, answer, asking = self._store.theme, self._question, attempt.answer, attempt.is_asking
        self._ask.show_text(question.ask, snapshot)
        self._inputs.setVisible(asking)
        self._box.header.setVisible(asking)
        # A task needs the room that the question had.
        self._box.setVisible(asking or attempt.page.task is None)
        self._box.layout().setContentsMargins(_PADDING, 4 if asking else 8, _PADDING, 8)  # type: ignore[union-attr]
        for choice, its_answer in zip(self.choices, question.answers, strict=False):
            choice.prose.show_text(its_answer.text, snapshot)
            choice.show_refusal(theme.bad if its_answer is answer else "")
            if choice.accessibleName() != choice.prose.text:
                describe(choice, choice.prose.text, _("Choose this answer"))
        if asking and self._is_unreadable:
            self.reply.show_text(parse_text(_("Type a number, such as −0.25 or 1/4.")), snapshot, theme.bad)
        elif answer is None:
            self.reply.show_text((), snapshot)
        else:
            mark, colour = ("✓", theme.good) if answer.right else ("✗", theme.bad)
            self.reply.show_text(_ticked(answer.why, mark), snapshot, strong=colour)


class PageView(QWidget):
    def __init__(self, store: Store, guide: Guide, lesson: Lesson, attempt: Attempt) -> None:
        super().__init__()
        self._store, self._attempt, page = store, attempt, attempt.page
        self.setFixedWidth(round(WIDTH * store.theme.scale))
        self.text, self.live, self.done = Prose(store, WIDTH), Prose(store, WIDTH, gap=0), Prose(store, WIDTH)
        self._do = Prose(store, _INSIDE)
        self._task = _Box(_("TRY IT"), _("Do it for me"), guide, self._do)
        self._controls = PageControls(store, page.controls)
        self._follows_a_point = page.follows_a_point
        self.question = _QuestionPart(store, guide, page.question, page.task is not None) if page.question else None
        parts = [self.text, self.question, self._task, self._controls, self.live, self.done]
        titles = column(label(lesson.title, "muted", wrap=True), label(page.title, "title", wrap=True), spacing=1)
        self.setLayout(column(titles, *filter(None, parts), STRETCH, spacing=11))

    def show_snapshot(self, snapshot: Snapshot) -> None:
        attempt, page, theme = self._attempt, self._attempt.page, self._store.theme
        self.text.show_text(page.text, snapshot)
        if self.question is not None:
            self.question.show_attempt(attempt, snapshot)
        live = page.live
        if self._follows_a_point and snapshot.selected is None:
            live = parse_text(_("No point is ringed. Click one with the Point tool."))
        self.live.show_text(live, snapshot, theme.accent_ink)
        self._controls.setVisible(bool(page.controls) and not attempt.is_asking)
        self._task.setVisible(page.task is not None and not attempt.is_asking)
        if page.task is not None:
            self._do.show_text(page.task.do, snapshot)
        if page.task is None or attempt.proof is None:
            self.done.show_text((), snapshot)
        else:
            # Once the picture has moved on, the words are those of the last moment when they were true.
            colours = (theme.ink, theme.good) if attempt.holds else (theme.muted, theme.muted)
            self.done.show_text(_ticked(page.task.done, "✓"), attempt.proof, *colours)
