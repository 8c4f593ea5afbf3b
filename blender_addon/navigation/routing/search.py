"""The planner: A* over the mesh's corners. Everything else finds routes through `shortest_route` alone."""

import math
from heapq import heapify, heappop, heappush
from itertools import pairwise

import numpy as np

from bridge.project import Point

from .mesh import Mesh
from .sight import SightGraph

Polyline = tuple[Point, ...]

_LONGER_FOR_FEWER_TURNS = 0.004
"""The share of its length that a route may gain by making two turns into one."""


def length_m(route: Polyline) -> float:
    return sum(math.dist(*leg) for leg in pairwise(route))


def shortest_route(mesh: Mesh, start: Point, goal: Point) -> Polyline | None:
    """The crane's width clears everything along each leg, and its swing circle does at each point, ends included."""
    if not (mesh.can_turn(start) and mesh.can_turn(goal)):
        return None
    sight = mesh.sight
    if start == goal or sight.sees(start, goal):
        return start, goal
    if sight.yards_round(start) != sight.yards_round(goal):
        return None
    corners = _a_star(sight, start, goal)
    return None if corners is None else _fewer_turns(mesh, _cut_corners(sight, [start, *corners, goal]))


def _a_star(sight: SightGraph, start: Point, goal: Point) -> list[Point] | None:
    to_go = np.hypot(sight.xs - goal[0], sight.ys - goal[1]).tolist()
    last_legs, links = sight.seen_from(goal), sight.links
    best = [math.inf] * len(to_go)
    came_from: dict[int, int] = {}
    frontier = []
    for corner, distance in sight.seen_from(start).items():
        best[corner] = distance
        frontier.append((distance + to_go[corner], distance, corner))
    heapify(frontier)
    while frontier:
        _, so_far, corner = heappop(frontier)
        if so_far > best[corner]:
            continue
        if corner in last_legs:  # its estimate is exact, and no other is lower
            trail = [corner]
            while trail[-1] in came_from:
                trail.append(came_from[trail[-1]])
            return [sight.points[index] for index in reversed(trail)]
        for other, leg in links[corner] or sight.link(corner):
            distance = so_far + leg
            if distance < best[other]:
                best[other], came_from[other] = distance, corner
                heappush(frontier, (distance + to_go[other], distance, other))
    return None


def _cut_corners(sight: SightGraph, points: list[Point]) -> list[Point]:
    """Drops the corners that the crane's width lets it drive past."""
    route, here = points[:1], 0
    while here < len(points) - 1:
        ahead = range(min(here + 6, len(points) - 1), here + 1, -1)
        here = next((index for index in ahead if sight.sees(points[here], points[index])), here + 1)
        route.append(points[here])
    return route


def _fewer_turns(mesh: Mesh, route: list[Point]) -> Polyline:
    """Makes two turns the same way into one, where their outer legs meet, while that adds little."""
    spare_m, index = _LONGER_FOR_FEWER_TURNS * length_m(tuple(route)), 0
    while index + 3 < len(route):
        a, b, c, d = route[index : index + 4]
        apex = _apex(a, b, c, d)
        extra_m = math.dist(b, apex) + math.dist(apex, c) - math.dist(b, c) if apex else math.inf
        if (
            apex
            and extra_m <= spare_m
            and mesh.sight.sees(a, apex)
            and mesh.sight.sees(apex, d)
            and mesh.can_turn(apex)
        ):
            route[index + 1 : index + 3] = [apex]
            spare_m -= extra_m
        else:
            index += 1
    return tuple(route)


def _apex(a: Point, b: Point, c: Point, d: Point) -> Point | None:
    """Where the leg from a to b, carried on, meets the leg from d to c."""
    (ux, uy), (vx, vy), (wx, wy) = ((q[0] - p[0], q[1] - p[1]) for p, q in ((a, b), (d, c), (b, c)))
    turn = ux * vy - uy * vx
    if abs(turn) < 1e-9:
        return None
    on, back = (wx * vy - wy * vx) / turn, (wx * uy - wy * ux) / turn
    return (round(b[0] + on * ux, 3), round(b[1] + on * uy, 3)) if on >= 0 and back >= 0 else None
