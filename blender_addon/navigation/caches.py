"""Bounded memory for what navigation has worked out. A cache changes how soon an answer comes, never what it is."""

from collections.abc import Callable, Hashable
from typing import TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Memo(dict[K, V]):
    """A dictionary that computes a missing value, and forgets its oldest entry when it is full."""

    __slots__ = ("_compute", "_size")

    def __init__(self, compute: Callable[[K], V], size: int) -> None:
        self._compute, self._size = compute, size

    def __missing__(self, key: K) -> V:
        value = self._compute(key)
        if len(self) >= self._size:
            del self[next(iter(self))]
        self[key] = value
        return value


class Caches:
    """Makes every cache of one survey. With a `limit`, none holds more entries than that, which is for tests."""

    def __init__(self, limit: int | None = None) -> None:
        self._limit = limit

    def memo(self, compute: Callable[[K], V], size: int) -> Memo[K, V]:
        return Memo(compute, self.size(size))

    def size(self, wanted: int) -> int:
        """Return how large a cache may be that would like to be this large."""
        return max(min(wanted, self._limit or wanted), 1)
