"""A* over a sight graph, with a heap for small graphs and with arrays for large ones. Both give the same route.

Corners are settled in order of estimated length, then of distance so far, then of number. A first or last leg gets its
ray only when the search reaches it.
"""

import math
from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush
from itertools import repeat

import numpy as np

from bridge.project import Point

from ..survey.trees import Floats
from .sight import SightGraph, View

_START = -1
_MANY_CORNERS = 2000
"""From this many corners on, each has so many links that arrays are quicker than a heap."""

_Entry = tuple[float, float, int, int]
"""The estimated length of a route, its distance as far as a corner, that corner, and the corner before it."""


def corners_between(
    sight: SightGraph, start: Point, goal: Point, greed: float, is_hopeless: Callable[[int], bool]
) -> list[Point] | None:
    """Return the corners of a route, or None. `is_hopeless` is given the number settled, and may end the search."""
    to_go = greed * np.hypot(sight.xs - goal[0], sight.ys - goal[1])
    from_start, from_goal = sight.view_from(start), sight.view_from(goal)
    firsts = from_start.candidates()
    legs = list(map(math.hypot, (sight.xs[firsts] - start[0]).tolist(), (sight.ys[firsts] - start[1]).tolist()))
    first_legs = list(zip((to_go[firsts] + legs).tolist(), legs, firsts.tolist(), repeat(_START)))
    heapify(first_legs)
    settle = _settle_with_heap if len(to_go) < _MANY_CORNERS else _settle_with_arrays
    came_from: dict[int, int] = {}
    for corner, previous in settle(sight, from_start, first_legs, to_go):
        came_from[corner] = previous
        if from_goal.sees(corner):  # its estimate is exact, and no other is lower
            trail = [corner]
            while came_from[trail[-1]] != _START:
                trail.append(came_from[trail[-1]])
            return [sight.points[index] for index in reversed(trail)]
        if is_hopeless(len(came_from)):
            break
    return None


def _settle_with_heap(
    sight: SightGraph, from_start: View, frontier: list[_Entry], estimates: Floats
) -> Iterator[tuple[int, int]]:
    """Yield each corner as it is settled, with the one before it."""
    to_go, best = estimates.tolist(), [math.inf] * len(estimates)
    while frontier:
        _, so_far, corner, previous = heappop(frontier)
        if so_far > best[corner] or (previous == _START and not from_start.sees(corner)):
            continue
        yield corner, previous
        best[corner] = -math.inf
        for other, leg in (sight.links[corner] or sight.link(corner)).items():
            distance = so_far + leg
            if distance < best[other]:
                best[other] = distance
                heappush(frontier, (distance + to_go[other], distance, other, corner))


def _settle_with_arrays(
    sight: SightGraph, from_start: View, first_legs: list[_Entry], to_go: Floats
) -> Iterator[tuple[int, int]]:
    """Yield each corner as it is settled, with the one before it."""
    best, totals, before = np.full(len(to_go), math.inf), np.full(len(to_go), math.inf), np.zeros(len(to_go), np.intp)
    while True:
        corner = int(totals.argmin())
        total, totals[corner] = totals.item(corner), math.inf
        is_tied = total < math.inf and totals.item(totals.argmin()) == total
        totals[corner] = total
        if is_tied:
            tied = (totals == total).nonzero()[0]
            corner = tied.item(best[tied].argmin())
        so_far, previous = best.item(corner), before.item(corner)
        while first_legs and first_legs[0] < (total, so_far, corner, previous):
            entry = heappop(first_legs)
            if entry[1] <= best.item(entry[2]) and from_start.sees(entry[2]):
                total, so_far, corner, previous = entry
                break
        if total == math.inf:
            return
        yield corner, previous
        best[corner], totals[corner] = -math.inf, math.inf
        others, legs = sight.link_arrays(corner)
        distances = legs + so_far
        if len(nearer := (distances < best[others]).nonzero()[0]):
            others, distances = others[nearer], distances[nearer]
            best[others], totals[others], before[others] = distances, distances + to_go[others], corner
