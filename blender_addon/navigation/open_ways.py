"""A way for a transporter, or for a second crane, that stays open for as long as can be.

The layout changes with every lift. So the way is sought on a few layouts that do not change, and is then only checked
against the day's. That keeps a haul on the plant's lasting roads, and lets most lifts share one search.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import shapely

from bridge.equipment import Envelope
from bridge.events import Pose, Stand, Waypoint
from bridge.kinematics import driven_ground, swing_circle

from .layout import Layout
from .routing.access import access
from .routing.driving import Pace, drive, route_from
from .routing.footprints import Footprint, polygons_of
from .routing.mesh import Mesh
from .routing.neighbours import Footprints
from .routing.search import Polyline, length_m
from .survey.whole_site import Survey, remembered


@dataclass(frozen=True)
class Journey:
    """A vehicle that is to get from `start` to `goal`, round the cranes of its lift. A transporter `crabs`."""

    envelope: Envelope
    pace: Pace
    start: Pose
    goal: Stand
    cranes: tuple[Footprint, ...]
    crabs: bool

    def route(self, mesh: Mesh, any_will_do: bool = False) -> Polyline | None:
        return route_from(mesh, self.envelope, self.start, self.goal, any_will_do, self.crabs)


@dataclass(frozen=True, eq=False)
class OpenWay:
    """A journey's trip from time 0, all the ground that it needs, and the footprints that it was sought among."""

    journey: Journey
    among: Footprints
    trip: tuple[Waypoint, ...]
    length_m: float
    ground: shapely.Geometry


def open_way(layout: Layout, journey: Journey, stands: Callable[[str], bool]) -> OpenWay | None:
    """Return a way that is clear of the things for whose ids `stands` holds, or None if there is none."""
    ways = (_way_among(layout.survey, among, journey) for among in _layouts(layout, journey, stands))
    return next((way for way in ways if way and not any(map(stands, closers(layout, way)))), None)


def round_cranes(layout: Layout, way: OpenWay, cranes: Sequence[Footprint], stands: Callable[[str], bool]) -> OpenWay:
    """Return a way like this one that also keeps clear of these cranes, or else this one."""
    tried: OpenWay | None = way
    while tried and not any(map(stands, closers(layout, tried))):
        is_near = shapely.dwithin(tried.ground, polygons_of(cranes), layout.survey.clearance_m)
        if not (near := {crane for crane, near in zip(cranes, is_near, strict=True) if near} - tried.among):
            return tried
        tried = _way_among(layout.survey, tried.among | near, way.journey)
    return way


def closers(layout: Layout, way: OpenWay) -> tuple[str, ...]:
    """Return the things, standing or still to come, that would close the way."""
    return _closers(layout.survey, way, layout.whole_mesh(way.journey.envelope).footprints)


def _layouts(layout: Layout, journey: Journey, stands: Callable[[str], bool]) -> Iterator[Footprints]:
    """Yield the layouts to try in turn.

    They are the finished plant; that with all that is dated too; that less what is absent from the straightest way; and
    last what stands.
    """
    envelope = journey.envelope
    yield layout.final_mesh(envelope, True, sys.maxsize).footprints
    yield (whole := layout.whole_mesh(envelope).footprints)
    fixed = (thing for thing in layout.all_things() if thing.id not in layout.survey.modules)
    if straightest := _way_among(layout.survey, layout.mesh_of(envelope, fixed).footprints, journey):
        absent = {id for id in closers(layout, straightest) if not stands(id)}
        yield frozenset(each for each in whole if each.id not in absent)
    yield layout.mesh_of(envelope, [thing for thing in layout.all_things() if stands(thing.id)]).footprints


@remembered(4096)
def _way_among(survey: Survey, among: Footprints, journey: Journey) -> OpenWay | None:
    """A transporter's way is the shortest, since it will be driven. A crane's need only show that there is one."""
    mesh = access(survey, journey.envelope).meshes.of(among.union(journey.cranes))
    if not (route := journey.route(mesh, any_will_do=not journey.crabs)):
        return None
    start = Waypoint(0, replace(journey.start, z_m=survey.ground.level(*journey.start.point)))
    trip = drive(journey.pace, start, route, survey.ground, mesh, journey.goal.heading_deg)
    if journey.crabs and journey.goal.heading_deg is not None:  # it may set out the other way round, to turn less
        turned = replace(start, pose=replace(start.pose, heading_deg=start.pose.heading_deg + 180))
        other = drive(journey.pace, turned, route, survey.ground, mesh, journey.goal.heading_deg)
        trip = min(trip, other, key=lambda each: each[-1].time_s)
    # A later search needs room to turn at each of these points, whether or not this one turns there.
    turns = [swing_circle(journey.envelope.swing_radius_m, point) for point in route if mesh.can_turn(point)]
    ground = shapely.union_all([driven_ground(journey.envelope, trip), *turns])
    shapely.prepare(ground)
    return OpenWay(journey, among, trip, length_m(route), ground)


@remembered(4096)
def _closers(survey: Survey, way: OpenWay, whole: Footprints) -> tuple[str, ...]:
    beside = access(survey, way.journey.envelope).meshes.of(whole).near(way.ground, survey.clearance_m)
    return tuple(dict.fromkeys(each.id for each in beside if each not in way.among))
