"""The answers about lifts: on the layout of the day, on one that is supposed, and from pads that do not exist yet."""

import math
from collections.abc import Iterator
from itertools import islice, product

import numpy as np
import shapely

from bridge.equipment import Configuration, Envelope
from bridge.project import Crane, Pad, Point
from bridge.questions import ClearLift, CouldLift, LiftPath, ProposePads
from bridge.wording import listed

from ..geometry import Geometry
from ..layout import Layout
from ..routing.driving import route_from
from ..routing.search import shortest_route
from ..survey.solid import Solid
from .boom import Boom
from .legs import Setup
from .places import is_in_place
from .study import LiftStudy, Refusal
from .swings import PlanPose
from .work_area import ROUND

_PROPOSALS, _BEARINGS, _MOST_STUDIED = 3, 24, 64
_STUDIES_KEPT = 4096


def clear_lift(layout: Layout, question: ClearLift) -> LiftPath:
    """Return the best path among all that stands from now until the question's time, with what a sheet says of it."""
    geometry = layout.geometry
    crane, pad = geometry.cranes[question.crane], geometry.pads[question.pad]
    mesh = layout.mesh(crane, question.until_s)
    if not mesh.can_turn(pad.point):
        ids = tuple(dict.fromkeys(each.id for each in mesh.near(shapely.Point(pad.point), mesh.gauge.turn_m)))
        return LiftPath(reason=f"the tail swings into {listed(ids or ('the site boundary',))}", blockers=ids)
    study, pick = _study(geometry, crane, question.boom_m, pad.point, question.module), _named_pick(pad)
    near = layout.known_near(pad.point, study.reach_m(pick, question.range_m))
    things = [thing for thing in near if layout.stands_by(thing.id, question.until_s) and thing.id != question.module]
    swing = study.find(pick, question.range_m, things, layout.facilities)
    if isinstance(swing, Refusal):
        return LiftPath(reason=swing.reason, blockers=swing.blockers)
    path = study.path(swing, things)
    clearance_m, nearest = study.least_boom_gap(swing, things) if question.boom_m else (None, "")
    area = layout.work_area(crane.id, pad.id, question.module, path).polygon
    widest_m = max(each.swing_radius_m for each in geometry.cranes.values()) * ROUND**2
    crowds = geometry.pads_near(area, widest_m + geometry.project.settings.clearance_m)
    return LiftPath(
        *(path, clearance_m, nearest, tuple(id for id in crowds if id != pad.id)),
        passes_over=(*study.passed_over(swing, things), *[crane.id] * study.crosses_crane(swing)),
        lands_beside=tuple(study.landed_beside(things)),
    )


def could_lift(layout: Layout, question: CouldLift) -> LiftPath:
    """Return any path that is clear on the supposed layout, and which of the other things would spoil it."""
    geometry = layout.geometry
    crane, pad = geometry.cranes[question.crane], geometry.pads[question.pad]
    study = _study(geometry, crane, question.boom_m, pad.point, question.module)
    pick = None if question.any_pick else _named_pick(pad)
    near = [t for t in layout.known_near(pad.point, study.reach_m(pick, question.range_m)) if t.id != question.module]
    counted = {thing.id for thing in near if layout.lasts(thing.id, question.facilities, question.until_s)}
    counted = counted.union(question.modules).difference(question.without)
    things = [thing for thing in near if thing.id in counted]
    swing = study.find(pick, question.range_m, things)
    if isinstance(swing, Refusal):
        return LiftPath(reason=swing.reason, blockers=swing.blockers)
    threats = study.spoilers(swing, (thing for thing in near if thing.id not in counted))
    return LiftPath(study.path(swing, things), threats=tuple(threats))


def places_taken(layout: Layout, solid: Solid) -> list[str]:
    """Return the modules still to come that could not be set with this thing where it is."""
    geometry = layout.geometry
    near = (each.id for each in geometry.unmoving_near(solid.outline, 0) if each.id in geometry.modules)
    return [id for id in near if id not in layout.standing and is_in_place(geometry, id, solid)]


def propose_pads(layout: Layout, question: ProposePads, time_s: int) -> list[Point]:
    """Return a few places, well apart, that the crane can reach and set the module from, the shortest radii first."""
    geometry, found = layout.geometry, list[Point]()
    crane, onward = geometry.cranes[question.crane], [geometry.pads[id].point for id in question.then]
    mesh, afterwards = layout.mesh(crane, time_s), layout.lasting_mesh(crane, [question.module])

    def can_lift(point: Point) -> bool:
        study = _study(geometry, crane, question.boom_m, point, question.module)
        near = layout.known_near(point, study.reach_m(None, question.range_m))
        things = [thing for thing in near if layout.stands_by(thing.id, time_s)]
        return not isinstance(study.find(None, question.range_m, things), Refusal)

    reachable = (
        point
        for point in _around(geometry, question)
        if all(math.dist(point, other) > 2 * mesh.gauge.turn_m for other in found)
        and route_from(mesh, crane, question.start, point)
        and all(shortest_route(afterwards, point, goal) for goal in onward)
    )
    for point in islice(filter(can_lift, islice(reachable, _MOST_STUDIED)), _PROPOSALS):
        found.append(point)  # one at a time, since the next must be apart from it
    return found


def _around(geometry: Geometry, question: ProposePads) -> Iterator[Point]:
    """Yield points round the module, as a planner would type them, that the rounding leaves on the chart."""
    box = geometry.modules[question.module].box
    least_m, most_m = question.range_m or (0, math.inf)
    radii_m = [min(max(radius_m - 0.1, least_m + 0.1), most_m) for radius_m in sorted(question.radii_m)]
    steps = sorted(range(_BEARINGS), key=lambda step: (step % 3 > 0, step))  # the eight main bearings first
    for some, radius_m in product((steps[:8], steps[8:]), radii_m):
        for angle in np.array(some) * math.tau / _BEARINGS + math.radians(box.rotation_deg):
            point = round(box.x_m + radius_m * math.cos(angle), 1), round(box.y_m + radius_m * math.sin(angle), 1)
            if least_m <= math.dist(point, (box.x_m, box.y_m)) <= most_m:
                yield point


def _named_pick(pad: Pad) -> PlanPose | None:
    return PlanPose.of(pad.point, pad.pick_point, pad.pick_rotation_deg) if pad.pick_point else None


def _study(geometry: Geometry, crane: Crane, boom_m: float | None, centre: Point, module: str) -> LiftStudy:
    def begin(key: tuple[Point, Envelope, Configuration, str]) -> LiftStudy:
        centre, envelope, configuration, module = key
        boom = Boom(configuration, centre, geometry.ground.level(*centre)) if configuration.boom_m else None
        return LiftStudy(Setup(geometry, centre, envelope, boom, geometry.modules[module]))

    studies = geometry.memo("lift studies", begin, _STUDIES_KEPT)
    return studies[centre, Envelope.of(crane), Configuration.of(crane, boom_m), module]
