"""A row of small buttons that turns a tab to one of its pages."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QWidget

from logreg_gui.i18n import _
from logreg_gui.ui.theme import Theme
from logreg_gui.ui.widgets.basic import button, row


class PageButtons(QWidget):
    """`pages` gives each page's title and tooltip, not yet translated."""

    def __init__(self, pages: dict[str, tuple[str, str]], turn_to: Callable[[str], object]) -> None:
        super().__init__()
        self._buttons = {page: button(_(title), _(tip), partial(turn_to, page)) for page, (title, tip) in pages.items()}
        group = QButtonGroup(self)
        for made in self._buttons.values():
            made.setCheckable(True)
            group.addButton(made)
        self.setLayout(row(*self._buttons.values(), spacing=4))

    def show_page(self, page: str) -> None:
        self._buttons[page].setChecked(True)


def make_compact(bar: QWidget, theme: Theme) -> None:
    """Give the buttons and lists in a bar less room, which a small tab needs for its chart."""
    sizes = f"min-height: {round(21 * theme.scale)}px; font-size: {theme.font(12).pixelSize()}px"
    sheet = f"QPushButton, QComboBox {{ {sizes} }} QPushButton {{ padding: 0 8px }}"
    if sheet != bar.styleSheet():
        bar.setStyleSheet(sheet)
