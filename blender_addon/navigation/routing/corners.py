"""Where a route may turn. A footprint's corners depend on its neighbours alone, which makes every update local."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from ..survey.heights import Floats
from .footprints import OUTSIDE_ARC, Footprint, Gauge, cross, in_order, ring_edges, way_out

Footprints = frozenset[Footprint]

_KEPT = 16_384


@dataclass(frozen=True)
class Turns:
    """What one footprint gives the search."""

    corners: Floats
    """As [corner, (point, to previous, to next), xy]."""
    mouths: Floats
    """The points at which a crane lines up for a gate. Something beyond the neighbours may still be too close."""


class Corners:
    """It follows one set of footprints after another, and works only on what differs."""

    def __init__(self, gauge: Gauge) -> None:
        self._gauge = gauge
        self.reach_m = 2 * gauge.corner_m * OUTSIDE_ARC
        """Footprints this close are neighbours: the crane cannot turn between them."""
        self._neighbours: dict[Footprint, set[Footprint]] = {}
        self._covers: dict[Footprint, set[Footprint]] = {}
        """For each, the neighbours that cover it."""
        self._turns = lru_cache(_KEPT)(self._turns_among)
        self._own = lru_cache(_KEPT)(self._own_corners)
        self._necks = lru_cache(_KEPT * 4)(self._necks_between)

    def follow(
        self, footprints: Footprints, pairs: Callable[[list[Footprint]], list[tuple[Footprint, Footprint]]]
    ) -> Footprints:
        """Returns those that matter: a footing under a module, or a module on another, does not."""
        for gone in self._neighbours.keys() - footprints:
            del self._covers[gone]
            for other in self._neighbours.pop(gone):
                self._neighbours[other].remove(gone)
                self._covers[other].discard(gone)
        if new := list(footprints.difference(self._neighbours)):
            for footprint in new:
                self._neighbours[footprint], self._covers[footprint] = set(), set()
            near = list(
                {(a, b) if a.rank < b.rank else (b, a) for a, b in pairs(new) if a is not b and b in footprints}
            )
            covered = shapely.covers([a.covering for a, _ in near], [b.polygon for _, b in near]) if near else ()
            for (larger, smaller), is_covered in zip(near, covered, strict=True):
                self._neighbours[larger].add(smaller)
                self._neighbours[smaller].add(larger)
                if is_covered:
                    self._covers[smaller].add(larger)
        return frozenset(footprint for footprint, covers in self._covers.items() if not covers)

    def turns(self, footprint: Footprint, mattering: Footprints) -> Turns:
        """Among the set that was followed last."""
        return self._turns(footprint, mattering.intersection(self._neighbours[footprint]))

    def _turns_among(self, footprint: Footprint, neighbours: Footprints) -> Turns:
        corners, others = self._own(footprint), in_order(neighbours)
        polygons = np.array([other.polygon for other in others], object)
        if others:
            crowded = shapely.dwithin(polygons[:, None], shapely.points(corners[:, 0]), self._gauge.turn_m)
            corners = corners[~crowded.any(axis=0)]
        necks = np.concatenate([self._necks(*in_order((footprint, other))) for other in (footprint, *others)])
        if others and len(necks):
            room_m = shapely.distance(polygons[:, None], shapely.points(necks[:, 0])).min(axis=0)
            necks = necks[room_m > 0.499 * np.hypot(*necks[:, 1].T)]
        if not len(necks):
            return Turns(corners, np.empty((0, 2)))
        along = necks[:, 1, ::-1] * (1, -1) / np.hypot(*necks[:, 1].T)[:, None]
        origins, directions = np.tile(necks[:, 0], (2, 1)), np.concatenate([along, -along])
        return Turns(corners, way_out((footprint, *others), self._gauge.corner_m, origins, directions))

    def _own_corners(self, footprint: Footprint) -> Floats:
        """A leg needs less room than a turn, so a few are enough: legs cut into the margin, but clear the walls."""
        slack_m = self._gauge.corner_m - self._gauge.drive_m * OUTSIDE_ARC
        before, points, after = ring_edges(shapely.simplify(footprint.grown(self._gauge.corner_m), 0.9 * slack_m))
        corners = np.stack([points, before - points, after - points], axis=1)
        return corners[cross(corners[:, 2], corners[:, 1]) > 0]

    def _necks_between(self, one: Footprint, other: Footprint) -> Floats:
        """The gaps that take the crane's width but not its swing circle, as [neck, (middle, across), xy]."""
        narrowest_m = 2 * self._gauge.drive_m * OUTSIDE_ARC
        if one.is_convex and other.is_convex and one.polygon.distance(other.polygon) < narrowest_m:
            return np.empty((0, 2, 2))
        lines = []
        for jambs, wall in dict.fromkeys(((one, other), (other, one))):
            jamb, edge = wall.sides.query(jambs.jambs, "dwithin", self.reach_m)
            lines.append(shapely.shortest_line(jambs.jambs[jamb], wall.sides.geometries[edge]))
        gaps = shapely.get_coordinates(np.concatenate(lines)).reshape(-1, 2, 2)
        necks = np.stack([gaps.mean(axis=1), gaps[:, 1] - gaps[:, 0]], axis=1)
        necks = necks[np.hypot(*necks[:, 1].T) >= narrowest_m]
        room_m = shapely.distance([[one.polygon], [other.polygon]], shapely.points(necks[:, 0])).min(axis=0)
        necks = necks[room_m > 0.499 * np.hypot(*necks[:, 1].T)]
        return necks[np.unique(necks[:, 0].round(2), axis=0, return_index=True)[1]]
