"""Makes the README's screenshot and animation with the program itself."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QAction

import logreg_gui as lg

DOCS = Path(__file__).resolve().parent.parent / "docs"


def screenshot() -> None:
    window = lg.show(block=False)
    window.resize(1366, 768)

    def press(*names: str) -> None:
        for name in names:
            window.findChild(QAction, name).trigger()

    window.configure(lr=1.0)
    press(*["step"] * 60, "pin", "reset", "layer:optimum", "layer:rings")
    window.configure(lr=0.05)
    press(*["step"] * 40)
    loop = QEventLoop()
    QTimer.singleShot(2000, loop.quit)  # the landscape and the diagnosis come from workers
    loop.exec()
    window.grab().save(str(DOCS / "window.png"))
    window.close()


def animation() -> None:
    flags = "moons --solver adam --degree 3 --l2 0.05 --init random --seed 3 --steps 400 --log-steps --size 900"
    subprocess.run([sys.executable, "-m", "logreg_gui", "render", *flags.split(), "-o", DOCS / "run.gif"], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as profile:
        os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_CONFIG_HOME=profile, XDG_DATA_HOME=profile)
        screenshot()
        animation()
