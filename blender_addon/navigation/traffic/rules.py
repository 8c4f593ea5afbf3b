"""The rules of the road. An answer holds every trip that it takes, so two cranes can never wait for each other."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

import numpy as np
import shapely

from bridge.events import Pose
from bridge.project import Crane, Point
from bridge.questions import Passage, Whereabouts

from ..layout import Layout
from ..lifting.paths import ROUND, swing_circle
from ..routing.driving import comes_within, drive, route_from, tracks
from ..routing.footprints import Footprint
from ..routing.search import length_m, window_round
from .timetable import Timetable, Track

_YIELD_DEPTH = 2
"""A crane that gives way may ask another to give way to it, and no further."""
_REFUGES_COMPARED, _REFUGES_TRIED = 12, 400
_WORTH_REROUTING_M = 2.0


class Traffic:
    """Plans for one question. To other cranes, one that stands is its swing circle, or its work area."""

    def __init__(self, layout: Layout, fleet: tuple[Whereabouts, ...]) -> None:
        self._layout, self._cranes = layout, layout.geometry.cranes
        self._clearance_m = layout.geometry.project.settings.clearance_m
        self._fleet = {crane.crane: crane for crane in fleet}
        self._timetable = Timetable(self._cranes, self._clearance_m, {crane.crane: crane.track for crane in fleet})

    def route(self, crane: str, goal: Point) -> Passage:
        direct = self._trip(self._timetable, crane, goal)
        if direct is None:
            return Passage(False)
        in_the_way = self._standing_on(self._timetable, crane, direct)
        plan = self._send(self._timetable, crane, goal, _YIELD_DEPTH)
        if plan is None:
            return Passage(False, wait_for=tuple(in_the_way))
        released_s = [self._fleet[other].lifting_until_s for other in in_the_way]
        if released_s and None not in released_s:
            wait_s = max(filter(None, released_s)) - direct[0].time_s + self._set_up_s(in_the_way)
            if direct[-1].time_s + wait_s < plan.end(crane).time_s:
                return Passage(False, wait_for=tuple(in_the_way))
        return Passage(True, plan.trips)

    def make_room(self, place: Callable[[Crane], list[Footprint]], keep: str) -> Passage:
        """`place` gives what a crane must get clear of."""
        plan, wait_for = self._timetable, []
        for name, crane in self._fleet.items():
            footprints = [] if name == keep else place(self._cranes[name])
            area = shapely.multipolygons([footprint.polygon for footprint in footprints]) if footprints else None
            if area and self._is_on(plan, name, area):
                wait_for.append(name)
                if crane.movable:
                    plan = self._step_aside(plan, name, area, self._clearance_m, _YIELD_DEPTH - 1) or plan
        return Passage(not wait_for, plan.trips, tuple(wait_for))

    def who_must_stop(self, anyway: tuple[str, ...]) -> list[str]:
        under_way = [name for name, track in self._timetable.tracks.items() if len(track) > 1]
        stopping = [name for name in under_way if name in anyway or self._is_outdated(name)]
        for stopped in stopping:  # the list grows: each one that stops may be in the way of more
            spot = shapely.Point(self._timetable.tracks[stopped][0].pose.point)
            reach_m = self._cranes[stopped].swing_radius_m + self._clearance_m
            stopping += [
                name
                for name in under_way
                if name not in stopping
                and comes_within(self._cranes[name], self._timetable.tracks[name], spot, reach_m)
            ]
        return stopping

    def _is_on(self, plan: Timetable, name: str, area: shapely.Geometry) -> bool:
        if work_area := self._layout.work_areas.get(name):
            return work_area.polygon.intersects(area)
        return comes_within(self._cranes[name], plan.tracks[name], area, self._clearance_m)

    def _is_outdated(self, name: str) -> bool:
        crane, track = self._cranes[name], self._timetable.tracks[name]
        mesh, points = self._layout.mesh(crane, track[-1].time_s), tuple(waypoint.pose.point for waypoint in track)
        beside = mesh.near(shapely.LineString(points), mesh.gauge.turn_m)
        if any(comes_within(crane, track, footprint.polygon, self._clearance_m) for footprint in beside):
            return True
        others = [self._stand(self._timetable, other) for other in self._fleet if other != name]
        route = route_from(mesh.plus(others), crane, track[0].pose, points[-1])
        return route is not None and length_m(route) < length_m(points) - _WORTH_REROUTING_M

    def _send(self, plan: Timetable, crane: str, goal: Point, depth: int) -> Timetable | None:
        """Goes round the cranes that stand in the way or has them give way, whichever is sooner."""
        direct = self._trip(plan, crane, goal)
        if direct is None:
            return None
        in_the_way = self._standing_on(plan, crane, direct)
        stands = [self._stand(plan, other) for other in self._fleet if other != crane]
        round_them = self._trip(plan, crane, goal, stands) if in_the_way else direct
        best = self._among_the_moving(plan, crane, round_them, stands) if round_them else None
        detour_s = round_them[-1].time_s - direct[-1].time_s if round_them else math.inf
        if in_the_way and depth and detour_s > self._set_up_s(in_the_way):
            cleared = self._clear_the_way(plan, crane, goal, depth)
            if cleared and (best is None or self._lost_s(cleared, crane) < self._lost_s(best, crane)):
                return cleared
        return best

    def _among_the_moving(self, plan: Timetable, crane: str, trip: Track, stands: list[Footprint]) -> Timetable:
        """Waits for the moving cranes to pass or keeps off their routes, whichever is sooner."""
        waiting = plan.plus(crane, trip)
        if waiting.end(crane) == trip[-1]:
            return waiting
        lanes = [
            Footprint(other, _line(track).buffer(self._cranes[other].swing_radius_m * ROUND, 4))
            for other, track in plan.tracks.items()
            if other != crane
            and len(track) > 1
            and comes_within(
                self._cranes[crane], trip, _line(track), self._cranes[other].swing_radius_m + self._clearance_m
            )
        ]
        detour = self._trip(plan, crane, trip[-1].pose.point, stands + lanes) if lanes else None
        options = [waiting, plan.plus(crane, detour)] if detour else [waiting]
        return min(options, key=lambda option: option.end(crane).time_s)

    def _clear_the_way(self, plan: Timetable, crane: str, goal: Point, depth: int) -> Timetable | None:
        fixed = [self._stand(plan, name) for name, other in self._fleet.items() if name != crane and not other.movable]
        lane = self._trip(plan, crane, goal, fixed)
        in_the_way = self._standing_on(plan, crane, lane) if lane else []
        if not lane or not in_the_way:
            return None
        reach_m = self._cranes[crane].swing_radius_m + self._clearance_m
        for other in in_the_way:
            if other in self._standing_on(plan, crane, lane):  # it may have had to give way to one of the others
                cleared = self._step_aside(plan, other, _line(lane), reach_m, depth - 1)
                if cleared is None:
                    return None
                plan = cleared
        return self._send(plan, crane, goal, depth - 1)

    def _step_aside(
        self, plan: Timetable, crane: str, place: shapely.Geometry, reach_m: float, depth: int
    ) -> Timetable | None:
        """Sends the crane to the nearest open ground where its swing circle keeps `reach_m` from `place`."""
        here, speed_ms = plan.end(crane), self._cranes[crane].speed_kmh / 3.6
        refuges = self._refuges(plan, crane, place, reach_m)
        for allowed in range(depth + 1):
            found: list[Timetable] = []
            for tried, spot in enumerate(refuges[: _REFUGES_TRIED // 10**allowed]):
                soonest_s = min((option.end(crane).time_s for option in found), default=math.inf)
                if here.time_s + math.dist(here.pose.point, spot) / speed_ms >= soonest_s:
                    break
                if found and tried >= _REFUGES_COMPARED:
                    break
                found += filter(None, [self._send(plan, crane, spot, allowed)])
            if found:
                return min(found, key=lambda option: option.end(crane).time_s)
        return None

    def _refuges(self, plan: Timetable, name: str, place: shapely.Geometry, reach_m: float) -> list[Point]:
        crane, here = self._cranes[name], plan.end(name)
        mesh = self._layout.mesh(crane, here.time_s)
        corners = mesh.sight(window_round(mesh, (here.pose.point,), 0)).points
        spots = np.array([*_lattice(here.pose.point, mesh.gauge.turn_m), *corners])
        spots = spots[~shapely.dwithin(shapely.points(spots), place, (crane.swing_radius_m + reach_m) * ROUND**2)]
        spots = spots[
            mesh.plus([self._stand(plan, other) for other in self._fleet if other != name]).room_to_turn(spots)
        ]
        spots = spots[np.hypot(*(spots - here.pose.point).T).argsort(kind="stable")]
        return [(x, y) for x, y in spots[:_REFUGES_TRIED].round(3).tolist()]

    def _trip(self, plan: Timetable, name: str, goal: Point, avoid: Iterable[Footprint] = ()) -> Track | None:
        """The shortest trip from the end of the crane's track that also misses whatever is due before it arrives."""
        crane, start = self._cranes[name], plan.end(name)
        mesh = self._layout.mesh(crane, start.time_s)
        while route := route_from(mesh.plus(list(avoid)), crane, start.pose, goal):
            trip = drive(crane, start, route, self._layout.geometry.ground)
            on_arrival = self._layout.mesh(crane, trip[-1].time_s)
            if on_arrival.footprints <= mesh.footprints:
                return trip
            mesh = on_arrival
        return None

    def _standing_on(self, plan: Timetable, crane: str, trip: Track) -> list[str]:
        line = _line(trip)
        return [
            other
            for other in self._fleet
            if other != crane
            and shapely.dwithin(line, circle := self._stand(plan, other).polygon, plan.apart_m(crane, other))
            and comes_within(self._cranes[crane], trip, circle, self._clearance_m)
        ]

    def _stand(self, plan: Timetable, crane: str) -> Footprint:
        return self._layout.work_areas.get(crane) or _stand(self._cranes[crane], plan.end(crane).pose)

    def _set_up_s(self, cranes: Iterable[str]) -> int:
        return sum(self._fleet[crane].set_up_s for crane in cranes)

    def _lost_s(self, plan: Timetable, crane: str) -> int:
        """When the crane arrives, plus what the others lose by giving way."""
        aside = [trip for trip in plan.trips if trip.crane != crane]
        driving_s = sum(trip.waypoints[-1].time_s - trip.waypoints[0].time_s for trip in aside)
        return plan.end(crane).time_s + driving_s + self._set_up_s({trip.crane for trip in aside})


@lru_cache(maxsize=512)
def _stand(crane: Crane, pose: Pose) -> Footprint:
    """Cached, because meshes are found again by the identity of their footprints."""
    return Footprint(crane.id, swing_circle(crane, pose.point), tracks(crane, pose))


def _line(track: Track) -> shapely.Geometry:
    return shapely.LineString([track[0].pose.point, *(waypoint.pose.point for waypoint in track)])


def _lattice(centre: Point, step_m: float) -> Iterator[Point]:
    """Rings of points, close together near the centre and wider apart further out."""
    radius_m = step_m
    while radius_m < 100 * step_m:
        for angle in np.linspace(0, math.tau, min(round(math.tau * radius_m / step_m), 48), endpoint=False):
            yield centre[0] + radius_m * math.cos(angle), centre[1] + radius_m * math.sin(angle)
        radius_m += max(step_m / 2, radius_m / 8)
