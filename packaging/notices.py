"""Gathers the licences of everything that went into a built program."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

from ziafont import Font

KEPT = Path(__file__).parent / "licences"  # texts that the libraries' own packages leave out
_LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def write_licences(sources: Iterable[str], folder: Path) -> None:
    """`sources` are the files that were bundled. Each library that one belongs to gets a folder of its own."""
    bundled = {os.path.normpath(source) for source in sources}
    shutil.copytree(KEPT, folder, copy_function=shutil.copyfile)
    _copy(_python_licence(), folder / "Python" / "LICENSE.txt")
    index = [f"Python {sys.version.split()[0]}: PSF-2.0"]
    libraries = [library for library in distributions() if not bundled.isdisjoint(_files(library))]
    for library in sorted({each.name: each for each in [*libraries, distribution("pyinstaller")]}.items()):
        index.append(_write_library(*library, folder))
    for package in _debian_packages(bundled):
        _copy(Path("/usr/share/doc", package, "copyright"), folder / "system" / f"{package}.txt")
    _write_fonts(folder / "fonts")
    (folder / "LIBRARIES.txt").write_text("\n".join(index) + "\n", encoding="utf-8")


def _files(library: Distribution) -> Iterator[str]:
    return (os.path.normpath(str(file.locate())) for file in library.files or [])


def _write_library(name: str, library: Distribution, folder: Path) -> str:
    """Returns the library's line in the index."""
    for file in library.files or []:
        if _LICENCE_NAME.match(file.name) and file.suffix not in (".py", ".pyc"):
            _copy(Path(file.locate()), folder.joinpath(name, *file.parts[1:]))
    about = library.metadata
    stated = about.get("License-Expression") or about.get("License") or "see its folder"
    return f"{name} {library.version}: {stated.strip().splitlines()[0]}"


def _write_fonts(folder: Path) -> None:
    """The fonts of formulas carry their notices inside them. STIX is under the same licence as Inter."""
    _copy(KEPT.parents[1] / "logreg_gui" / "resources" / "fonts" / "OFL.txt", folder / "Inter.txt")
    for library in ("ziafont", "ziamath"):
        for path in (Path(file) for file in _files(distribution(library)) if file.endswith(".ttf")):
            names = Font(path).info.names
            (folder / f"{path.stem}.txt").write_text(f"{names.copyright}\n\n{names.license}\n", encoding="utf-8")


def _python_licence() -> Path:
    places = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    return next(path for place in places for path in sorted(place.glob("LICENSE*.txt")))


def _debian_packages(files: set[str]) -> set[str]:
    """A Linux build takes some libraries from the system. Debian lists each under /lib or under /usr/lib."""
    if not shutil.which("dpkg-query"):
        return set()
    patterns = [f"*{file.removeprefix('/usr')}" for file in files if file.startswith(("/lib", "/usr/lib"))]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    return {line.split(":")[0] for line in owners.splitlines() if not line.startswith("diversion")}


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
