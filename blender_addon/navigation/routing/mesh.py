"""The navigation mesh: admissible and forbidden space for one size of crane on one layout."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray

from bridge.project import Point

from ..survey.heights import Floats
from .islands import Footprint, Gauge, Island, Islands, in_order
from .sight import SightGraph

TOLERANCE_M = 0.005
"""Positions are rounded to the millimetre, so a pad laid out at exactly the clearance still has it."""


class Mesh:
    """It never changes, and works out each of its parts only when first asked."""

    def __init__(self, footprints: frozenset[Footprint], meshes: "Meshes") -> None:
        self.footprints, self.gauge, self._meshes = footprints, meshes.gauge, meshes

    def plus(self, footprints: Sequence[Footprint]) -> "Mesh":
        return self._meshes.of(self.footprints.union(footprints))

    def without(self, ids: frozenset[str]) -> "Mesh":
        return self._meshes.of(frozenset(footprint for footprint in self.footprints if footprint.id not in ids))

    @cached_property
    def islands(self) -> list[Island]:
        return self._meshes.islands.of(self.footprints)

    @cached_property
    def sight(self) -> SightGraph:
        return SightGraph(self.islands, self._meshes.bounds)

    @cached_property
    def _tree(self) -> tuple[list[Footprint], shapely.STRtree]:
        footprints = list(self.footprints)
        return footprints, shapely.STRtree([footprint.polygon for footprint in footprints])

    def near(self, shape: shapely.Geometry, distance_m: float) -> list[Footprint]:
        footprints, tree = self._tree
        return in_order(footprints[index] for index in tree.query(shape, "dwithin", max(distance_m - TOLERANCE_M, 0)))

    def room_to_turn(self, points: Floats) -> NDArray[np.bool_]:
        x0, y0, x1, y1 = self._meshes.bounds
        room = ((points >= (x0, y0)) & (points <= (x1, y1))).all(axis=1)
        room[self._tree[1].query(shapely.points(points), "dwithin", self.gauge.turn_m - TOLERANCE_M)[0]] = False
        return room

    @cached_property
    def _turning(self) -> dict[Point, bool]:
        return {}

    def can_turn(self, point: Point) -> bool:
        if point not in self._turning:
            self._turning[point] = bool(self.room_to_turn(np.array([point]))[0])
        return self._turning[point]


class Meshes:
    """The meshes of one size of crane. The recent ones are kept, with all that they have worked out."""

    def __init__(self, gauge: Gauge, bounds: tuple[float, float, float, float]) -> None:
        self.gauge, self.bounds = gauge, bounds
        self.islands = Islands(gauge)
        self.of = lru_cache(maxsize=24)(lambda footprints: Mesh(footprints, self))
