"""Messages that float over the plane, so that nothing moves under the pointer when one appears."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from logreg_gui.ui.runtime.notice import Notice
from logreg_gui.ui.runtime.store import Store
from logreg_gui.ui.widgets.basic import STRETCH, button, column, icon_button, label, menu_text, row

_LONGEST = 700
_FADE_MS = {"note": 6000, "problem": 20_000}
_QUICK_MS = 250  # work that ends sooner shows no progress bar


class Banner(QFrame):
    def __init__(self, notice: Notice, parent: QWidget, dismiss: Callable[[], object]) -> None:
        super().__init__(parent)
        self.notice = notice
        self.setObjectName("banner")
        self.setProperty("role", "floating")
        # A long word, such as a path, gets places at which it may break.
        words = (word if len(word) < 40 else "\u200b".join(word) for word in notice.text[:_LONGEST].split(" "))
        self.text = label(
            " ".join(words) + "…" * (len(notice.text) > _LONGEST), "bad" * (notice.tone == "problem"), wrap=True
        )
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)

        def answer(run: Callable[[], object]) -> None:
            dismiss()
            run()

        buttons = [
            button(menu_text(text), text, partial(answer, run), "suggested" * (place == 0 and not notice.progress))
            for place, (text, run) in enumerate(notice.buttons)
        ]
        if notice.details:
            copy = partial(QGuiApplication.clipboard().setText, notice.details)
            buttons.append(button("Copy details", "Copy the traceback to the clipboard", copy))
        if notice.progress is None:
            buttons.append(icon_button("close", "Close this message", dismiss))
        words_and_bar = column(STRETCH, self.text, spacing=4)
        if notice.progress is not None:
            words_and_bar.addWidget(self._progress_bar(notice.progress))
        words_and_bar.addStretch()
        layout = row(words_and_bar, *buttons, spacing=8)
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 7, 8, 7)
        self.setLayout(layout)
        if not notice.buttons and not notice.details:
            QTimer.singleShot(_FADE_MS[notice.tone], self, dismiss)

    def _progress_bar(self, progress: Callable[[], float | None]) -> QProgressBar:
        bar = QProgressBar(textVisible=False, maximum=0)
        bar.setAccessibleName("Progress")

        def poll() -> None:
            if (share := progress()) is not None:
                bar.setMaximum(1000)
                bar.setValue(round(1000 * share))

        timer = QTimer(self, interval=80)
        timer.timeout.connect(poll)
        timer.start()
        return bar


class Banners:
    """A stack of them over `area`. A new plain message replaces the last one."""

    def __init__(self, store: Store, parent: QWidget, area: QWidget) -> None:
        self._parent, self._area = parent, area
        self.shown: list[Banner] = []
        store.noticed.connect(self._add)
        store.withdrawn.connect(self._remove)

    def _add(self, notice: Notice) -> None:
        if notice.details and any(banner.notice.text == notice.text for banner in self.shown):
            return  # a fault in painting would otherwise repaint, and so repeat itself, for ever
        for old in [banner.notice for banner in self.shown]:
            if not old.buttons or old.text == notice.text:
                self._remove(old)
        banner = Banner(notice, self._parent, partial(self._remove, notice))
        self.shown.append(banner)
        self.arrange()
        if notice.progress is None:
            banner.show()
        else:
            QTimer.singleShot(_QUICK_MS, banner, lambda: banner.setVisible(banner in self.shown))

    def _remove(self, notice: Notice | None) -> None:
        for banner in [banner for banner in self.shown if banner.notice is notice]:
            self.shown.remove(banner)
            banner.hide()
            banner.deleteLater()
        self.arrange()

    def arrange(self) -> None:
        area = self._area.geometry()
        width, top = min(area.width() - 24, 620), area.top() + 10
        for banner in self.shown:
            banner.ensurePolished()
            height = max(banner.heightForWidth(width), 42)
            banner.setGeometry(area.center().x() - width // 2, top, width, height)
            banner.raise_()
            top += height + 6
