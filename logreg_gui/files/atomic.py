"""Writes a file so that a full disk or a kill leaves the old one whole."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield an empty file beside `path`, with the same suffix, that takes its place if the block succeeds."""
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
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
