"""Where a route may turn. A footprint's corners depend on its neighbours alone, which makes every update local."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray

from bridge.project import Point

from ..survey.trees import Floats
from .footprints import OUTSIDE_ARC, Footprint, Gauge, cross, in_order, rings, way_out
from .neighbours import Footprints
from .sight import upright

_KEPT, _FEW_PAIRS = 16_384, 5000
_NO_CORNERS = np.empty((0, 3, 2))


@dataclass(frozen=True)
class Turns:
    """What one footprint gives the search."""

    corners: Floats
    """As [corner, (point, to previous, to next), xy]."""
    mouths: Floats
    """The points at which a crane lines up for a gate. Something beyond the neighbours may still be too close."""


class Corners:
    def __init__(self, gauge: Gauge, origin: Point) -> None:
        self._gauge = gauge
        self.reach_m = 2 * gauge.corner_m * OUTSIDE_ARC
        """Footprints this close are neighbours: the crane cannot turn between them."""
        self.turns = lru_cache(_KEPT)(self._turns_among)
        self.walls = lru_cache(_KEPT)(lambda footprint: upright(footprint.edges(gauge.drive_m) - origin))
        self._necks = lru_cache(_KEPT * 4)(self._necks_between)

    def _turns_among(self, footprint: Footprint, neighbours: Footprints) -> Turns:
        others = in_order(neighbours)
        polygons = np.array([other.polygon for other in others], object)
        outline = rings(footprint.grown(self._gauge.corner_m))
        corners = np.concatenate([_NO_CORNERS, *(each for ring in outline for each in self._corners(ring, polygons))])
        necks = np.concatenate([self._necks(*in_order((footprint, other))) for other in (footprint, *others)])
        if others and len(necks):
            room_m = shapely.distance(polygons[:, None], shapely.points(necks[:, 0])).min(axis=0)
            necks = necks[room_m > 0.499 * np.hypot(*necks[:, 1].T)]
        if not len(necks):
            return Turns(corners, np.empty((0, 2)))
        along = necks[:, 1, ::-1] * (1, -1) / np.hypot(*necks[:, 1].T)[:, None]
        origins, directions = np.tile(necks[:, 0], (2, 1)), np.concatenate([along, -along])
        return Turns(corners, way_out((footprint, *others), self._gauge.corner_m, origins, directions))

    def _corners(self, ring: Floats, neighbours: NDArray) -> Iterator[Floats]:
        """Of each stretch of the closed ring on which the neighbours leave room to turn."""
        points = ring[:-1]
        crowded = _within(neighbours, points, self._gauge.turn_m)
        if not crowded.any():
            kept = self._thinned(shapely.linearrings(ring))
            yield _convex(np.concatenate([kept[-2:-1], kept]))
            return
        first = int(crowded.argmax())
        points, crowded = (np.concatenate([each[first:], each[: first + 1]]) for each in (points, crowded))
        stretches = np.flatnonzero(np.diff(crowded)).reshape(-1, 2) + np.array([1, 0])
        # Where the outline runs straight on into a neighbour's, as along a rack, its last point is no corner.
        ahead = points[stretches] - points[stretches + np.array([1, -1])]
        ahead = points[stretches] + ahead / np.hypot(ahead[..., :1], ahead[..., 1:]) * self._gauge.corner_m / 4
        runs_on = _within(neighbours, ahead.reshape(-1, 2), self.reach_m / 2 + 0.005).reshape(-1, 2)
        for start, end in (stretches + runs_on * (1, -1)).tolist():
            if start <= end:
                kept = points[start : end + 1]
                kept = self._thinned(shapely.linestrings(kept)) if len(kept) > 2 else kept
                yield _convex(np.concatenate([points[start - 1 : start], kept, points[end + 1 : end + 2]]))

    def _thinned(self, line: shapely.Geometry) -> Floats:
        """A leg needs less room than a turn, so a few corners do: legs cut into the margin, but clear the walls."""
        slack_m = self._gauge.corner_m - self._gauge.drive_m * OUTSIDE_ARC
        return shapely.get_coordinates(shapely.simplify(line, 0.9 * slack_m))

    def _necks_between(self, one: Footprint, other: Footprint) -> Floats:
        """The gaps that take the crane's width but not its swing circle, as [neck, (middle, across), xy]."""
        narrowest_m = 2 * self._gauge.drive_m * OUTSIDE_ARC
        if one.is_convex and other.is_convex and one.polygon.distance(other.polygon) < narrowest_m:
            return np.empty((0, 2, 2))
        gaps = np.concatenate([self._gaps(*pair) for pair in dict.fromkeys(((one, other), (other, one)))])
        necks = np.stack([gaps.mean(axis=1), gaps[:, 1] - gaps[:, 0]], axis=1)
        necks = necks[np.hypot(*necks[:, 1].T) >= narrowest_m]
        if not len(necks):
            return necks
        room_m = shapely.distance([[one.polygon], [other.polygon]], shapely.points(necks[:, 0])).min(axis=0)
        necks = necks[room_m > 0.499 * np.hypot(*necks[:, 1].T)]
        return necks[
            list({tuple(middle): index for index, middle in enumerate(necks[:, 0].round(2).tolist())}.values())
        ]

    def _gaps(self, one: Footprint, other: Footprint) -> Floats:
        """From each outer corner of the one to each side of the other that is within reach, as [gap, end, xy]."""
        jambs, sides = one.jambs_and_sides[0], other.jambs_and_sides[1]
        if len(jambs) * len(sides) > _FEW_PAIRS:
            jamb, side = shapely.STRtree(shapely.linestrings(sides)).query(
                shapely.points(jambs), "dwithin", self.reach_m
            )
        else:
            jamb, side = np.divmod(np.arange(len(jambs) * len(sides)), len(sides))
        points, starts, spans = jambs[jamb], sides[side, 0], sides[side, 1] - sides[side, 0]
        shares = ((points - starts) * spans).sum(axis=1) / (spans * spans).sum(axis=1).clip(1e-12)
        feet = starts + shares.clip(0, 1)[:, None] * spans
        return np.stack([points, feet], axis=1)[np.hypot(*(feet - points).T) <= self.reach_m]


def _within(polygons: NDArray, points: Floats, distance_m: float) -> NDArray[np.bool_]:
    return shapely.dwithin(polygons[:, None], shapely.points(points), distance_m).any(axis=0)


def _convex(line: Floats) -> Floats:
    """The corners among its inner points, the solid being on its left."""
    corners = np.stack([line[1:-1], line[:-2] - line[1:-1], line[2:] - line[1:-1]], axis=1)
    return corners[cross(corners[:, 2], corners[:, 1]) > 0]
