"""A bounded cache for values of different sizes, which forgets what has gone unused the longest."""

from collections import OrderedDict
from typing import Generic

from ..caches import Caches, K, V


class Recent(Generic[K, V]):
    """The weights of its values add up to no more than its capacity, except that the newest value is always kept."""

    def __init__(self, caches: Caches, capacity: int) -> None:
        self._caches, self._capacity, self._weight = caches, caches.size(capacity), 0
        self._entries: OrderedDict[K, tuple[V, int]] = OrderedDict()

    def get(self, key: K) -> V | None:
        if (entry := self._entries.get(key)) is None:
            return None
        self._entries.move_to_end(key)
        return entry[0]

    def put(self, key: K, value: V, weight: int = 1) -> V:
        """Keep the value, and return it."""
        if replaced := self._entries.pop(key, None):
            self._weight -= replaced[1]
        self._entries[key] = value, weight
        self._weight += weight
        while self._weight > self._capacity and len(self._entries) > 1:
            self._weight -= self._entries.popitem(last=False)[1][1]
        return value

    def grow_to(self, capacity: int) -> None:
        """Raise the capacity, as far as the survey's limit allows."""
        self._capacity = max(self._capacity, self._caches.size(capacity))
