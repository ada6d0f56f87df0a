"""Says why a file could not be read or written. Windows calls several different causes "Permission denied"."""

import errno
import os
import sys
from pathlib import Path

from logreg_gui.i18n import N_, _

_SHARING_VIOLATION = 32
# Python gives the system's words in English, whatever the locale.
_CAUSES = {
    errno.ENOENT: N_("No such file or directory"),
    errno.EACCES: N_("Permission denied"),
    errno.EISDIR: N_("Is a directory"),
    errno.ENOTDIR: N_("Not a directory"),
    errno.ENOSPC: N_("No space left on device"),
    errno.EROFS: N_("Read-only file system"),
    errno.ENAMETOOLONG: N_("File name too long"),
}


def cause_of(error: OSError) -> str:
    """With no full stop, as the system words it."""
    if is_about_folder(error):
        return _(_CAUSES[errno.EISDIR])
    if isinstance(error, PermissionError) and error.filename and _is_held_open(os.fsdecode(error.filename)):
        return _("The file is open in another program")
    return _(error.strerror or str(error))


def is_about_folder(error: OSError) -> bool:
    """Whether a folder was opened as if it were a file."""
    if sys.platform == "win32" and isinstance(error, PermissionError) and error.filename:
        return Path(os.fsdecode(error.filename)).is_dir()
    return isinstance(error, IsADirectoryError)


def _is_held_open(path: str) -> bool:
    """Python's `open` drops Windows' own code for the error, so Windows is asked for sole use of the file."""
    if sys.platform == "win32":
        import _winapi

        try:
            _winapi.CloseHandle(_winapi.CreateFile(path, _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0))
        except OSError as error:
            return error.winerror == _SHARING_VIOLATION
    return False
