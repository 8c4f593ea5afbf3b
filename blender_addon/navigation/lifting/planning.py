"""The answers about lifts: on the layout of the day, on one that is supposed, and from pads that do not exist yet.

A lift is asked about by value, so a pad or a boom that the plan does not have needs no new survey.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, product

import numpy as np
import shapely

from bridge.equipment import Configuration, Envelope
from bridge.events import Pose
from bridge.project import Crane, Module, Pad, Point
from bridge.questions import LiftPath, Range
from bridge.wording import listed

from ..layout import Layout
from ..routing.access import access
from ..routing.driving import route_from
from ..routing.mesh import TOLERANCE_M
from ..routing.search import shortest_route
from ..survey.solid import Solid
from ..survey.whole_site import Survey, Thing, remembered
from .boom import Boom
from .legs import Setup
from .lift_study import LiftStudy, Refusal
from .places import is_in_place
from .swings import PlanPose

_PROPOSALS, _BEARINGS, _MOST_STUDIED = 3, 24, 64


@dataclass(frozen=True)
class LiftCase:
    """A crane standing at `centre` to set a module. With no `pick`, one is found. The load stays within `range_m`."""

    centre: Point
    envelope: Envelope
    configuration: Configuration
    module: str
    rigging_height_m: float
    pick: PlanPose | None
    range_m: Range | None

    @classmethod
    def of(cls, crane: Crane, boom_m: float | None, pad: Pad, module: Module, range_m: Range | None) -> "LiftCase":
        pick = PlanPose.of(pad.point, pad.pick_point, pad.pick_rotation_deg) if pad.pick_point else None
        return cls(
            pad.point, crane.envelope, crane.configuration(boom_m), module.id, module.rigging_height_m, pick, range_m
        )


OWN_CRANE = ""
"""Stands, among the things that a load passes over, for the crane that lifts it."""


def clear_lift(layout: Layout, case: LiftCase, until_s: int) -> LiftPath:
    """Return the best path among all that stands from now until that time, with what a lift sheet says of it."""
    things = tuple(thing for thing in _near(layout, case) if layout.stands_by(thing.id, until_s))
    return _best_path(layout.survey, case, things, frozenset(t.id for t in things if t.id in layout.facilities))


def could_lift(layout: Layout, case: LiftCase, stands: Callable[[str], bool]) -> LiftPath:
    """Return any path that is clear of the things for whose ids `stands` holds, and which others would spoil it."""
    near = _near(layout, case)
    return _any_path(layout.survey, case, tuple(near), tuple(stands(thing.id) for thing in near))


def places_taken(layout: Layout, solid: Solid) -> list[str]:
    """Return the modules still to come that could not be set with this thing where it is."""
    survey = layout.survey
    near = (each.id for each in survey.unmoving_near(solid.outline, 0) if each.id in survey.modules)
    return [id for id in near if id not in layout.standing and is_in_place(survey, id, solid)]


def propose_pads(
    layout: Layout, case_at: Callable[[Point], LiftCase], start: Pose, radii_m: tuple[float, ...], then: list[Point]
) -> Iterator[Point | None]:
    """Yield a few places, well apart, from which the crane can set the module and then reach those points.

    It yields None after each place that will not do, so that the search can be spread over several ticks.
    """
    survey, case, found = layout.survey, case_at(start.point), list[Point]()
    mesh, afterwards = layout.mesh(case.envelope, layout.now_s), layout.lasting_mesh(case.envelope, [case.module])
    reachable = (
        point
        for point in _around(survey.solid(case.module), radii_m, case.range_m)
        if all(math.dist(point, other) > 2 * mesh.gauge.turn_m for other in found)
        and route_from(mesh, case.envelope, start, point)
        and all(shortest_route(afterwards, point, goal) for goal in then)
    )
    for point in islice(reachable, _MOST_STUDIED):
        is_clear = could_lift(layout, case_at(point), lambda id: layout.stands_by(id, layout.now_s)).path
        found += [point] * bool(is_clear)
        yield point if is_clear else None
        if len(found) == _PROPOSALS:
            return


def _near(layout: Layout, case: LiftCase) -> list[Thing]:
    reach_m = _reach_m(layout.survey, case)
    return [thing for thing in layout.known_near(case.centre, reach_m) if thing.id != case.module]


@remembered(16_384)
def _reach_m(survey: Survey, case: LiftCase) -> float:
    return _study_of(survey, case).reach_m(case.pick, case.range_m)


@remembered(8192)
def _best_path(survey: Survey, case: LiftCase, things: tuple[Thing, ...], facilities: frozenset[str]) -> LiftPath:
    if refusal := _tail_swing(survey, case, things):
        return refusal
    study = _study_of(survey, case)
    swing = study.find(case.pick, case.range_m, things, facilities)
    if isinstance(swing, Refusal):
        return LiftPath(reason=swing.reason, blockers=swing.blockers)
    clearance_m, nearest = study.least_boom_gap(swing, things) if case.configuration.boom_m else (None, "")
    return LiftPath(
        study.path(swing, things),
        clearance_m,
        nearest,
        passes_over=(*study.passed_over(swing, things), *[OWN_CRANE] * study.crosses_crane(swing)),
        lands_beside=tuple(study.landed_beside(things)),
    )


@remembered(8192)
def _any_path(survey: Survey, case: LiftCase, near: tuple[Thing, ...], stands: tuple[bool, ...]) -> LiftPath:
    study, things = _study_of(survey, case), [thing for thing, counts in zip(near, stands, strict=True) if counts]
    swing = study.find(case.pick, case.range_m, things)
    if isinstance(swing, Refusal):
        return LiftPath(reason=swing.reason, blockers=swing.blockers)
    others = (thing for thing, counts in zip(near, stands, strict=True) if not counts)
    return LiftPath(study.path(swing, things), threats=tuple(study.spoilers(swing, others)))


def _tail_swing(survey: Survey, case: LiftCase, things: tuple[Thing, ...]) -> LiftPath | None:
    """Return the refusal if the crane has no room to slew where it stands."""
    ids = sorted({id for thing in (None, *things) for id in _crowding(survey, case.envelope, case.centre, thing)})
    if ids or not shapely.intersects_xy(survey.area, *case.centre):
        return LiftPath(reason=f"the tail swings into {listed(ids or ('the site boundary',))}", blockers=tuple(ids))
    return None


@remembered(65_536)
def _crowding(survey: Survey, envelope: Envelope, centre: Point, thing: Thing | None) -> tuple[str, ...]:
    """Return the ids of the parts of the thing, or else of the terrain, that are inside the crane's swing circle."""
    ways, point = access(survey, envelope), shapely.Point(centre)
    parts, within_m = ways.footprints[thing] if thing else ways.terrain, ways.meshes.gauge.turn_m - TOLERANCE_M
    return tuple(part.id for part in parts if shapely.dwithin(part.polygon, point, within_m))


