"""Keeps an exception in a method that Qt calls from crashing the program.

Python 3.11 makes no object for an exception that C code raises, such as an IndexError, until something catches it.
PySide reads that object when an overridden method fails, and the process dies. Catching it once is enough.
"""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)


def guarded(cls: Class) -> Class:
    """For a class that derives directly from one of Qt's. It covers the subclasses too."""
    _guard_overrides(cls)
    cls.__init_subclass__ = classmethod(_guard_overrides)  # type: ignore[assignment, method-assign]
    return cls


def overrides(cls: type) -> dict[str, Callable[..., Any]]:
    """The methods that a class itself defines in place of Qt's."""
    qt_base = next((base for base in cls.__mro__ if base.__module__.startswith("PySide6")), object)
    own = ((name, value) for name, value in vars(cls).items() if isfunction(value) and not name.startswith("_"))
    return {name: method for name, method in own if hasattr(qt_base, name)}


def _guard_overrides(cls: type) -> None:
    for name, method in overrides(cls).items():
        setattr(cls, name, _catching(method))


def _catching(method: Callable[..., Any]) -> Callable[..., Any]:
    owes_an_answer = method.__annotations__.get("return") is not None

    @wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except Exception as error:
            if owes_an_answer:
                raise
            sys.excepthook(type(error), error, error.__traceback__)
            return None

    return call
