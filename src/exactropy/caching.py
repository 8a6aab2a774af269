"""A cached property that is safe to use together with the precision lock."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class cached_property(Generic[T]):
    """As in `functools`, but with no lock of its own, as there from Python 3.12 on.

    In 3.11 one thread can hold that lock and wait for Arb's, while another does the reverse.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        found: T = vars(instance).setdefault(self.compute.__name__, self.compute(instance))
        return found
