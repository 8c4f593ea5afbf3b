"""The navigation mesh: admissible and forbidden space for one size of crane on one layout."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
import shapely
from numpy.typing import NDArray

from bridge.project import Point

from ..survey.trees import Floats
from .corners import Corners
from .footprints import OUTSIDE_ARC, Footprint, Gauge, in_order
from .neighbours import Footprints, Neighbours
from .sight import Bounds, SightGraph

TOLERANCE_M = 0.005
"""Positions are rounded to the millimetre, so a pad laid out at exactly the clearance still has it."""
_CORNERS_KEPT = 30_000
"""In the graphs of earlier layouts, which other runs of a study meet again."""


class Mesh:
    """It never changes, and works out each of its parts only when first asked."""

    def __init__(self, footprints: Footprints, meshes: "Meshes") -> None:
        self.footprints, self.gauge, self.bounds, self._meshes = footprints, meshes.gauge, meshes.bounds, meshes
        self._graphs: dict[Bounds, SightGraph] = {}
        self._yards: dict[Bounds, shapely.STRtree] = {}
        self._turning: dict[Point, bool] = {}

    def plus(self, footprints: Sequence[Footprint]) -> "Mesh":
        return self._meshes.of(self.footprints.union(footprints)) if footprints else self

    def without(self, ids: frozenset[str]) -> "Mesh":
        return self._meshes.of(frozenset(footprint for footprint in self.footprints if footprint.id not in ids))

    def sight(self, window: Bounds) -> SightGraph:
        """Of the corners in one part of the site, which may be all of it."""
        if window not in self._graphs:
            self._graphs[window] = self._meshes.graph(self, window)
        return self._graphs[window]

    def walls_apart(self, window: Bounds, one: Point, other: Point) -> bool:
        """Whether what stands in the window closes one of the points in, with no gap as wide as the crane."""
        if window not in self._yards:
            inside = self.near(shapely.box(*window), 0)
            solid = shapely.union_all([footprint.grown(self.gauge.drive_m) for footprint in inside])
            yards = [shapely.Polygon(ring) for part in shapely.get_parts(solid) for ring in part.interiors]
            self._yards[window] = shapely.STRtree(yards)
        one_in, other_in = (set(self._yards[window].query(shapely.Point(end), "within")) for end in (one, other))
        return one_in != other_in

    def prepare(self) -> Iterator[None]:
        """Does ahead, in short steps, the work that would make its first search a long one."""
        corners, neighbours = self._meshes.corners, self._meshes.neighbours
        for footprint in (mattering := neighbours.mattering(self.footprints)):
            corners.turns(footprint, neighbours.of(footprint, mattering))
            corners.walls(footprint)
            yield

    def near(self, shape: shapely.Geometry, distance_m: float) -> list[Footprint]:
        footprints, tree = self._tree
        return in_order(footprints[index] for index in tree.query(shape, "dwithin", max(distance_m - TOLERANCE_M, 0)))

    def joined_to(self, some: Iterable[Footprint]) -> list[Footprint]:
        """These, those that leave no room to turn beside them, and so on."""
        (footprints, tree), found, new = self._tree, set[Footprint](), set(some)
        while new:
            found |= new
            beside = tree.query([footprint.polygon for footprint in new], "dwithin", self._meshes.corners.reach_m)[1]
            new = {footprints[index] for index in beside} - found
        return in_order(found)

    def forbidden(self, radius_m: float) -> shapely.Geometry:
        """To the crane's centre: with the gauge's `drive_m` for driving, and its `corner_m` for turning."""
        return shapely.union_all([footprint.grown(radius_m) for footprint in in_order(self.footprints)])

    def room_to_turn(self, points: Floats) -> NDArray[np.bool_]:
        x0, y0, x1, y1 = self.bounds
        room = ((points >= (x0, y0)) & (points <= (x1, y1))).all(axis=1)
        room[self._tree[1].query(shapely.points(points), "dwithin", self.gauge.turn_m - TOLERANCE_M)[0]] = False
        return room

    def can_turn(self, point: Point) -> bool:
        if point not in self._turning:
            (x, y), (x0, y0, x1, y1) = point, self.bounds
            crowding = self._tree[1].query(shapely.points(point), "dwithin", self.gauge.turn_m - TOLERANCE_M)
            self._turning[point] = x0 <= x <= x1 and y0 <= y <= y1 and not len(crowding)
        return self._turning[point]

    @cached_property
    def _tree(self) -> tuple[list[Footprint], shapely.STRtree]:
        footprints = list(self.footprints)
        return footprints, shapely.STRtree([footprint.polygon for footprint in footprints])


class Meshes:
    """The meshes of one size of crane. The recent ones are kept, with all that they have worked out."""

    def __init__(self, gauge: Gauge, bounds: Bounds) -> None:
        self.gauge, self.bounds = gauge, bounds
        self._origin = (round((bounds[0] + bounds[2]) / 2), round((bounds[1] + bounds[3]) / 2))
        """Walls are measured from here, since a BVHTree is single precision."""
        self.corners = Corners(gauge, self._origin)
        self.neighbours = Neighbours(self.corners.reach_m)
        self.of = lru_cache(maxsize=12)(lambda footprints: Mesh(footprints, self))
        self._graphs: dict[tuple[Footprints, Bounds], SightGraph] = {}

    def graph(self, mesh: Mesh, window: Bounds) -> SightGraph:
        """Layouts that differ only in what is hidden, or outside the window, share one."""
        inside = mesh.footprints if window == self.bounds else mesh.near(shapely.box(*window), self.corners.reach_m)
        mattering = self.neighbours.mattering(frozenset(inside))
        if not (graph := self._graphs.pop((mattering, window), None)):
            footprints = in_order(mattering)
            turns = [self.corners.turns(each, self.neighbours.of(each, mattering)) for each in footprints]
            corners = np.concatenate([np.empty((0, 3, 2)), *(each.corners for each in turns)])
            mouths = np.unique(np.concatenate([np.empty((0, 2)), *(each.mouths for each in turns)]).round(3), axis=0)
            walls = list(chain.from_iterable(map(self.corners.walls, footprints)))
            band_m = self.gauge.corner_m * OUTSIDE_ARC - self.gauge.turn_m + 2 * TOLERANCE_M
            graph = SightGraph(walls, self._origin, corners, mouths[mesh.room_to_turn(mouths)], window, band_m)
        self._graphs[mattering, window] = graph
        while sum(len(each.points) + 100 for each in self._graphs.values()) > _CORNERS_KEPT and len(self._graphs) > 1:
            del self._graphs[next(iter(self._graphs))]
        return graph
