"""What the program remembers between runs, such as the layout and recent files."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

from logreg_gui.i18n import LANGUAGES, set_language


def own_folder(variable: str, usual: QStandardPaths.StandardLocation) -> Path:
    """Qt heeds the XDG variables only on Linux. Heeding them everywhere lets a profile be moved, as tests need."""
    moved = Path(os.environ.get(variable, ""))
    return (moved if moved.is_absolute() else Path(QStandardPaths.writableLocation(usual))) / "logreg-gui"


def settings() -> QSettings:
    folder = own_folder("XDG_CONFIG_HOME", QStandardPaths.StandardLocation.GenericConfigLocation)
    return QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)


def settle_language(given: str | None = None) -> None:
    """Use the language that is `given`, or else the one last chosen in a window. Without either, nothing changes."""
    if (code := given or str(settings().value("language"))) in LANGUAGES:
        set_language(code)


def saved_number(key: str, usual: float, low: float, high: float) -> float:
    """`usual` takes the place of a number that was never saved, or is out of range."""
    saved = settings().value(key, usual, float)
    return saved if isinstance(saved, float) and low <= saved <= high else usual
