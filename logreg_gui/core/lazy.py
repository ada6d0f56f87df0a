"""Caches that last as long as their subject, and take no lock."""

from collections.abc import Callable, Hashable
from functools import wraps
from importlib import import_module
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

T = TypeVar("T")
Owner = TypeVar("Owner")
Returned = TypeVar("Returned")
Details = ParamSpec("Details")


class lazy(Generic[T]):
    """Python 3.11's `cached_property` locks the whole class, so a busy worker would freeze the window."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value: T = instance.__dict__.setdefault(self.compute.__name__, self.compute(instance))
        return value


def late_names(package: str, modules: dict[str, str]) -> Callable[[str], Any]:
    """A package's `__getattr__`, which imports each name from its module only when it is first used."""

    def find(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{modules[name]}"), name)

    return find


def is_known(instance: object, name: str) -> bool:
    """Whether a lazy attribute can be read without computing it."""
    return name in instance.__dict__


def remembered(
    compute: Callable[Concatenate[Owner, Details], Returned],
) -> Callable[Concatenate[Owner, Details], Returned]:
    """Keep each answer while the first argument lives. An answer must not refer to it, or it would live for ever."""
    answers: WeakKeyDictionary[Owner, dict[Hashable, Returned]] = WeakKeyDictionary()

    @wraps(compute)
    def recall(owner: Owner, /, *details: Details.args, **named: Details.kwargs) -> Returned:
        known, key = answers.setdefault(owner, {}), (details, tuple(sorted(named.items())))
        if key not in known:
            known[key] = compute(owner, *details, **named)
        return known[key]

    return recall
