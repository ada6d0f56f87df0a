"""What the program remembers between runs, such as the layout and recent files."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

from logreg_gui.i18n import LANGUAGES, set_language


def settings() -> QSettings:
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation))
    return QSettings(str(folder / "logreg-gui" / "settings.ini"), QSettings.Format.IniFormat)


def settle_language(given: str | None = None) -> None:
    """Use the language that is `given`, or else the one last chosen in a window. Without either, nothing changes."""
    if (code := given or str(settings().value("language"))) in LANGUAGES:
        set_language(code)


def saved_number(key: str, usual: float, low: float, high: float) -> float:
    """`usual` takes the place of a number that was never saved, or is out of range."""
    saved = settings().value(key, usual, float)
    return saved if isinstance(saved, float) and low <= saved <= high else usual
