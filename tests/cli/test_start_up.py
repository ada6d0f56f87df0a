"""A start loads only what it needs."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import logreg_gui.cli", ["numpy"]),
        ("from logreg_gui.cli import main; main(['fit', 'penguins'])", ["numpy.ma", "scipy", "msgspec", "PySide6"]),
        (
            "import logreg_gui.cli.window, logreg_gui.ui.launch, logreg_gui.ui.window",
            ["logreg_gui.files.tables.reader"],
        ),
    ],
)
def test_slow_modules_stay_unloaded(code, unwanted):
    script = f"{code}\nimport sys\nprint([name for name in {unwanted} if name in sys.modules])"
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.splitlines()[-1] == "[]"
