"""The few controls that a page's task needs, on the page itself, so that the plane keeps its width."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy, QWidget

from logreg_gui.core.model.models import MODEL_TITLES
from logreg_gui.core.run.options import SPECS
from logreg_gui.core.solvers import SOLVERS
from logreg_gui.state.lessons.knobs import KNOBS, turned
from logreg_gui.state.lessons.quantities import hundredths
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.options import option_help
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.sidebar.controls import OptionForm, labelled
from logreg_gui.ui.sidebar.learning_rate import LrSlider
from logreg_gui.ui.sidebar.model import SoloChoice, degree_titles, strength_slider
from logreg_gui.ui.sidebar.more import SCHEDULE_TITLES
from logreg_gui.ui.widgets.basic import Live, Readout, column, holder, label, row
from logreg_gui.ui.widgets.sliders import Slider

_NOTCHES = 10  # in each unit of a knob


class PageControls(Live):
    def __init__(self, store: Store, names: tuple[str, ...]) -> None:
        super().__init__(store)
        self._form = OptionForm(store)
        self._followers: list[Callable[[Snapshot], object]] = []
        self.setLayout(column(*(part for name in names for part in self._parts(name)), spacing=4))

    def _parts(self, name: str) -> list[QWidget]:
        form, problem = self._form, self.store.snapshot.problem
        if name in KNOBS:
            return [self._knob(name)]
        many = problem is not None and problem.model.classes > 2
        models = {"auto": "Automatic"} | {
            key: title for key, title in MODEL_TITLES.items() if key != "binary" or not many
        }
        makers: dict[str, Callable[[], list[QWidget]]] = {
            "solver": lambda: [form.choice(name, {key: solver.title for key, solver in SOLVERS.items()})],
            "lr": lambda: [form.field(name, blank="auto"), self._rate()],
            "momentum": lambda: [form.field(name), self._momentum()],
            "batch_size": lambda: [form.field(name, blank="auto")],
            "schedule": lambda: [form.choice(name, SCHEDULE_TITLES)],
            "model": lambda: [form.choice(name, models)],
            "degree": lambda: [form.choice(name, degree_titles())],
            "l2": lambda: [form.field(name), self._strength(name)],
            "l1": lambda: [form.field(name), self._strength(name)],
            "standardize": lambda: [form.check_box(name)],
            "solo": lambda: [self._solo()],
        }
        return makers[name]()

    def _rate(self) -> QWidget:
        slider = LrSlider(self.store)
        self._followers.append(lambda snapshot: slider.setVisible(snapshot.options.uses("lr")))
        return slider

    def _momentum(self) -> QWidget:
        store = self.store

        def moved(notch: int) -> None:
            store.configure(slider.gesture, momentum=notch / 100)

        def follow(snapshot: Snapshot) -> None:
            slider.show_value(round(100 * snapshot.options.momentum), 0, 99)
            slider.setVisible(snapshot.options.uses("momentum"))

        slider = Slider(store, SPECS["momentum"].title, option_help("momentum"), moved)
        self._followers.append(follow)
        return slider

    def _strength(self, name: str) -> QWidget:
        slider = strength_slider(self.store, name)
        self._followers.append(lambda snapshot: slider.show_number(getattr(snapshot.options, name) or 0.001))
        return slider

    def _solo(self) -> QWidget:
        choice = SoloChoice(self.store)
        self._followers.append(choice.follow)
        return labelled("Show", choice)

    def _knob(self, name: str) -> QWidget:
        store, knob = self.store, KNOBS[name]

        def moved(notch: int) -> None:
            store.edit("moving the line", lambda document: turned(document, name, notch / _NOTCHES), slider.gesture)

        def follow(snapshot: Snapshot) -> None:
            slider.setEnabled(snapshot.result is not None)
            value = knob.read(snapshot.result.theta) if snapshot.result else 0.0
            notch = round(_NOTCHES * min(max(value, knob.low), knob.high))
            slider.show_value(notch, round(_NOTCHES * knob.low), round(_NOTCHES * knob.high))
            readout.set_text(hundredths(value))

        slider, readout = Slider(store, knob.title, knob.tip, moved), Readout(store, knob.title, bold=True, anchor=1)
        slider.setObjectName(name)
        readout.setFixedWidth(44)
        readout.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._followers.append(follow)
        return holder(row(label(knob.title), slider, readout, spacing=4))

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if self.is_new(snapshot.options, self.store.refusals):
            self._form.show(snapshot.options)
        for follow in self._followers:
            follow(snapshot)
