"""The options of a fit as flags."""

import argparse
import shlex
from collections.abc import Mapping
from typing import Any

from logreg_gui.cli.parser import flag_of
from logreg_gui.core.run.options import SPECS, Options, Spec, checked
from logreg_gui.i18n import _
from logreg_gui.text.options import option_help

_FLAGS = SPECS | {"threshold": Spec()}
_PLACEHOLDERS = {str: "NAME", int: "N", float: "X", tuple: "A,B"}


def add_option_flags(parser: argparse.ArgumentParser, default_solver: str = "auto") -> None:
    group = parser.add_argument_group(_("the fit"))
    defaults = vars(Options()) | {"solver": default_solver, "threshold": 0.5}
    for name, spec in _FLAGS.items():
        sentences, default = [option_help(name)], defaults[name]
        if spec.choices and name != "init":
            sentences.append(_("One of {choices}.").format(choices=", ".join(spec.choices)))
        if name in ("l2", "l1"):
            sentences.append(_("With cv, cross-validation chooses it."))
        if spec.kind is bool:
            sentences.append(_("It is on by default.") if default else _("It is off by default."))
            group.add_argument(flag_of(name), action=argparse.BooleanOptionalAction, help=" ".join(sentences))
            continue
        if default not in (None, ()):
            sentences.append(_("The default is {value}.").format(value=_as_text(default)))
        placeholder = "START" if name == "init" else _PLACEHOLDERS[spec.kind]
        group.add_argument(flag_of(name), metavar=placeholder, help=" ".join(sentences))


def given_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options that were given as flags, checked, under their Python names."""
    values = {name: getattr(arguments, name, None) for name in _FLAGS}
    return {name: checked(name, value, flag_of(name)) for name, value in values.items() if value is not None}


def as_flags(options: Mapping[str, Any]) -> str:
    """What to type in order to get these options."""
    return " ".join(_as_flag(name, value) for name, value in options.items())


def _as_flag(name: str, value: Any) -> str:
    if value is None:
        return _("(leave out {flag})").format(flag=flag_of(name))
    if isinstance(value, bool):
        return flag_of(name if value else f"no_{name}")
    return f"{flag_of(name)} {shlex.quote(_as_text(value))}"


def _as_text(value: Any) -> str:
    if isinstance(value, tuple | list):
        return ",".join(map(_as_text, value))
    return value if isinstance(value, str) else str(value).removesuffix(".0")
