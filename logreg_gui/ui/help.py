"""The Help menu: the keys, the mouse, and what this program is."""

from html import escape

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QTextBrowser, QVBoxLayout, QWidget

from logreg_gui import __version__
from logreg_gui.files.bundled import DATASETS
from logreg_gui.ui.actions import fill_menu, make_action
from logreg_gui.ui.widgets.basic import describe

_WIDTH, _TALLEST = 560, 620
_ON_THE_PLANE = {
    "Click, right-click": "Add a point of the chosen class, or of the next",
    "Drag a point": "Move it",
    "Click a point": "Select it, to follow it through the formulas",
    "Drag the background": "Pan",
    "Shift-drag": "Select points, to delete or relabel them",
    "Wheel, + and −": "Zoom",
    "1 to 9": "Choose a class",
    "Enter": "Add or select a point in the middle",
    "Shift and an arrow": "Pan, or move the selected points",
}
_IN_A_VIEW = {
    "Click a point": "Select it",
    "Up, Down": "Go through the points",
    "Drag, arrows, Home": "Turn the 3-D view, or put it back",
    "Click, arrows": "In the landscape, start the descent from there",
}


def help_menu(window: QWidget) -> QMenu:
    keys = make_action(
        window, "shortcuts", "&Keys and mouse", lambda: _show(window, "Keys and mouse", _keys(window)), "F1"
    )
    about = make_action(window, "about", "&About logreg-gui", lambda: _show(window, "About logreg-gui", _about()))
    return fill_menu(QMenu("&Help", window), keys, about)


def _keys(window: QWidget) -> str:
    """Read from the actions themselves, so that the list cannot go out of date."""
    native = QKeySequence.SequenceFormat.NativeText
    listed = {
        ", ".join(key.toString(native) for key in action.shortcuts()): action.iconText()
        for action in window.actions()
        if action.shortcuts() and not action.objectName().startswith("class:")
    }
    return _table("On the plane", _ON_THE_PLANE) + _table("Anywhere", listed) + _table("In a view", _IN_A_VIEW)


def _about() -> str:
    credits = {dataset.title: dataset.credit for dataset in DATASETS.values()}
    lead = f"<h3>logreg-gui {__version__}</h3><p>A playground for logistic regression, under the MIT licence.</p>"
    return lead + _table("Credits", credits | {"Inter typeface": "The Inter Project Authors. SIL Open Font License."})


def _table(heading: str, rows: dict[str, str]) -> str:
    cells = "".join(f'<tr><td width="170"><b>{escape(a)}</b></td><td>{escape(b)}</td></tr>' for a, b in rows.items())
    return f'<h3>{heading}</h3><table cellpadding="2">{cells}</table>'


def _show(window: QWidget, title: str, html: str) -> None:
    dialog = window.findChild(QDialog, "help") or _dialog(window)
    dialog.setWindowTitle(title)
    for page in dialog.findChildren(QTextBrowser):
        page.setHtml(html)
        page.document().setTextWidth(_WIDTH)
        dialog.resize(_WIDTH, min(round(page.document().size().height()) + 8, _TALLEST))
    dialog.show()
    dialog.raise_()


def _dialog(window: QWidget) -> QDialog:
    dialog, page = QDialog(window), QTextBrowser()
    dialog.setObjectName("help")
    describe(page, "Help")
    page.setToolTip("")
    page.document().setDocumentMargin(16)
    layout = QVBoxLayout(dialog)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(page)
    return dialog
