"""A cached property that takes no lock."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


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


def is_known(instance: object, name: str) -> bool:
    """Whether a lazy attribute can be read without computing it."""
    return name in instance.__dict__
