"""Which corners of the forbidden space see each other, by ray casts through a BVHTree of its walls."""

import math
from functools import lru_cache

import numpy as np

from bridge.project import Point

from ..survey.heights import Floats, bvh

Bounds = tuple[float, float, float, float]
Links = list[tuple[int, float]]
"""Corners in sight, each with its distance."""

_OVERLAP_M = 0.01


class SightGraph:
    def __init__(self, walls: list[Floats], corners: Floats, mouths: Floats, bounds: Bounds) -> None:
        """No leg may cross a wall. The mouth of a gate is a corner with no sides."""
        low, high = np.reshape(bounds, (2, 2))
        self._origin = ((low + high) / 2).round().tolist()  # a BVHTree is single precision
        self._cast = bvh(_upright(np.concatenate([np.empty((0, 2, 2)), *walls]) - self._origin)).ray_cast
        corners = np.concatenate([corners, np.stack([mouths, mouths * 0, mouths * 0], axis=1)])
        corners = corners[((corners[:, 0] > low) & (corners[:, 0] < high)).all(axis=1)]
        self.points: list[Point] = [(x, y) for x, y in corners[:, 0].round(3).tolist()]
        self.xs, self.ys, self._back_x, self._back_y, self._on_x, self._on_y = corners.reshape(-1, 6).T.copy()
        self._is_mouth = (self._back_x == 0) & (self._back_y == 0)
        self.links: list[Links | None] = [None] * len(corners)
        self.seen_from = lru_cache(maxsize=512)(self._seen_from)

    def sees(self, one: Point, other: Point) -> bool:
        start = (one[0] - self._origin[0], one[1] - self._origin[1], 0)
        return self._cast(start, (other[0] - one[0], other[1] - one[1], 0), math.dist(one, other))[0] is None

    def link(self, corner: int) -> Links:
        """A shortest route only grazes a corner, so no ray is spent on a leg that would meet one head on."""
        dx, dy = self.xs - self.xs[corner], self.ys - self.ys[corner]
        back, on = self._back_x * dy - self._back_y * dx, self._on_x * dy - self._on_y * dx
        if self._is_mouth[corner]:
            worth = ~_head_on(back, on)
        else:
            own_back = self._back_x[corner] * dy - self._back_y[corner] * dx
            own_on = self._on_x[corner] * dy - self._on_y[corner] * dx
            worth = (back * on > -_GRAZE) & (own_back * own_on > -_GRAZE)
            worth |= self._is_mouth & ~_head_on(-own_back, -own_on)
        worth[corner] = False
        links = self.links[corner] = self._in_sight(self.points[corner], dx, dy, np.flatnonzero(worth))
        return links

    def _seen_from(self, point: Point) -> dict[int, float]:
        dx, dy = self.xs - point[0], self.ys - point[1]
        back, on = self._back_x * dy - self._back_y * dx, self._on_x * dy - self._on_y * dx
        return dict(self._in_sight(point, dx, dy, np.flatnonzero(~_head_on(back, on))))

    def _in_sight(self, point: Point, dx: Floats, dy: Floats, corners: Floats) -> Links:
        start, cast = (point[0] - self._origin[0], point[1] - self._origin[1], 0), self._cast
        dx, dy = dx[corners], dy[corners]
        rays = zip(corners.tolist(), dx.tolist(), dy.tolist(), np.hypot(dx, dy).tolist(), strict=True)
        return [(corner, length) for corner, x, y, length in rays if cast(start, (x, y, 0), length)[0] is None]


_GRAZE = 1e-3


def _head_on(back: Floats, on: Floats) -> Floats:
    """Whether a leg, carried on past a corner, would enter what it is a corner of. Takes its sides crossed with the leg."""
    return (back < -_GRAZE) & (on > _GRAZE)


def _upright(walls: Floats) -> Floats:
    """One upright triangle for each wall, a little longer than it, so that no ray slips through a joint."""
    spans = walls[:, 1] - walls[:, 0]
    overlap = spans * (_OVERLAP_M / np.hypot(*spans.T).clip(1e-9))[:, None]
    triangles = np.zeros((len(walls), 3, 3))
    triangles[:, :2, :2] = (walls[:, 0] - overlap)[:, None]
    triangles[:, 2, :2] = walls[:, 1] + overlap
    triangles[:, :2, 2] = (-1, 1)
    return triangles
