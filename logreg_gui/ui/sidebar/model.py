"""The Model card: type, degree, penalty and scaling."""

from logreg_gui.core.model.models import MODELS
from logreg_gui.core.model.terms import MAX_DEGREE, count_terms
from logreg_gui.i18n import N_, _
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.text.options import option_help, option_title
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.sidebar.controls import OptionForm, labelled
from logreg_gui.ui.widgets.basic import Card, Choice, column, holder, label
from logreg_gui.ui.widgets.sliders import LogSlider

_PENALTIES = {(): N_("None"), ("l2",): N_("L2 (ridge)"), ("l1",): N_("L1 (lasso)"), ("l2", "l1"): N_("L2 and L1")}
_MODEL_TIP = N_(
    "Binary: one θ for two classes.\nOne-vs-rest: a binary classifier for each class.\n"
    "Softmax: one θ for each class, fitted together.\nReference class: softmax with the last θ held at 0."
)


def degree_titles() -> dict[int, str]:
    """For two numeric features."""
    title = _("{degree} ({count} terms)")
    curved = {
        degree: title.format(degree=degree, count=count_terms((None, None), degree))
        for degree in range(2, MAX_DEGREE + 1)
    }
    return {1: _("1 (straight line)")} | curved


class SoloChoice(Choice):
    def __init__(self, store: Store) -> None:
        super().__init__(
            _("Classifier shown"), _("Look at one classifier alone"), {}, lambda k: store.set_display(solo=k)
        )
        self.setObjectName("solo")

    def follow(self, snapshot: Snapshot) -> None:
        names, active = snapshot.points.names, snapshot.problem.active if snapshot.problem else ()
        self.set_entries(
            {None: _("All classifiers")} | {index: _("{name} vs rest").format(name=names[index]) for index in active}
        )
        self.show_value(snapshot.display.solo)


def strength_slider(store: Store, name: str) -> LogSlider:
    def moved(value: float) -> None:
        store.configure(slider.gesture, **{name: value})

    slider = LogSlider(store, option_title(name), option_help(name), (-3, 3), moved)
    return slider


class ModelCard(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, _("Model"))
        self._form = OptionForm(store)
        self._model = Choice(_("Model type"), _(_MODEL_TIP), {}, lambda model: store.configure(model=model))
        self._model.setObjectName("model")
        self._solo = SoloChoice(store)
        self._solo_row = labelled(_("Show"), self._solo)
        self._penalty = Choice(
            _("Penalty"),
            _("A price on large θ, which keeps the model modest"),
            {kinds: _(title) for kinds, title in _PENALTIES.items()},
            self._set_penalty,
        )
        self._penalty.setObjectName("penalty")
        self._sliders = {name: strength_slider(store, name) for name in ("l2", "l1")}
        self._strengths = {
            name: holder(column(self._form.field(name), slider, spacing=2)) for name, slider in self._sliders.items()
        }
        self._scaled_note = label(_("λ acts on the standardized terms."), "small")
        parts = (
            labelled(_("Type"), self._model),
            self._solo_row,
            self._form.choice("degree", degree_titles()),
        )
        penalty = labelled(_("Penalty"), self._penalty), *self._strengths.values(), self._scaled_note
        for part in (*parts, *penalty, self._form.check_box("standardize")):
            self.body.addWidget(part)

    def _set_penalty(self, kinds: tuple[str, ...]) -> None:
        options = self.store.document.options
        values: dict[str, object] = {name: (options.l2 or options.l1 or 1.0) * (name in kinds) for name in ("l2", "l1")}
        if "l1" in kinds and not options.solver_type.takes_l1:
            values["solver"] = "gd" if options.uses("lr") else "line-search"
            self.store.notify(
                _("{solver} cannot take an L1 penalty, so the solver has changed.").format(
                    solver=_(options.solver_type.title)
                )
            )
        self.store.configure(**values)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        options, problem, points = snapshot.options, snapshot.problem, snapshot.points
        model = problem.model.name if problem else "binary" if options.model == "auto" else options.model
        active = problem.active if problem else ()
        if not self.is_new(options, model, active, points.names, snapshot.display.solo, self.store.refusals):
            return
        self._form.show(options)
        self._model.set_entries(
            {name: _(kind.title) for name, kind in MODELS.items() if not kind.is_binary or len(active) < 3}
        )
        self._model.show_value(model)
        self._solo.follow(snapshot)
        self._solo_row.setVisible(MODELS[model].has_independent_rows and bool(active))
        kinds = tuple(name for name in ("l2", "l1") if getattr(options, name))
        self._penalty.show_value(kinds)
        for name, part in self._strengths.items():
            part.setVisible(name in kinds)
            self._sliders[name].show_number(getattr(options, name) or 1.0)
        self._scaled_note.setVisible(bool(kinds) and options.standardize)