def _study_of(survey: Survey, case: LiftCase) -> LiftStudy:
    return _study(survey, case.centre, case.envelope, case.configuration, case.module, case.rigging_height_m)


@remembered(2048)
def _study(
    survey: Survey,
    centre: Point,
    envelope: Envelope,
    configuration: Configuration,
    module: str,
    rigging_height_m: float,
) -> LiftStudy:
    boom = Boom(configuration, centre, survey.ground.level(*centre)) if configuration.boom_m else None
    return LiftStudy(Setup(survey, centre, envelope, boom, survey.solid(module), rigging_height_m))


def _around(module: Solid, radii_m: tuple[float, ...], range_m: Range | None) -> Iterator[Point]:
    """Yield points round the module, as a planner would type them, that the rounding leaves on the chart."""
    box, (least_m, most_m) = module.box, range_m or (0, math.inf)
    inside_m = [min(max(radius_m - 0.1, least_m + 0.1), most_m) for radius_m in sorted(radii_m)]
    steps = sorted(range(_BEARINGS), key=lambda step: (step % 3 > 0, step))  # the eight main bearings first
    for some, radius_m in product((steps[:8], steps[8:]), inside_m):
        for angle in np.array(some) * math.tau / _BEARINGS + math.radians(box.rotation_deg):
            point = round(box.x_m + radius_m * math.cos(angle), 1), round(box.y_m + radius_m * math.sin(angle), 1)
            if least_m <= math.dist(point, (box.x_m, box.y_m)) <= most_m:
                yield point
