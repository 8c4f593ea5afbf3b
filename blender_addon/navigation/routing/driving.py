"""How a crane follows a route: straight, forwards or backwards, turning on the spot."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely

from bridge.equipment import Envelope
from bridge.events import Pose, Waypoint
from bridge.project import Crane, Point

from ..survey.ground import Ground
from .footprints import way_out
from .mesh import TOLERANCE_M, Mesh
from .search import Polyline, length_m, shortest_route

_GROUND_STEP_M = 4.0


def tracks(envelope: Envelope, pose: Pose, end: Point | None = None) -> shapely.Polygon:
    """Return the ground that a crane's tracks cover as it stands, or as it drives straight to `end`."""
    angle = math.radians(pose.heading_deg)
    ahead, left = np.array([math.cos(angle), math.sin(angle)]), np.array([-math.sin(angle), math.cos(angle)])
    corners = (
        np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * (envelope.length_m / 2, envelope.width_m / 2) @ (ahead, left)
    )
    return shapely.convex_hull(
        shapely.linestrings(np.concatenate([corners + pose.point, corners + (end or pose.point)]))
    )


def route_from(mesh: Mesh, envelope: Envelope, pose: Pose, goal: Point, any_will_do: bool = False) -> Polyline | None:
    """Like `shortest_route`, but a crane with no room to turn first drives straight to where it has."""
    if mesh.can_turn(pose.point):
        return shortest_route(mesh, pose.point, goal, any_will_do)
    onward = (shortest_route(mesh, point, goal, any_will_do) for point in ways_out(mesh, envelope, pose))
    return min(((pose.point, *route) for route in onward if route), key=length_m, default=None)


def ways_out(mesh: Mesh, envelope: Envelope, pose: Pose) -> Iterator[Point]:
    """Yield the nearest turning places ahead and behind that the crane reaches without coming closer to anything."""
    clearance_m = mesh.gauge.drive_m - envelope.width_m / 2
    ahead = np.array([math.cos(math.radians(pose.heading_deg)), math.sin(math.radians(pose.heading_deg))])
    standing = tracks(envelope, pose)
    crowding = mesh.joined_to(mesh.near(shapely.Point(pose.point), mesh.gauge.turn_m))
    rays = np.array([pose.point] * 2), np.array([ahead, -ahead])
    for x, y in way_out(crowding, mesh.gauge.corner_m, *rays).round(3).tolist() if crowding else ():
        swept = tracks(envelope, pose, (x, y))
        cores = [footprint.core for footprint in mesh.near(swept, clearance_m)]
        allowed = np.minimum(shapely.distance(standing, cores), clearance_m) - TOLERANCE_M
        if (shapely.distance(swept, cores) > np.maximum(allowed, 0)).all():
            yield x, y


def drive(crane: Crane, start: Waypoint, route: Polyline, ground: Ground) -> tuple[Waypoint, ...]:
    """Return the route's waypoints, from `start`. Each step is rounded up to a whole second, so none is too fast."""
    waypoints = [start]

    def reach(pose: Pose, seconds: float) -> None:
        waypoints.append(Waypoint(waypoints[-1].time_s + math.ceil(seconds - 1e-6), pose))

    for (x0, y0), (x1, y1) in pairwise(route):
        pose, leg_m = waypoints[-1].pose, math.hypot(x1 - x0, y1 - y0)
        if leg_m == 0:
            continue
        turn = (math.degrees(math.atan2(y1 - y0, x1 - x0)) - pose.heading_deg + 90) % 180 - 90
        if leg_m * abs(math.radians(turn)) > TOLERANCE_M:
            pose = replace(pose, heading_deg=round(pose.heading_deg + turn, 4))
            reach(pose, abs(turn) / crane.turn_deg_min * 60)
        for x, y, z in _over_ground((x0, y0), (x1, y1), ground):
            reach(Pose(x, y, pose.heading_deg, z), math.dist(waypoints[-1].pose.point, (x, y)) / crane.speed_kmh * 3.6)
    return tuple(waypoints)


def _over_ground(start: Point, end: Point, ground: Ground) -> list[list[float]]:
    """Return the points of a leg at which the grade changes, and its end."""
    if ground.is_level:
        return [[*end, 0.0]]
    points = np.linspace(start, end, math.ceil(math.dist(start, end) / _GROUND_STEP_M) + 1).round(3)
    levels = ground.levels(points)
    bends = np.append(np.abs(np.diff(levels, 2)) > 0.003, True)
    return np.column_stack([points, levels])[1:][bends].tolist()


def comes_within(envelope: Envelope, track: Sequence[Waypoint], shape: shapely.Geometry, distance_m: float) -> bool:
    """Tell whether the crane comes that near the shape: by its tracks, or by its swing circle at a turn or the end."""
    distance_m -= TOLERANCE_M
    steps = [(before.pose, after.pose) for before, after in pairwise(track)]
    turns = [a.point for a, b in steps if a.heading_deg != b.heading_deg] + [track[-1].pose.point]
    if shapely.dwithin(shapely.multipoints(turns), shape, envelope.swing_radius_m + distance_m):
        return True
    legs = [tracks(envelope, a, b.point) for a, b in steps if a.point != b.point]
    return bool(shapely.dwithin(legs, shape, max(distance_m, 0)).any())
