"""Forbidden space for one size of crane: footprints grown by its size, and merged where they meet."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import shapely

from ..survey.heights import Floats

_ARC_STEPS = 6
_OUTSIDE_ARC = 1 / math.cos(0.75 * math.pi / 2 / _ARC_STEPS)
"""GEOS draws an arc as chords of up to 1.5 steps. On a radius this much larger they all clear the true arc."""


@dataclass(frozen=True)
class Gauge:
    """How far a crane's centre stays from everything, clearance included: along a leg, and where it turns."""

    drive_m: float
    turn_m: float

    @property
    def corner_m(self) -> float:
        """How far out the corners stand. They need some room over the walls, even for a crane wider than long."""
        return max(self.turn_m, self.drive_m * 1.05)


class Footprint:
    """One polygon that is in a crane's way. `core` is the part that is solid even to a crane already too close."""

    def __init__(self, id: str, polygon: shapely.Polygon, core: shapely.Polygon | None = None) -> None:
        self.id, self.polygon, self.core = id, polygon, polygon if core is None else core
        self.order = (id, polygon.bounds)
        self._grown: dict[float, shapely.Geometry] = {}

    def grown(self, radius_m: float) -> shapely.Geometry:
        if radius_m not in self._grown:
            self._grown[radius_m] = self.polygon.buffer(radius_m * _OUTSIDE_ARC, _ARC_STEPS)
        return self._grown[radius_m]


def in_order(footprints: Iterable[Footprint]) -> list[Footprint]:
    """A set's own order follows memory addresses, and one run must give one answer."""
    return sorted(footprints, key=lambda footprint: footprint.order)


def ring_edges(shape: shapely.Geometry) -> tuple[Floats, Floats, Floats]:
    """Each vertex of each ring, with the vertex before it and the one after. The solid is on the left."""
    points, ring = shapely.get_coordinates(
        shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape))), return_index=True
    )
    starts = np.flatnonzero(np.diff(ring, prepend=-1))
    ends = np.append(starts[1:], len(points)) - 1  # each repeats its ring's start
    previous = np.arange(len(points)) - 1
    previous[starts] = ends - 1
    here = np.delete(np.arange(len(points)), ends)
    return points[previous[here]], points[here], points[here + 1]


def cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


class Island:
    """Footprints so close together that the crane cannot turn between them."""

    def __init__(self, members: frozenset[Footprint], gauge: Gauge) -> None:
        self.members, self._gauge = members, gauge
        self._footprints = in_order(members)
        self.order = self._footprints[0].order
        self.no_turning = shapely.union_all([footprint.grown(gauge.corner_m) for footprint in self._footprints])
        shapely.prepare(self.no_turning)

    @cached_property
    def no_driving(self) -> shapely.Geometry:
        return shapely.union_all([footprint.grown(self._gauge.drive_m) for footprint in self._footprints])

    @cached_property
    def walls(self) -> Floats:
        """The edges that no leg may cross, as [edge, end, xy]."""
        return np.stack(ring_edges(self.no_driving)[1:], axis=1)

    @cached_property
    def yards(self) -> list[shapely.Polygon]:
        """Open ground that the island closes in completely."""
        return [shapely.Polygon(hole) for part in shapely.get_parts(self.no_driving) for hole in part.interiors]

    @cached_property
    def corners(self) -> Floats:
        """Where a route may turn, as [corner, (point, to previous, to next), xy].

        A leg needs less room than a turn, so a few corners are enough: the legs between them cut into the turning
        margin but still clear the walls. The mouth of a gate has no neighbours.
        """
        slack_m = self._gauge.corner_m - self._gauge.drive_m * _OUTSIDE_ARC
        before, points, after = ring_edges(shapely.simplify(self.no_turning, 0.9 * slack_m))
        corners = np.stack([points, before - points, after - points], axis=1)
        mouths = self._gate_mouths()
        gates = np.stack([mouths, mouths * 0, mouths * 0], axis=1)
        return np.concatenate([corners[cross(corners[:, 2], corners[:, 1]) > 0], gates])

    def ways_out(self, origins: Floats, directions: Floats) -> Floats:
        """Where a crane driving straight from each origin can first turn. Rays that never get out are left out."""
        x0, y0, x1, y1 = self.no_turning.bounds
        rays = shapely.linestrings(np.stack([origins, origins + directions * math.hypot(x1 - x0, y1 - y0)], axis=1))
        crossings = shapely.intersection(rays, self.no_turning.boundary)
        lines = shapely.shortest_line(shapely.points(origins), crossings)
        return shapely.get_coordinates(lines)[1::2]

    def _gate_mouths(self) -> Floats:
        """The turning points on the centre line of each gap that takes the crane's width but not its swing circle."""
        solid = shapely.union_all([footprint.polygon for footprint in self._footprints])
        before, points, after = ring_edges(solid)
        jambs = shapely.points(points[cross(after - points, before - points) > 0])
        edges = shapely.linestrings(np.stack([points, after], axis=1))
        tree = shapely.STRtree(edges)
        jamb, edge = tree.query(jambs, "dwithin", 2 * self._gauge.corner_m * _OUTSIDE_ARC)
        gaps = shapely.get_coordinates(shapely.shortest_line(jambs[jamb], edges[edge])).reshape(-1, 2, 2)
        middles, across = gaps.mean(axis=1), gaps[:, 1] - gaps[:, 0]
        widths = np.hypot(*across.T)
        shapely.prepare(self.no_driving)
        passable = np.flatnonzero(~shapely.intersects_xy(self.no_driving, *middles.T))
        room = shapely.distance(shapely.points(middles[passable]), solid)
        necks = passable[room > 0.499 * widths[passable]]
        along = across[necks, ::-1] * (1, -1) / widths[necks, None]
        mouths = self.ways_out(np.tile(middles[necks], (2, 1)), np.concatenate([along, -along]))
        return mouths[np.unique(mouths.round(2), axis=0, return_index=True)[1]]


class Islands:
    """Groups footprints into islands. Those that a change does not touch are kept, which makes the update local."""

    def __init__(self, gauge: Gauge) -> None:
        self.gauge = gauge
        self._last: list[Island] = []
        self._island = lru_cache(maxsize=2048)(lambda members: Island(members, gauge))

    def of(self, footprints: frozenset[Footprint]) -> list[Island]:
        whole = [island for island in self._last if island.members <= footprints]
        loose = list(footprints.difference(*(island.members for island in whole)))
        groups = [frozenset([footprint]) for footprint in loose] + [island.members for island in whole]
        shapes = [footprint.grown(self.gauge.corner_m) for footprint in loose]
        tree = shapely.STRtree(shapes + [island.no_turning for island in whole])
        leader = list(range(len(groups)))

        def lead(index: int) -> int:
            while leader[index] != index:
                leader[index] = leader[leader[index]]
                index = leader[index]
            return index

        for one, other in tree.query(np.array(shapes, object), "intersects").T.tolist():
            leader[lead(one)] = lead(other)
        merged: dict[int, list[frozenset[Footprint]]] = {}
        for index, group in enumerate(groups):
            merged.setdefault(lead(index), []).append(group)
        islands = [
            whole[index - len(loose)] if index >= len(loose) and len(parts) == 1 else self._merge(parts)
            for index, parts in merged.items()
        ]
        self._last = sorted(islands, key=lambda island: island.order)
        return self._last

    def _merge(self, groups: list[frozenset[Footprint]]) -> Island:
        return self._island(frozenset().union(*groups))
