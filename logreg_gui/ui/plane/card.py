"""The middle card: the tools, the plane, and the live equation under it."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from logreg_gui.i18n import _, ngettext
from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.actions import Actions
from logreg_gui.ui.plane.captions import equation
from logreg_gui.ui.plane.view import PlaneView
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.widgets.basic import (
    STRETCH,
    Card,
    Readout,
    action_button,
    holder,
    icon_button,
    label,
    menu_button,
    on_paper,
    row,
)

_NARROWEST, _ROOMY = 280, 480


class PlaneCard(Card):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__(store)
        self.view = PlaneView(store)
        self._tools = {name: action_button(action) for name, action in actions.tools.items()}
        layers = menu_button(_("Layers"), _("Choose what the plane shows"), actions.layers_menu)
        fit = action_button(actions.fit)
        bar = row(*self._tools.values(), STRETCH, layers, fit)
        bar.setContentsMargins(9, 7, 9, 7)
        self._bar = holder(bar)
        # Beside a lesson and the controls there is no room for these, and the menus have them too.
        self._extras = self._tools["spray"], self._tools["erase"], fit
        self._bar.setMinimumWidth(_NARROWEST)
        self.equation = on_paper(Readout(store, _("The equation of the boundary"), 17, anchor=0.5))
        self.equation.setObjectName("equation")
        below = row(self.equation)
        below.setContentsMargins(12, 12, 12, 12)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(0)
        self.body.addWidget(self._bar)
        self.body.addWidget(self.view, 1)
        self.body.addLayout(below)
        self._selected = label()
        self._selection = QFrame(self)
        self._selection.setProperty("role", "floating")
        relabel = menu_button(_("Relabel"), _("Give the selected points another class"), actions.relabel, "quiet")
        deselect = icon_button("close", _("Select nothing  (Esc)"), store.select)
        selection = row(self._selected, relabel, action_button(actions.delete, "quiet"), deselect, spacing=4)
        selection.setContentsMargins(12, 4, 5, 4)
        self._selection.setLayout(selection)
        self._selection.hide()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self.equation.set_text(equation(snapshot), muted=snapshot.result is None)
        count, presenting = len(snapshot.selection), snapshot.display.presenting
        is_lessons_point = count == 1 and self.store.session is not self.store.own_session
        if self.is_new(count, presenting, snapshot.options.degree, is_lessons_point):
            self._bar.setVisible(not presenting)
            self.body.setContentsMargins(0, 7 if presenting else 0, 0, 0)
            self._tools["line"].setVisible(snapshot.options.degree == 1)
            self._selected.setText(ngettext("{count:,} selected", "{count:,} selected", count).format(count=count))
            self._selection.setVisible(count > 0 and not presenting and not is_lessons_point)
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for extra in self._extras:
            extra.setVisible(self.width() >= _ROOMY)
        self._arrange()

    def _arrange(self) -> None:
        area, size = self.view.geometry(), self._selection.sizeHint()
        self._selection.resize(size)
        self._selection.move(area.center().x() - size.width() // 2, area.bottom() - size.height() - 24)
