"""Whether what a lift needs can get to it: the module from the delivery gate, and a second crane to its stand."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

import shapely

from bridge.equipment import Envelope
from bridge.events import Lift, LoadPose, Pose, Stand, Upending, Waypoint
from bridge.hauling import TURN_DEG_MIN, loaded_transporter, set_down
from bridge.kinematics import driven_ground, load_centre, swing_circle
from bridge.project import Point
from bridge.questions import Blockage, LiftPath, Passage, Trip, Whereabouts

from .layout import Layout
from .lifting.case import LiftCase
from .routing.access import access
from .routing.blockers import removal_weight, what_blocks
from .routing.driving import Pace, drive, route_from
from .routing.footprints import Footprint, polygons_of
from .routing.mesh import Mesh
from .routing.neighbours import Footprints
from .routing.search import Polyline, length_m
from .survey.whole_site import Survey, remembered
from .traffic.roads import Roads

_MOST_TRIES = 6
"""How many pick points, or stands for a second crane, are tried where the first cannot be reached."""


@dataclass(frozen=True)
class _Journey:
    """A vehicle that is to get from `start` to `goal`, round the cranes of its lift. A transporter `crabs`."""

    envelope: Envelope
    start: Pose
    goal: Stand
    cranes: tuple[Footprint, ...]
    crabs: bool

    def route(self, mesh: Mesh, any_will_do: bool = False) -> Polyline | None:
        return route_from(mesh, self.envelope, self.start, self.goal, any_will_do, self.crabs)


def supplied(
    layout: Layout, crane: str, case: LiftCase, find: Callable[[LiftCase], LiftPath], stands: Callable[[str], bool]
) -> LiftPath:
    """Return the first lift that `find` gives whose module and second crane can get there, among what `stands`.

    What would close those ways is added to its threats.
    """
    first_refusal, module = None, case.module
    for _ in range(_MOST_TRIES):
        if not (lift := find(case)).path:
            return first_refusal or lift
        haul, approach = _haul(layout, crane, case, lift), _approach(layout, crane, case, lift)
        way_in = haul and _way(layout, haul, lambda id: id != module and stands(id))
        way_out = approach and _way(layout, approach, lambda id: id == module or stands(id))
        if haul and not way_in:
            first_refusal = first_refusal or _refusal(
                layout, haul, case, stands, "it cannot be hauled to the pick point"
            )
            if case.pick:
                break
            case = replace(case, not_from=(*case.not_from, load_centre(case.centre, lift.path[0])))
        elif approach and case.second and not way_out:
            lack = f"{case.second.wanted.crane} cannot reach its stand"
            first_refusal = first_refusal or _refusal(layout, approach, case, stands, lack)
            case = replace(case, second=replace(case.second, not_at=(*case.second.not_at, approach.goal.point)))
        else:
            closers = (id for way in (way_in, way_out) if way for id in way[1] if id != case.module)
            threats = tuple(dict.fromkeys((*lift.threats, *closers)))
            return replace(lift, threats=threats, haul_m=round(way_in[0], 1) if way_in else None)
    assert first_refusal
    return first_refusal


def haul_now(layout: Layout, module: str, lift: Lift, fleet: tuple[Whereabouts, ...]) -> Passage:
    """Return the transporter's trip: round all the cranes if there is such a way, and else round the lift's own."""
    roads = Roads(layout, fleet)
    own = [(lift.crane, layout.geometry.pads[lift.pad].point, lift.configuration)]
    own += [(lift.second.crane, lift.second.stand.point, lift.second.configuration)] if lift.second else []
    circles = tuple(_circle(id, layout.rigged(id, rigging).stance.radius_m, at) for id, at, rigging in own)
    journey = _to_pick(layout, module, own[0][1], lift.path[0], lift.upending, circles)
    tracks = {name: track for name, track in roads.timetable.tracks.items() if name not in lift.cranes}
    others = [roads.lane(name, t) if len(t) > 1 else roads.stand(roads.timetable, name) for name, t in tracks.items()]
    today = layout.mesh(journey.envelope, lift.end_s).plus(circles)
    if not (trip := _trip(layout, today, journey)):
        return Passage(False)
    if shapely.dwithin(driven_ground(journey.envelope, trip), polygons_of(others), layout.survey.clearance_m).any():
        trip = _trip(layout, today.plus(others), journey) or trip
    return Passage(True, (Trip(module, trip),))


def _trip(layout: Layout, mesh: Mesh, journey: _Journey) -> tuple[Waypoint, ...] | None:
    survey, pace = layout.survey, Pace(layout.geometry.project.settings.transporter_kmh, TURN_DEG_MIN)
    if not (route := _shortest(survey, mesh.footprints, journey)):
        return None
    start = Waypoint(layout.now_s, replace(journey.start, z_m=survey.ground.level(*journey.start.point)))
    return _heading_in(drive(pace, start, route, survey.ground, mesh, journey.goal.heading_deg))


def _heading_in(trip: tuple[Waypoint, ...]) -> tuple[Waypoint, ...]:
    """Leave out a first turn: the transporter comes through the gate already pointing its way."""
    if len(trip) < 3 or trip[0].pose.point != trip[1].pose.point:
        return trip
    return tuple(replace(each, time_s=each.time_s - trip[1].time_s + trip[0].time_s) for each in trip[1:])


def _haul(layout: Layout, crane: str, case: LiftCase, lift: LiftPath) -> _Journey | None:
    """There is none without a gate, or where only the load's landing is known."""
    if not layout.geometry.project.settings.delivery_gate or len(lift.path) <= 2:
        return None
    cranes = [_circle(crane, case.stance.radius_m, case.centre)]
    if lift.second and case.second:
        cranes.append(_circle(lift.second.crane, case.second.stance.radius_m, lift.second.stand.point))
    return _to_pick(layout, case.module, case.centre, lift.path[0], lift.upending, tuple(cranes))


