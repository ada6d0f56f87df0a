"""Loads MATLAB, SPSS and Stata files in a process of their own.

Their libraries parse in C, and a damaged file can crash them or make them ask for any amount of memory.
"""

import io
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from logreg_gui.core.interrupt import checkpoint
from logreg_gui.files.tables.limits import MAX_BYTES, Unreadable, check_bytes, damaged
from logreg_gui.i18n import _

_TOO_LARGE = 3  # as `loader.py` exits
_SECONDS, _SECONDS_PER_BYTE = 30, 2e-6  # after which a library is taken to be stuck


class Variables(NamedTuple):
    arrays: dict[str, NDArray[Any]]
    titles: dict[str, list[tuple[float, str]]]  # the names that some variables have for their values


def _loader_command() -> list[str]:
    if hasattr(sys, "frozen"):  # a built program has no Python beside it, and runs the loader when given this flag
        return [sys.executable, "--load-apart"]
    # -P keeps the script's folder off the path, where statistics.py would hide the standard library's.
    return [sys.executable, "-P", str(Path(__file__).with_name("loader.py"))]


def load_apart(data: bytes, program: str) -> Variables:
    command = [*_loader_command(), program, str(MAX_BYTES)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    deadline = monotonic() + _SECONDS + _SECONDS_PER_BYTE * len(data)
    pipe, flags = subprocess.PIPE, getattr(subprocess, "CREATE_NO_WINDOW", 0)
    with (
        subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment, creationflags=flags
        ) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        talk = pool.submit(process.communicate, data)
        try:
            while not wait([talk], 0.05).done and monotonic() < deadline:
                checkpoint()
        finally:
            process.kill()
    if process.returncode == _TOO_LARGE:
        check_bytes(MAX_BYTES + 1)
    if process.returncode:
        raise damaged(program)
    with np.load(io.BytesIO(talk.result()[0]), allow_pickle=False) as loaded:
        names, titles = json.loads(loaded["about"].item())
        if not names:
            raise Unreadable(_("it holds no array of real numbers or text."))
        return Variables({name: loaded[f"arr_{place}"] for place, name in enumerate(names)}, titles)
