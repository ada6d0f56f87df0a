"""PyInstaller's recipe, which build.py runs: one folder, with the command and the window as two executables."""

import json
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PyInstaller.utils.hooks.qt import QtLibraryInfo

ROOT, WORK = Path(SPECPATH).parent, Path(workpath).parent
sys.path.insert(0, str(ROOT))

from logreg_gui.version import __version__

LANGUAGES = [path.stem for path in (ROOT / "logreg_gui" / "resources").glob("catalogues/*.mo")]
# Libraries import these if they are installed, and the program has no use for them.
UNUSED_MODULES = """
    IPython PyQt5 PyQt6 babel h5py matplotlib numba openpyxl pandas polars pyarrow pygments pytest readline setuptools
    sklearn statsmodels tkinter PIL.AvifImagePlugin PIL._avif PySide6.QtNetwork PySide6.QtQml PySide6.QtQuick
    pyqtgraph.examples pyqtgraph.opengl ssl
""".split()
# Only SciPy's readers of files are used. Its maths, with a second OpenBLAS, would take a quarter of the download.
UNUSED_MODULES += [
    f"scipy.{part}"
    for part in "fft integrate interpolate linalg ndimage optimize signal spatial special stats".split()
] + ["scipy.sparse.csgraph", "scipy.sparse.linalg"]
UNUSED_FILES = re.compile(r"opengl32sw|libscipy_openblas-|scipy\.libs/lib(gfortran|quadmath)")
# Every Linux desktop has these, and its drivers and font settings may need newer ones than the builder's.
SYSTEM_FILES = re.compile(r"lib(stdc\+\+|gcc_s|fontconfig|freetype)\.so")
# Each of these plug-ins would bring large libraries with it. Without the GTK theme, the desktop's portal opens files.
UNUSED_PLUGINS = re.compile(
    r"plugins/(egldeviceintegrations|generic|networkinformation|tls)/|q(eglfs|gtk3|linuxfb|minimalegl|pdf|vkkhr|vnc)"
    r"|virtualkeyboard"
)


def is_used(name):
    name = Path(name).as_posix()
    if name.endswith(".qm"):
        return Path(name).stem.removeprefix("qtbase_") in LANGUAGES
    return not (UNUSED_FILES.search(name) or SYSTEM_FILES.match(name))


def own_modules():
    """Commands, views and readers are imported by name, which PyInstaller cannot follow."""
    sources = (path.relative_to(ROOT).with_suffix("") for path in (ROOT / "logreg_gui").rglob("*.py"))
    return [".".join(source.parts).removesuffix(".__init__") for source in sources if source.name != "__main__"]


def without_unused_plugins(collect):
    """A plug-in has to be dropped before PyInstaller looks for the libraries that it needs."""

    def collect_used(self, kind):
        return [plugin for plugin in collect(self, kind) if not UNUSED_PLUGINS.search(Path(plugin[0]).as_posix())]

    return collect_used


QtLibraryInfo.collect_plugins = without_unused_plugins(QtLibraryInfo.collect_plugins)

with_data = ["logreg_gui", "chardet", "latex2mathml", "ziafont", "ziamath"]
found = Analysis(
    [str(ROOT / "packaging" / "start.py")],
    pathex=[str(ROOT)],
    datas=[file for package in with_data for file in collect_data_files(package, excludes=["**/*.po"])],
    hiddenimports=[
        *own_modules(),
        *(module for package in ("chardet", "pyreadstat", "ziafont", "ziamath") for module in collect_submodules(package)),
        *("bz2", "gzip", "lzma"),
    ],
    excludes=UNUSED_MODULES,
)
binaries = [entry for entry in found.binaries if is_used(entry[0])]
datas = [entry for entry in found.datas if is_used(entry[0])]
sources = [source for _name, source, kind in [*found.pure, *binaries] if kind != "SYMLINK" and source]
(WORK / "sources.json").write_text(json.dumps(sources), encoding="utf-8")

modules = PYZ(found.pure)
icon = {"win32": str(WORK / "icon.ico"), "darwin": str(WORK / "icon.icns")}.get(sys.platform)
command, window = (
    EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
    for name, console in [("logreg-gui", True), ("logreg-gui-window", False)]
)
folder = COLLECT(window, command, binaries, datas, name="logreg-gui", upx=False)

if sys.platform == "darwin":
    tables = ["csv", "tsv", "txt", "xlsx", "xls", "ods", "arff", "mat", "npy", "sav", "dta", "toml"]
    BUNDLE(
        folder,
        name="logreg-gui.app",
        icon=icon,
        version=__version__,
        bundle_identifier="logreg-gui",
        info_plist={
            "CFBundleExecutable": "logreg-gui-window",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {"CFBundleTypeExtensions": suffixes, "CFBundleTypeRole": role, "LSHandlerRank": rank}
                for suffixes, role, rank in [(["logreg"], "Editor", "Owner"), (tables, "Viewer", "Alternate")]
            ],
        },
    )