def _to_pick(
    layout: Layout, module: str, centre: Point, pick: LoadPose, upending: Upending | None, cranes: tuple[Footprint, ...]
) -> _Journey:
    """A gate may be on the boundary, so the haul starts as far inside as the transporter needs to turn."""
    geometry, row = layout.geometry, layout.geometry.modules[module]
    envelope, gate = (
        loaded_transporter(geometry.project.settings, row),
        geometry.pads[geometry.project.settings.delivery_gate],
    )
    (west, south, east, north), inset_m = layout.survey.bounds_m, envelope.swing_radius_m + 0.01
    x_m, y_m = min(max(gate.x_m, west + inset_m), east - inset_m), min(max(gate.y_m, south + inset_m), north - inset_m)
    end = set_down(row, centre, pick, upending)
    start = Pose(round(x_m, 3), round(y_m, 3), gate.heading_deg or 0.0)
    return _Journey(envelope, start, Stand(*end.point, end.heading_deg), cranes, crabs=True)


def _approach(layout: Layout, crane: str, case: LiftCase, lift: LiftPath) -> _Journey | None:
    """The second crane comes from its exit, or else its start, once the main crane is in place."""
    if not lift.second:
        return None
    row = layout.rigged(lift.second.crane, lift.second.configuration)
    home = layout.geometry.stand(row.id, row.exit or row.start)
    main = _circle(crane, case.stance.radius_m, case.centre)
    cranes = (
        ()
        if main.polygon.distance(shapely.Point(home.point)) < row.swing_radius_m + layout.survey.clearance_m
        else (main,)
    )
    return _Journey(row.envelope, Pose(*home.point, home.heading_deg or 0.0), lift.second.stand, cranes, crabs=False)


def _way(layout: Layout, journey: _Journey, stands: Callable[[str], bool]) -> tuple[float, tuple[str, ...]] | None:
    """Return the length of one open way, and the things that would close it. None if there is no way.

    A way through the finished plant is tried first: no module threatens it, and that mesh seldom changes.
    """
    survey, things = layout.survey, layout.all_things()
    everything = layout.mesh_of(journey.envelope, things).footprints
    final = layout.final_mesh(journey.envelope, True, sys.maxsize).footprints
    if (way := _checked_way(survey, final, journey, everything)) and not any(map(stands, way[1])):
        return way
    supposed = layout.mesh_of(journey.envelope, [thing for thing in things if stands(thing.id)]).footprints
    return _checked_way(survey, supposed, journey, everything)


@remembered(4096)
def _checked_way(
    survey: Survey, footprints: Footprints, journey: _Journey, everything: Footprints
) -> tuple[float, tuple[str, ...]] | None:
    meshes = access(survey, journey.envelope).meshes
    mesh = meshes.of(footprints.union(journey.cranes))
    if not (route := journey.route(mesh, any_will_do=True)):
        return None
    trip = drive(Pace(1, 1), Waypoint(0, journey.start), route, survey.ground, mesh, journey.goal.heading_deg)
    # A later search needs room to turn at each of these points, whether or not this one turns there.
    turns = [swing_circle(journey.envelope.swing_radius_m, point) for point in route if mesh.can_turn(point)]
    beside = meshes.of(everything).near(
        shapely.union_all([driven_ground(journey.envelope, trip), *turns]), survey.clearance_m
    )
    return length_m(route), tuple(dict.fromkeys(each.id for each in beside if each not in footprints))


@remembered(1024)
def _shortest(survey: Survey, footprints: Footprints, journey: _Journey) -> Polyline | None:
    return journey.route(access(survey, journey.envelope).meshes.of(footprints))


def _refusal(layout: Layout, journey: _Journey, case: LiftCase, stands: Callable[[str], bool], lack: str) -> LiftPath:
    counts = (
        thing for thing in layout.all_things() if (stands(thing.id) if thing.id != case.module else not journey.crabs)
    )
    footprints = layout.mesh_of(journey.envelope, counts).footprints.union(journey.cranes)
    blockage = _blockage(layout.survey, footprints, journey, frozenset(layout.facilities))
    own = {crane.id for crane in journey.cranes}
    return LiftPath(
        reason=f"{lack}: {blockage.reason}", blockers=tuple(id for id in blockage.blockers if id not in own)
    )


@remembered(256)
def _blockage(survey: Survey, footprints: Footprints, journey: _Journey, facilities: frozenset[str]) -> Blockage:
    mesh, ends = access(survey, journey.envelope).meshes.of(footprints), (journey.start.point, journey.goal.point)
    names = ("the gate", "the pick point") if journey.crabs else ("its start", "the stand")
    weight = removal_weight(facilities, survey.modules)
    return what_blocks(mesh, ends, lambda less: bool(journey.route(less, any_will_do=True)), weight, names)


def _circle(crane: str, radius_m: float, centre: Point) -> Footprint:
    return Footprint(crane, swing_circle(radius_m, centre))
