"""Whether what a lift needs can get to it: the module from the delivery gate, and a second crane to its stand."""

from collections.abc import Callable
from dataclasses import replace

import shapely

from bridge.events import Lift, LoadPose, Pose, Stand, Upending, Waypoint
from bridge.hauling import TURN_DEG_MIN, loaded_transporter, set_down, transporter_overhang_m
from bridge.kinematics import load_centre, swing_circle
from bridge.project import Point
from bridge.questions import Blockage, LiftPath, Passage, Trip, Whereabouts

from .layout import Layout
from .lifting.case import LiftCase
from .lifting.picking import UnwantedPicks
from .open_ways import Journey, closers, open_way, round_cranes
from .routing.access import access
from .routing.blockers import removal_weight, what_blocks
from .routing.driving import Pace
from .routing.footprints import Footprint
from .routing.neighbours import Footprints
from .survey.whole_site import Survey, remembered
from .traffic.roads import Roads

_MOST_TRIES = 6
"""How many pick points, or stands for a second crane, are tried where the first cannot be reached."""


def supplied(
    layout: Layout, crane: str, case: LiftCase, find: Callable[[LiftCase], LiftPath], stands: Callable[[str], bool]
) -> LiftPath:
    """Return the first lift that `find` gives whose module and second crane can get there, among what `stands`.

    What would close those ways is added to its threats.
    """
    first_refusal, module = None, case.module
    if (settings := layout.geometry.project.settings).delivery_gate and not case.pick:
        overhang_m = transporter_overhang_m(settings, layout.geometry.modules[module])
        case = replace(case, unwanted=UnwantedPicks(gap_m=settings.clearance_m + overhang_m))
    for _ in range(_MOST_TRIES):
        if not (lift := find(case)).path:
            return first_refusal or lift
        haul, approach = _haul(layout, crane, case, lift), _approach(layout, crane, case, lift)
        way_in = haul and open_way(layout, haul, lambda id: id != module and stands(id))
        way_out = approach and open_way(layout, approach, lambda id: id == module or stands(id))
        if haul and not way_in:
            first_refusal = first_refusal or _refusal(
                layout, haul, case, stands, "it cannot be hauled to the pick point"
            )
            if case.pick:
                break
            tried = (*case.unwanted.tried, load_centre(case.centre, lift.path[0]))
            case = replace(case, unwanted=replace(case.unwanted, tried=tried))
        elif approach and case.second and not way_out:
            lack = f"{case.second.wanted.crane} cannot reach its stand"
            first_refusal = first_refusal or _refusal(layout, approach, case, stands, lack)
            case = replace(case, second=replace(case.second, not_at=(*case.second.not_at, approach.goal.point)))
        else:
            closing = (id for way in (way_in, way_out) if way for id in closers(layout, way) if id != module)
            threats = tuple(dict.fromkeys((*lift.threats, *closing)))
            return replace(lift, threats=threats, haul_m=round(way_in.length_m, 1) if way_in else None)
    assert first_refusal
    return first_refusal


def haul_now(layout: Layout, module: str, lift: Lift, fleet: tuple[Whereabouts, ...]) -> Passage:
    """Return the transporter's trip: round where the cranes will stand if it can, and else round the lift's own."""
    roads = Roads(layout, fleet)
    own = [(lift.crane, layout.geometry.pads[lift.pad].point, lift.configuration)]
    own += [(lift.second.crane, lift.second.stand.point, lift.second.configuration)] if lift.second else []
    circles = tuple(
        _circle(layout.survey, id, layout.rigged(id, rigging).stance.radius_m, at) for id, at, rigging in own
    )
    journey = _to_pick(layout, module, own[0][1], lift.path[0], lift.upending, circles)
    others = [roads.stand(roads.timetable, each.crane) for each in fleet if each.crane not in lift.cranes]

    def stands(id: str) -> bool:
        return id != module and layout.stands_by(id, lift.end_s)

    if not (way := open_way(layout, journey, stands)):
        return Passage(False)
    way = round_cranes(layout, way, others, stands)
    trip = tuple(replace(each, time_s=each.time_s + layout.now_s) for each in _heading_in(way.trip))
    return Passage(True, (Trip(module, trip),))


def _heading_in(trip: tuple[Waypoint, ...]) -> tuple[Waypoint, ...]:
    """Leave out a first turn: the transporter comes through the gate already pointing its way."""
    if len(trip) < 3 or trip[0].pose.point != trip[1].pose.point:
        return trip
    return tuple(replace(each, time_s=each.time_s - trip[1].time_s + trip[0].time_s) for each in trip[1:])


def _haul(layout: Layout, crane: str, case: LiftCase, lift: LiftPath) -> Journey | None:
    """There is none without a gate, or where only the load's landing is known."""
    if not layout.geometry.project.settings.delivery_gate or len(lift.path) <= 2:
        return None
    cranes = [_circle(layout.survey, crane, case.stance.radius_m, case.centre)]
    if lift.second and case.second:
        cranes.append(_circle(layout.survey, lift.second.crane, case.second.stance.radius_m, lift.second.stand.point))
    return _to_pick(layout, case.module, case.centre, lift.path[0], lift.upending, tuple(cranes))


def _to_pick(
    layout: Layout, module: str, centre: Point, pick: LoadPose, upending: Upending | None, cranes: tuple[Footprint, ...]
) -> Journey:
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
    return Journey(
        envelope,
        Pace(geometry.project.settings.transporter_kmh, TURN_DEG_MIN),
        start,
        Stand(*end.point, end.heading_deg),
        cranes,
        crabs=True,
    )


def _approach(layout: Layout, crane: str, case: LiftCase, lift: LiftPath) -> Journey | None:
    """The second crane comes from its exit, or else its start, once the main crane is in place."""
    if not lift.second:
        return None
    row = layout.rigged(lift.second.crane, lift.second.configuration)
    home = layout.geometry.stand(row.id, row.exit or row.start)
    main = _circle(layout.survey, crane, case.stance.radius_m, case.centre)
    cranes = (
        ()
        if main.polygon.distance(shapely.Point(home.point)) < row.swing_radius_m + layout.survey.clearance_m
        else (main,)
    )
    pace, start = Pace(row.speed_kmh, row.turn_deg_min), Pose(*home.point, home.heading_deg or 0.0)
    return Journey(row.envelope, pace, start, lift.second.stand, cranes, crabs=False)


def _refusal(layout: Layout, journey: Journey, case: LiftCase, stands: Callable[[str], bool], lack: str) -> LiftPath:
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
def _blockage(survey: Survey, footprints: Footprints, journey: Journey, facilities: frozenset[str]) -> Blockage:
    mesh, ends = access(survey, journey.envelope).meshes.of(footprints), (journey.start.point, journey.goal.point)
    names = ("the gate", "the pick point") if journey.crabs else ("its start", "the stand")
    weight = removal_weight(facilities, survey.modules)
    return what_blocks(mesh, ends, lambda less: bool(journey.route(less, any_will_do=True)), weight, names)


@remembered(1024)
def _circle(_survey: Survey, crane: str, radius_m: float, centre: Point) -> Footprint:
    return Footprint(crane, swing_circle(radius_m, centre))
