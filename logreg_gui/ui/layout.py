"""Arranges the cards: controls on the left, the plane in the middle, the cost and the tabs on the right."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QSplitter, QWidget

from logreg_gui.state.snapshot import Snapshot
from logreg_gui.ui.actions import Actions
from logreg_gui.ui.charts.cost_card import CostCard
from logreg_gui.ui.diagnosis import DiagnosisCard
from logreg_gui.ui.files.menu import FileMenu
from logreg_gui.ui.plane.card import PlaneCard
from logreg_gui.ui.runtime.settings import settings
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.sidebar.model import ModelCard
from logreg_gui.ui.sidebar.more import MoreCard
from logreg_gui.ui.sidebar.solver import SolverCard
from logreg_gui.ui.sidebar.source import SourceCard
from logreg_gui.ui.status import StatusLine
from logreg_gui.ui.tabs.card import TabsCard
from logreg_gui.ui.transport import Transport
from logreg_gui.ui.widgets.basic import Live, column, holder, row

_GAP = 8
_CONTROLS_WIDTH = 244


class Workspace(Live):
    def __init__(self, store: Store, actions: Actions, files: FileMenu) -> None:
        super().__init__(store)
        self.setObjectName("page")
        self._transport = Transport(store, actions)
        self.more = MoreCard(store)
        cards = column(
            SourceCard(store, actions, files), SolverCard(store, actions), ModelCard(store), self.more, spacing=_GAP
        )
        cards.setStretch(3, 1)
        content = holder(cards)
        content.setFixedWidth(_CONTROLS_WIDTH)
        self._controls = QScrollArea(widgetResizable=True)
        self._controls.setWidget(content)
        self._controls.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._controls.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._controls.setFixedWidth(_CONTROLS_WIDTH + _GAP)  # the gap doubles as the scroll bar's place
        self.more.unfolded.connect(lambda: QTimer.singleShot(0, self, self._reveal_more))  # once it is laid out
        self._side: QWidget | None = None
        self._left = row(self._controls, spacing=0)
        self._left_holder = holder(self._left)

        self.plane = PlaneCard(store, actions)
        self._cost = CostCard(store, actions.charts_menu, actions.scales_menu)
        self.tabs, self.diagnosis = TabsCard(store, actions), DiagnosisCard(store, actions)
        self._right = column(self._cost, self.tabs, self.diagnosis, spacing=_GAP)
        right = holder(self._right)
        right.setMinimumWidth(384)
        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=_GAP)
        self._splitter.addWidget(self.plane)
        self._splitter.addWidget(right)
        self._splitter.splitterMoved.connect(self._remember_share)
        self._mode = "usual"
        saved = settings().value("right-share", 0.365, float)
        self._shares = {"usual": saved if isinstance(saved, float) and 0.1 < saved < 0.9 else 0.365}

        status = StatusLine(store)
        self.banners = status.banners
        self._middle = row(self._left_holder, self._splitter, spacing=0)
        self._middle.setStretch(1, 1)
        page = column(self._transport, self._middle, status, spacing=0)
        page.setStretch(1, 1)
        self.setLayout(page)

    def _reveal_more(self) -> None:
        self._controls.verticalScrollBar().setValue(self.more.y())

    def set_side_panel(self, panel: QWidget | None, *, with_controls: bool = False) -> None:
        """Put a lesson's page on the left, in place of the controls or beside them."""
        if self._side is not None and panel is not self._side:
            self._left.removeWidget(self._side)
            self._side.hide()
        self._controls.setVisible(panel is None or with_controls)  # first, or both at once would widen the window
        if panel is not None and panel is not self._side:
            self._left.insertWidget(0, panel)
            panel.show()
        self._side = panel
        self._left.setSpacing(_GAP)
        self._left.setContentsMargins(0, 0, _GAP * self._controls.isHidden(), 0)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        display = snapshot.display
        presenting, concept = display.presenting, display.concept is not None
        if not self.is_new(presenting, display.enlarged, concept):
            return
        large = display.enlarged or concept
        self._left_holder.setVisible(not presenting and (self._side is not None or not display.enlarged))
        self.tabs.setVisible(large or not presenting)
        self.diagnosis.setVisible(not large and not presenting)
        self._right.setStretch(0, 1 if large else 5)
        self._right.setStretch(1, 3 if large else 7)
        self._middle.setContentsMargins(_GAP, _GAP, _GAP, _GAP * presenting)
        if self.is_new(slot="type"):
            theme = self.store.theme
            large_type = f"* {{ font-size: {theme.font().pixelSize()}px }}"
            large_type += f" QPushButton, QComboBox {{ min-height: {round(28 * theme.scale)}px }}"
            arrow = round(14 * theme.scale)
            large_type += f" *::indicator, *::menu-indicator, *::down-arrow {{ width: {arrow}px; height: {arrow}px }}"
            large_type += f" *::drop-down {{ width: {arrow + 8}px }} QPushButton {{ icon-size: {arrow}px }}"
            large_type += f' QPushButton[opens="menu"][role="quiet"] {{ padding-right: {arrow}px }}'
            for part in (self._transport, self._cost, self.tabs):
                if theme.scale != 1 or part.styleSheet():
                    part.setStyleSheet(large_type if theme.scale != 1 else "")
        self._mode = (
            "enlarged" if display.enlarged else "presenting" if presenting else "concept" if concept else "usual"
        )
        share = self._shares.get(self._mode, {"enlarged": 0.56, "concept": 0.43}.get(self._mode, 0.36))
        self._splitter.setSizes([round(10_000 * (1 - share)), round(10_000 * share)])

    def _remember_share(self) -> None:
        sizes = self._splitter.sizes()
        self._shares[self._mode] = sizes[1] / max(sum(sizes), 1)
        settings().setValue("right-share", self._shares["usual"])
