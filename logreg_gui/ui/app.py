"""Starts Qt and opens a window, for `lg.show` and for the command."""

import atexit
import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread
from types import TracebackType
from typing import Any

from PySide6.QtCore import QEventLoop, QSocketNotifier, QThread, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from logreg_gui.core.run.result import StepResult
from logreg_gui.errors import InputError
from logreg_gui.files.arrays import as_points
from logreg_gui.state import scenes
from logreg_gui.state.document import Source
from logreg_gui.state.session import Session
from logreg_gui.ui.runtime.notice import Notice
from logreg_gui.ui.theme import LIGHT
from logreg_gui.ui.window import Window

_NO_DISPLAY = (
    "There is no display to open a window on. `logreg-gui fit` prints a result without one, "
    "and `logreg-gui render` draws it to a file."
)
_open_windows: list[Window] = []  # Python would otherwise collect a window that its caller does not keep


@atexit.register
def _close_windows() -> None:
    """A script that ends with a window still open has to stop its threads, and keep its unsaved points."""
    for window in _open_windows:
        if not window.is_closed and isValid(window):
            window.close()


def application() -> QApplication:
    """The running application, or a new one."""
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    has_display = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    if sys.platform == "linux" and not has_display:
        raise InputError(_NO_DISPLAY)
    usual_handler = qInstallMessageHandler(_explain_failure_to_start)
    app = QApplication(["logreg-gui"])
    qInstallMessageHandler(usual_handler)
    app.setStyle("Fusion")
    app.setFont(LIGHT.font())
    sys.excepthook = _report_in_window
    return app


def _explain_failure_to_start(kind: QtMsgType, _: object, message: str) -> None:
    """Where a display is named but does not answer, Qt aborts the process. It can only be ended more kindly."""
    is_fatal = kind == QtMsgType.QtFatalMsg
    print(_NO_DISPLAY if is_fatal else message, file=sys.stderr, flush=True)
    if is_fatal:
        os._exit(2)


def open_window(session: Session, result_type: type[StepResult] = StepResult) -> Window:
    application()
    window = Window(session, result_type)
    _open_windows[:] = [*(other for other in _open_windows if not other.is_closed), window]
    window.show()
    return window


def show_points(X: Any, y: Any, block: bool | None, options: dict[str, Any], result_type: type[StepResult]) -> Window:
    if (X is None) != (y is None):
        raise InputError("Give both X and y, or neither.")
    document = scenes.start_scene(options) if X is None else scenes.of_points(as_points(X, y), Source(), options)
    window = open_window(Session(document), result_type)
    if block or (block is None and not _has_event_loop()):
        wait_until_closed(window)
    elif _ipython() is not None and not _has_event_loop():
        _ipython().run_line_magic("gui", "qt")  # or the window would freeze at the prompt
    return window


def wait_until_closed(window: Window) -> bool:
    """False if Ctrl-C in the terminal closed it."""
    loop = QEventLoop()
    window.closed.connect(loop.quit)
    with _closing_on_interrupt(window) as interrupts:
        if not window.is_closed:
            loop.exec()
    return not interrupts


def _ipython() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _has_event_loop() -> bool:
    return QThread.currentThread().loopLevel() > 0 or str(getattr(_ipython(), "active_eventloop", "")).startswith("qt")


@contextmanager
def _closing_on_interrupt(window: Window) -> Iterator[list[int]]:
    """Python handles a signal only when it runs, so the signal wakes Qt through a socket. An idle window stays idle."""
    interrupts: list[int] = []
    if current_thread() is not main_thread():
        yield interrupts
        return
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)

    def woken() -> None:
        if signal.SIGINT in reader.recv(64):
            window.close()

    notifier.activated.connect(woken)
    handler = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    wakeup = signal.set_wakeup_fd(writer.fileno())
    try:
        with reader, writer:
            yield interrupts
            notifier.setEnabled(False)
    finally:
        signal.set_wakeup_fd(wakeup)
        signal.signal(signal.SIGINT, handler)


def _report_in_window(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    sys.__excepthook__(kind, error, trace)
    for window in [window for window in _open_windows if not window.is_closed][-1:]:
        window.store.player.stop()
        window.store.notify(Notice.of_fault(error, "Something went wrong, but your points are safe. "))
