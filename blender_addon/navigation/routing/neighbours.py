"""Which footprints stand near which. It remembers every footprint that it has met, so each pair is measured once."""

import numpy as np
import shapely

from .footprints import Footprint

Footprints = frozenset[Footprint]

_MOST_KNOWN = 20_000
"""Standing cranes and dragged facilities leave footprints behind, so at this many it starts afresh."""


class Neighbours:
    def __init__(self, reach_m: float) -> None:
        self._reach_m = reach_m
        self._forget()

    def mattering(self, footprints: Footprints) -> Footprints:
        """Those that no other covers: a footing under a module, or a module on another, changes no route."""
        if len(self._near) > _MOST_KNOWN + 2 * len(footprints):
            self._forget()
        if new := list(footprints.difference(self._near)):
            self._meet(new)
        return frozenset(footprint for footprint in footprints if footprints.isdisjoint(self._covers[footprint]))

    def of(self, footprint: Footprint, among: Footprints) -> Footprints:
        """`among` must have come from `mattering`."""
        return among.intersection(self._near[footprint])

    def _forget(self) -> None:
        self._known = np.empty(0, object)
        self._polygons = np.empty(0, object)
        self._near: dict[Footprint, list[Footprint]] = {}
        self._covers: dict[Footprint, list[Footprint]] = {}

    def _meet(self, new: list[Footprint]) -> None:
        first = len(self._known)
        self._known = np.append(self._known, np.array(new, object))
        self._polygons = np.append(self._polygons, [footprint.polygon for footprint in new])
        for footprint in new:
            self._near[footprint], self._covers[footprint] = [], []
        one, other = shapely.STRtree(self._polygons).query(self._polygons[first:], "dwithin", self._reach_m)
        once = other < one + first
        found = zip(self._known[one[once] + first], self._known[other[once]], strict=True)
        pairs = [(a, b) if a.rank < b.rank else (b, a) for a, b in found]
        covered = shapely.covers([a.covering for a, _ in pairs], [b.polygon for _, b in pairs]) if pairs else ()
        for (larger, smaller), is_covered in zip(pairs, covered, strict=True):
            self._near[larger].append(smaller)
            self._near[smaller].append(larger)
            if is_covered:
                self._covers[smaller].append(larger)
