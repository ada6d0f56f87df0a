"""The options of a fit as flags, made from their one declaration."""

import argparse
from collections.abc import Mapping
from typing import Any

from logreg_gui.cli.parser import flag_of
from logreg_gui.core.run.options import SPECS, Options, checked
from logreg_gui.text.options import option_help


def add_option_flags(parser: argparse.ArgumentParser, default_solver: str = "newton, or line-search with --l1") -> None:
    group = parser.add_argument_group("the fit")
    defaults = vars(Options()) | {"solver": default_solver}
    for name, spec in SPECS.items():
        text, default = option_help(name), defaults[name]
        if spec.choices and name != "init":
            text += f" One of {', '.join(spec.choices)}"
        if spec.kind is bool:
            text += f" (default: {'on' if default else 'off'})"
            group.add_argument(flag_of(name), action=argparse.BooleanOptionalAction, help=text)
        else:
            text += "" if default in (None, ()) else f" (default: {_as_text(default)})"
            kind = "START" if name == "init" else "NAME" if spec.choices else "N" if spec.kind is int else "X"
            group.add_argument(flag_of(name), metavar=kind, help=text)


def given_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options that were given as flags, checked, under their Python names."""
    values = {name: getattr(arguments, name, None) for name in SPECS}
    return {name: checked(name, value, flag_of(name)) for name, value in values.items() if value is not None}


def as_flags(options: Mapping[str, Any]) -> str:
    """What to type in order to get these options."""
    return " ".join(_as_flag(name, value) for name, value in options.items())


def _as_flag(name: str, value: Any) -> str:
    if value is None:
        return f"(leave out {flag_of(name)})"
    if isinstance(value, bool):
        return flag_of(name if value else f"no_{name}")
    return f"{flag_of(name)} {_as_text(value)}"


def _as_text(value: Any) -> str:
    if isinstance(value, tuple | list):
        return ",".join(map(_as_text, value))
    return str(value).removesuffix(".0")
