"""The convergence debugger: what is wrong with a run, as codes and numbers, and the options that mend it."""

from importlib import import_module  # GOING, with all below
from typing import Any


def __getattr__(name: str) -> Any:
    if name not in ("Diagnosis", "diagnose", "LrBounds", "lr_bounds"):
        raise AttributeError(name)
    home = "text.diagnoses" if name in ("Diagnosis", "diagnose") else "core.diagnoses.bounds"
    return getattr(import_module(f"logreg_gui.{home}"), name)
