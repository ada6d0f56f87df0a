"""A control for any option, made from its declaration, and a form that shows only those that apply."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from logreg_gui.core.run.options import SPECS, Options
from logreg_gui.errors import InputError
from logreg_gui.files.tables import parse_number
from logreg_gui.i18n import _
from logreg_gui.text.options import option_help, option_title
from logreg_gui.ui.runtime.notice import Notice
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.widgets.basic import STRETCH, Choice, describe, holder, label, row
from logreg_gui.ui.widgets.sliders import Field

LABEL_WIDTH = 62
_FIELD_WIDTH = 88  # room for a rate such as 0.0004422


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


@contextmanager
def refusals_shown(store: Store) -> Iterator[None]:
    """Typed text that cannot be read gets a banner."""
    try:
        yield
    except InputError as error:
        store.notify(Notice.of_error(error))


class OptionForm:
    """Makes controls, and keeps them true to the options."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._rows: list[tuple[str, QWidget, Callable[[Any], object]]] = []

    def field(self, name: str, blank: str = "") -> QWidget:
        """`blank` is what an empty field stands for, if the option may be left out."""

        def read(text: str) -> float | None:
            is_blank = blank and text.lower() in ("", blank)
            return None if is_blank else parse_number(text, whole=SPECS[name].kind is int)

        return self._field(name, read, lambda value: "" if value is None else exact(value), blank)

    def percentage(self, name: str) -> QWidget:
        """A share below 1, so 20%, 20 and 0.2 can only mean the same."""

        def read(text: str) -> float:
            share = parse_number(text)
            return share / 100 if share >= 1 and "%" not in text else share

        return self._field(name, read, lambda value: f"{exact(100.0 * value)}%")

    def _field(self, name: str, read: Callable[[str], object], text: Callable[[Any], str], blank: str = "") -> QWidget:
        def entered(typed: str) -> None:
            with refusals_shown(self._store):
                self._store.configure(**{name: read(typed)})

        field = Field(option_title(name), option_help(name), entered, _FIELD_WIDTH)
        field.setObjectName(name)
        field.setPlaceholderText(blank)
        return self._add(name, labelled(option_title(name), field), lambda value: field.show_text(text(value)))

    def choice(self, name: str, entries: Mapping[Any, str]) -> QWidget:
        shown = {value: _(title) for value, title in entries.items()}
        choice = Choice(
            option_title(name), option_help(name), shown, lambda value: self._store.configure(**{name: value})
        )
        choice.setObjectName(name)
        return self._add(name, labelled(option_title(name), choice), choice.show_value)

    def check_box(self, name: str) -> QWidget:
        box = QCheckBox(option_title(name))
        box.setObjectName(name)
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(box, option_title(name), option_help(name))
        box.clicked.connect(lambda on: self._store.configure(**{name: on}))
        return self._add(name, box, box.setChecked)

    def _add(self, name: str, widget: QWidget, show: Callable[[Any], object]) -> QWidget:
        self._rows.append((name, widget, show))
        return widget

    def show(self, options: Options) -> None:
        for name, widget, show in self._rows:
            widget.setVisible(options.uses(name))
            show(getattr(options, name))
