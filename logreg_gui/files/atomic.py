"""Writes a file so that a full disk or a kill leaves the old one whole."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path


class FileChanged(Exception):
    """Something else has written the file since it was read, so it must not be replaced."""


def stamp_of(path: str | os.PathLike[str]) -> tuple[int, int] | None:
    """What changes whenever the file is written. None if it is not there."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def free_name(path: Path) -> Path:
    """The path itself if nothing is there, or else "name (2)", "name (3)", … beside it."""
    numbered = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    return next(other for other in chain([path], numbered) if not other.exists())


@contextmanager
def replacing(path: str | os.PathLike[str], stamp: object = None) -> Iterator[Path]:
    """Yield an empty file beside `path`, with the same suffix, that takes its place if the block succeeds.

    If a file that is there by then no longer has the given `stamp`, it stays, and FileChanged is raised.
    """
    asked = Path(path)
    if asked.exists() and not asked.is_file() and not asked.is_dir():
        yield asked  # a pipe or a device such as /dev/stdout has no old content, and must not be replaced
        return
    target = Path(os.path.realpath(asked))
    temporary = target.parent / f".saving-{os.urandom(6).hex()}{asked.suffix}"
    try:
        if target.exists():
            target.open("ab").close()  # a rename would not notice that the file is read-only
        temporary.touch(exist_ok=False)
        if target.exists():
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
    except OSError as error:
        error.filename = str(asked)
        raise
    try:
        yield temporary
        with temporary.open("ab") as file:
            os.fsync(file.fileno())
        if stamp is not None and stamp_of(target) not in (stamp, None):
            raise FileChanged
        try:
            temporary.replace(target)
        except OSError as error:  # Windows replaces no file that is open, even for reading
            raise OSError(error.errno, error.strerror, str(asked)) from error
    finally:
        temporary.unlink(missing_ok=True)
