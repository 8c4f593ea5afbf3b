"""Which corners of the forbidden space see each other, by ray casts through a BVHTree of its walls."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bridge.project import Point, Point3

from ..survey.trees import Floats, bvh_of, corners_of
from .footprints import cross

Bounds = tuple[float, float, float, float]
Links = dict[int, float]
"""Corners in sight, each with its distance."""

_OVERLAP_M, _GRAZE = 0.01, 1e-3


class SightGraph:
    def __init__(
        self, walls: list[Point3], origin: Point, corners: Floats, mouths: Floats, bounds: Bounds, band_m: float
    ) -> None:
        """`walls` come from `upright`, measured from `origin`. The mouth of a gate is a corner with no sides.

        A crane may have room to turn up to `band_m` inside the line of the corners.
        """
        low, high = np.reshape(bounds, (2, 2))
        self._origin, self._cast = origin, bvh_of(walls).ray_cast
        corners = np.concatenate([corners, np.stack([mouths, mouths * 0, mouths * 0], axis=1)])
        corners = corners[((corners[:, 0] > low) & (corners[:, 0] < high)).all(axis=1)]
        places = corners[:, 0].round(3)
        self.points: list[Point] = [(x, y) for x, y in places.tolist()]
        self.xs, self.ys = places.T.copy()
        self._places = np.vstack([(corners[:, 0] - origin).T, np.ones(len(corners))])
        sides = corners[:, 1:].transpose(1, 0, 2)
        sides = sides / np.hypot(sides[..., :1], sides[..., 1:]).clip(1e-9)
        self._lines = np.dstack([-sides[..., 1], sides[..., 0], -cross(sides, corners[:, 0] - origin)])
        """As [(to previous, to next), corner, 3]. Times a place, it gives how far left of each side that is."""
        self._is_mouth, self._band_m = ~sides.any(axis=(0, 2)), band_m
        self.links: list[Links | None] = [None] * len(corners)
        self.seen_from = lru_cache(maxsize=512)(self._seen_from)

    def sees(self, one: Point, other: Point) -> bool:
        start = (one[0] - self._origin[0], one[1] - self._origin[1], 0)
        return self._cast(start, (other[0] - one[0], other[1] - one[1], 0), math.dist(one, other))[0] is None

    def link(self, corner: int) -> Links:
        """A shortest route only grazes a corner, so no ray is spent on a leg that would meet one head on."""
        back, on = self._lines @ self._places[:, corner]
        if self._is_mouth[corner]:
            worth = _is_outside(back, on)
        else:
            own_back, own_on = self._lines[:, corner] @ self._places
            grazes = np.minimum(back * on, own_back * own_on) > -_GRAZE
            worth = np.where(self._is_mouth, _is_outside(own_back, own_on), grazes)
        worth[corner] = False
        links = self.links[corner] = self._in_sight(self.points[corner], worth)
        return links

    def _seen_from(self, point: Point) -> Links:
        """The point may be a little nearer to a wall than the corners are, so a leg need only nearly graze one."""
        aside = self._lines @ (point[0] - self._origin[0], point[1] - self._origin[1], 1)
        return self._in_sight(point, (aside[0] * aside[1] > 0) | (np.abs(aside).min(axis=0) <= self._band_m))

    def _in_sight(self, point: Point, worth: NDArray[np.bool_]) -> Links:
        (x, y), points, cast, links = point, self.points, self._cast, {}
        start = (x - self._origin[0], y - self._origin[1], 0)
        for corner in worth.nonzero()[0].tolist():
            dx, dy = points[corner][0] - x, points[corner][1] - y
            if cast(start, (dx, dy, 0), length := math.hypot(dx, dy))[0] is None:
                links[corner] = length
        return links


def _is_outside(back: Floats, on: Floats) -> NDArray[np.bool_]:
    """Whether a leg from there, carried on past a corner, would stay out of what it is a corner of."""
    return (back < _GRAZE) | (on > -_GRAZE)


def upright(walls: Floats) -> list[Point3]:
    """The corners of one upright triangle for each wall, a little longer than it, so that no ray slips by a joint."""
    spans = walls[:, 1] - walls[:, 0]
    overlap = spans * (_OVERLAP_M / np.hypot(*spans.T).clip(1e-9))[:, None]
    triangles = np.zeros((len(walls), 3, 3))
    triangles[:, :2, :2] = (walls[:, 0] - overlap)[:, None]
    triangles[:, 2, :2] = walls[:, 1] + overlap
    triangles[:, :2, 2] = (-1, 1)
    return corners_of(triangles)
