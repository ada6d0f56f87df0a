"""What the program remembers between runs, such as the layout and recent files."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def settings() -> QSettings:
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation))
    return QSettings(str(folder / "logreg-gui" / "settings.ini"), QSettings.Format.IniFormat)
