"""A* over a sight graph. A first or last leg gets its ray only when the search reaches it."""

import math
from collections.abc import Callable
from heapq import heapify, heappop, heappush
from itertools import repeat

import numpy as np

from bridge.project import Point

from .sight import SightGraph

_START = -1


def corners_between(
    sight: SightGraph, start: Point, goal: Point, greed: float, is_hopeless: Callable[[int], bool]
) -> list[Point] | None:
    """Return the corners of a route, or None. `is_hopeless` is given the number settled, and may end the search."""
    estimates = greed * np.hypot(sight.xs - goal[0], sight.ys - goal[1])
    from_start, from_goal = sight.view_from(start), sight.view_from(goal)
    firsts = sight.first_corners(start)
    legs = list(map(math.hypot, (sight.xs[firsts] - start[0]).tolist(), (sight.ys[firsts] - start[1]).tolist()))
    frontier = list(zip((estimates[firsts] + legs).tolist(), legs, firsts.tolist(), repeat(_START)))
    heapify(frontier)
    to_go, best = estimates.tolist(), [math.inf] * len(estimates)
    came_from: dict[int, int] = {}
    while frontier:
        _, so_far, corner, previous = heappop(frontier)
        if so_far > best[corner] or (previous == _START and not from_start.sees(corner)):
            continue
        came_from[corner], best[corner] = previous, -math.inf
        if from_goal.sees(corner):  # its estimate is exact, and no other is lower
            trail = [corner]
            while came_from[trail[-1]] != _START:
                trail.append(came_from[trail[-1]])
            return [sight.points[index] for index in reversed(trail)]
        if is_hopeless(len(came_from)):
            return None
        for other, leg in (sight.links[corner] or sight.link(corner)).items():
            if so_far + leg < best[other]:
                best[other] = distance = so_far + leg
                heappush(frontier, (distance + to_go[other], distance, other, corner))
    return None
