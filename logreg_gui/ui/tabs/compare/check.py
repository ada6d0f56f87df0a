"""The verdict on someone's own descent, with fields for the α and λ that they meant."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from logreg_gui.core.run.options import checked
from logreg_gui.files.tables import parse_number
from logreg_gui.state.document import Pin
from logreg_gui.state.review import trace_of
from logreg_gui.text.numbers import number
from logreg_gui.ui.runtime.notice import Notice
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.trace_replay import check
from logreg_gui.ui.widgets.basic import STRETCH, column, holder, label, row
from logreg_gui.ui.widgets.sliders import Field


class ReviewPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._pin: Pin | None = None
        self.title, self.message = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        rate_tip = "The α that your code should use. Leave it empty to have it inferred from the steps."
        self._rate = Field("Your α", rate_tip, lambda text: self._check_again("lr", text))
        self._strength = Field(
            "Your λ", "The L2 strength that your code should use", lambda text: self._check_again("l2", text)
        )
        self._rate.setObjectName("meant-lr")
        self._rate.setPlaceholderText("inferred")
        self._strength.setObjectName("meant-l2")
        words = QScrollArea(widgetResizable=True)
        words.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        words.setAccessibleName("The verdict")
        words.setWidget(holder(column(self.title, self.message, STRETCH, spacing=2)))
        fields = row(label("You meant  α"), self._rate, label(" λ"), self._strength, STRETCH)
        self.setLayout(column(fields, words, spacing=4))
        store.themed.connect(self._fit_fields)
        self._fit_fields()

    def _fit_fields(self) -> None:
        for field, width in ((self._rate, 84), (self._strength, 60)):
            field.setFixedWidth(round(width * self._store.theme.scale))

    def show_pin(self, pin: Pin, stale: bool) -> None:
        self._pin, options = pin, pin.result.options
        title, _, message = pin.verdict.partition("\n")
        self.title.setText(title + " (on other points)" * stale)
        self.message.setText(message)
        self._rate.show_text("" if pin.inferred or options.lr is None else number(options.lr, 8))
        self._strength.show_text(number(options.l2, 8))

    def _check_again(self, name: str, text: str) -> None:
        pin = self._pin
        assert pin is not None
        meant = {"lr": None if pin.inferred else pin.result.options.lr, "l2": pin.result.options.l2}
        try:
            meant[name] = checked(name, parse_number(text), "α" if name == "lr" else "λ") if text else None
        except ValueError as error:
            self._store.notify(Notice.of_error(error))
        else:
            check(self._store, lambda: trace_of(pin), meant["lr"], meant["l2"] or 0.0)
