"""The Metrics tab: confusion matrix, ROC and coefficients, one at a time or, where there is room, all at once."""

from functools import partial
from math import inf

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QButtonGroup, QWidget

from logreg_gui.i18n import N_, _
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.numbers import number
from logreg_gui.ui.charts.canvas import ChartCanvas
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.tabs.coefficients.table import CoefficientsView
from logreg_gui.ui.tabs.data.cells import Throttle
from logreg_gui.ui.tabs.metrics.confusion import ConfusionCanvas
from logreg_gui.ui.tabs.metrics.roc import RocView
from logreg_gui.ui.tabs.metrics.view import assess
from logreg_gui.ui.widgets.basic import STRETCH, Choice, Live, button, column, holder, label, row
from logreg_gui.ui.widgets.sliders import Slider

_PAGES = {
    "confusion": (N_("Confusion"), N_("Which classes are taken for which, with accuracy, precision and recall")),
    "roc": (N_("ROC"), N_("True against false positives at every threshold, and the area under that curve")),
    "coefficients": (N_("Coefficients"), N_("θ with its standard errors, intervals and odds ratios")),
}
_ROOM_FOR_ALL = {2: (680, 390), 3: (940, 520), 4: (1000, 560)}  # by the number of classes
_FORWARDS, _BACKWARDS = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.RightToLeft


class MetricsTab(Live):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.page, self._held_out = "confusion", False
        self._worker, self._throttle = store.worker(), Throttle(self, self._measure)
        self.confusion, self.roc = ConfusionCanvas(store), ChartCanvas(store, RocView(), follows_run=False)
        self.coefficients = CoefficientsView(store)
        self._buttons = QButtonGroup(self)
        for page, (title, tip) in _PAGES.items():
            made = button(_(title), _(tip), partial(self._turn_to, page))
            made.setCheckable(True)
            made.setChecked(page == self.page)
            self._buttons.addButton(made)
        self._pages = holder(row(*self._buttons.buttons(), spacing=4))
        sets = {False: _("Training"), True: _("Held out")}
        self._set = Choice(_("Points"), _("Which points to judge by"), sets, self._choose_set)
        self._set.setObjectName("metrics-set")

        about = _("The h from which the second class is predicted. It moves the boundary, and leaves θ alone")
        self.slider = Slider(store, _("Threshold"), about, lambda notch: store.set_display(threshold=notch / 100))
        self.slider.setObjectName("threshold")
        self._value = label(role="strong")
        self._reset = button(
            _("Reset"), _("Put the threshold back to 0.5"), lambda: store.set_display(threshold=0.5), "quiet"
        )
        self._reset.setAccessibleName(_("Reset the threshold"))
        policy = self._reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or the slider would change its length under the pointer
        self._reset.setSizePolicy(policy)
        self._threshold = holder(row(label(_("Threshold"), "muted"), self.slider, self._value, self._reset, spacing=4))

        self._bar_row = row(self._pages, STRETCH, self._set)
        self._bar = holder(self._bar_row)
        top = row(self.confusion, self.roc, spacing=18)
        top.setStretch(0, 5)
        top.setStretch(1, 4)
        self._charts = holder(top)
        self._empty = label(_("Metrics appear here once two classes have points."), "muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(self._bar, self._charts, self._threshold, self.coefficients, self._empty, spacing=4)
        for place, stretch in ((1, 1), (4, 1)):
            layout.setStretch(place, stretch)
        self.setLayout(layout)
        store.terms_asked.connect(self._show_blamed_terms)

    def _show_blamed_terms(self) -> None:
        self._buttons.buttons()[list(_PAGES).index("coefficients")].click()
        self.coefficients.table.reveal_blamed()

    def hasHeightForWidth(self) -> bool:
        """Wrapped text would otherwise make the whole card grow."""
        return False

    def _turn_to(self, page: str) -> None:
        self.page = page
        self.show_snapshot(self.store.snapshot)

    def _choose_set(self, held_out: bool) -> None:
        self._held_out = held_out
        self.show_snapshot(self.store.snapshot)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.isVisible():
            self.show_snapshot(self.store.snapshot)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        problem, threshold, scale = snapshot.problem, snapshot.display.threshold, self.store.theme.scale
        classes = problem.model.classes if problem else 0
        is_binary = problem is not None and problem.model.is_binary
        has_test = problem is not None and problem.testing is not None
        width, height = _ROOM_FOR_ALL.get(classes, (inf, inf))
        has_room = self.width() >= scale * width and self.height() >= scale * height
        shown = set() if problem is None else set(_PAGES) if has_room else {self.page}
        held_out = has_test and self._held_out
        if self.is_new(shown, is_binary, has_test, held_out, slot="layout"):
            self._arrange(shown, is_binary, has_test, held_out)
        if self.is_new(threshold, slot="threshold"):
            self.slider.show_value(round(100 * threshold), 1, 99)
            self._value.setText(f"h ≥ {number(threshold, 3)}")
            self._reset.setVisible(threshold != 0.5)
        if self.is_new(snapshot.result, snapshot.cutoff, shown):
            self._throttle.ask(snapshot)

    def _arrange(self, shown: set[str], is_binary: bool, has_test: bool, held_out: bool) -> None:
        has_charts = bool(shown - {"coefficients"})
        # A binary model's ROC shows both sets of points together.
        has_choice = has_test and ("confusion" in shown or ("roc" in shown and not is_binary))
        visible: dict[QWidget, bool] = {
            self.confusion: "confusion" in shown,
            self.roc: "roc" in shown,
            self.coefficients: "coefficients" in shown,
            self._charts: has_charts,
            self._threshold: is_binary and has_charts,
            self._pages: len(shown) == 1,
            self._set: has_choice,
            self._bar: len(shown) == 1 or has_choice,
            self._empty: not shown,
        }
        for part, is_visible in visible.items():
            part.setVisible(is_visible)
        theme = self.store.theme
        sizes = f"min-height: {round(21 * theme.scale)}px; font-size: {theme.font(12).pixelSize()}px"
        compact = f"QPushButton, QComboBox {{ {sizes} }} QPushButton {{ padding: 0 8px }}"
        if compact != self._bar.styleSheet():
            self._bar.setStyleSheet(compact)
        self._set.setMinimumWidth(round(92 * theme.scale))
        self._value.setMinimumWidth(round(58 * theme.scale))
        self._set.show_value(held_out)
        # Backwards puts the choice over the matrix.
        self._bar_row.setDirection(_FORWARDS if len(shown) == 1 else _BACKWARDS)
        self.coefficients.set_compact(len(shown) > 1)
        self.confusion.view.held_out = self.roc.view.held_out = held_out
        self._charts.update()

    def _measure(self) -> None:
        snapshot, with_curves = self.store.snapshot, self.roc.isVisibleTo(self)
        if (result := snapshot.result) is None:
            self._worker.cancel()
        elif self._charts.isVisibleTo(self):
            work = partial(assess, snapshot, result, with_curves)
            self._worker.ask(result.problem, snapshot.document.lineage, work, self._show_assessment)
        self._show_assessment()

    def _show_assessment(self) -> None:
        self.confusion.view.measured = self.roc.view.measured = self._worker.answer
        self._charts.update()
