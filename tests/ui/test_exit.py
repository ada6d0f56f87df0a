import os
import subprocess
import sys
from pathlib import Path

_SCRIPT = """
from driving import Driver

driver = Driver()
driver.store.set_display(tab="data")
driver.settle()
driver.widget("points").copy()
driver.settle()
print(driver.messages)
driver.window.close()
"""


def test_a_script_ends_cleanly_with_copied_rows_on_the_clipboard():
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])}
    ended = subprocess.run([sys.executable, "-c", _SCRIPT], env=environment, capture_output=True, text=True)
    assert "Copied" in ended.stdout
    assert ended.returncode == 0
