"""A control for any option, made from its declaration, and a form that shows only those that apply."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from logreg_gui.core.run.options import SPECS, Options
from logreg_gui.errors import InputError
from logreg_gui.files.tables import parse_number
from logreg_gui.ui.runtime.notice import Notice
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.widgets.basic import STRETCH, Choice, describe, holder, label, row
from logreg_gui.ui.widgets.sliders import Field

LABEL_WIDTH = 62
_FIELD_WIDTH = 88  # room for a rate such as 0.0004422


def option_tip(name: str) -> str:
    text = SPECS[name].help
    return text[0].upper() + text[1:]


def exact(value: float) -> str:
    return (
        f"{value:,}"
        if isinstance(value, int)
        else f"{value:.10g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    )


def labelled(title: str, control: QWidget) -> QWidget:
    name = label(title)
    name.setBuddy(control)
    if isinstance(control, Field):
        return holder(row(name, STRETCH, control))
    name.setFixedWidth(LABEL_WIDTH)
    return holder(row(name, control))


def set_shown(widget: QWidget, shown: bool) -> None:
    """Qt would pass a hidden control's focus to the next one, and Space would then work that instead of Play."""
    focused = widget.window().focusWidget()
    if not shown and focused is not None and widget.isAncestorOf(focused):
        focused.clearFocus()
    widget.setVisible(shown)


class OptionForm:
    """Makes controls, and keeps them true to the options."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._rows: list[tuple[str, QWidget, Callable[[Any], object]]] = []

    def field(self, name: str, blank: str = "") -> QWidget:
        """`blank` is what an empty field stands for, if the option may be left out."""
        spec = SPECS[name]

        def read(text: str) -> float | None:
            is_blank = blank and text.lower() in ("", blank)
            return None if is_blank else parse_number(text, whole=spec.kind is int)

        return self._field(name, read, lambda value: "" if value is None else exact(value), blank)

    def percentage(self, name: str) -> QWidget:
        """A share below 1, so 20%, 20 and 0.2 can only mean the same."""

        def read(text: str) -> float:
            share = parse_number(text)
            return share / 100 if share >= 1 and "%" not in text else share

        return self._field(name, read, lambda value: f"{exact(100.0 * value)}%")

    def _field(self, name: str, read: Callable[[str], object], text: Callable[[Any], str], blank: str = "") -> QWidget:
        def entered(typed: str) -> None:
            try:
                self._store.configure(**{name: read(typed)})
            except InputError as error:
                self._store.notify(Notice.of_error(error))

        field = Field(SPECS[name].title, option_tip(name), entered, _FIELD_WIDTH)
        field.setObjectName(name)
        field.setPlaceholderText(blank)
        return self._add(name, labelled(SPECS[name].title, field), lambda value: field.show_text(text(value)))

    def choice(self, name: str, entries: Mapping[Any, str] | None = None) -> QWidget:
        spec = SPECS[name]
        shown = dict(entries or {value: value.title() for value in spec.choices})
        choice = Choice(spec.title, option_tip(name), shown, lambda value: self._store.configure(**{name: value}))
        choice.setObjectName(name)
        return self._add(name, labelled(spec.title, choice), choice.show_value)

    def check_box(self, name: str) -> QWidget:
        box = QCheckBox(SPECS[name].title)
        box.setObjectName(name)
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(box, SPECS[name].title, option_tip(name))
        box.clicked.connect(lambda on: self._store.configure(**{name: on}))
        return self._add(name, box, box.setChecked)

    def _add(self, name: str, widget: QWidget, show: Callable[[Any], object]) -> QWidget:
        self._rows.append((name, widget, show))
        return widget

    def show(self, options: Options) -> None:
        for name, widget, show in self._rows:
            set_shown(widget, options.uses(name))
            show(getattr(options, name))
