"""The `Site` that the model questions. It turns the ids in each question into values, for the part that can answer."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import shapely

from bridge import questions as q
from bridge.equipment import Envelope
from bridge.events import Event, Pose
from bridge.project import Crane, Pad, Point

from .geometry import Geometry
from .layout import Layout
from .lifting.places import supports
from .lifting.planning import OWN_CRANE, LiftCase, clear_lift, could_lift, propose_pads
from .lifting.work_area import ROUND, swing_circle
from .routing.access import access
from .routing.blockers import what_blocks
from .routing.driving import route_from, tracks
from .routing.footprints import Footprint, in_order
from .routing.journeys import journey, way_through
from .routing.mesh import Mesh
from .routing.search import length_m, shortest_route
from .standing import cranes_under
from .survey.whole_site import Survey, remembered
from .traffic.rules import Traffic

_FACILITY, _MODULE, _FIXTURE = 1, 10**4, 10**8
"""What it takes to remove a blocker: any number of facilities is easier than one module, and so on."""


class SurveyedSite:
    def __init__(self, geometry: Geometry) -> None:
        self.geometry, self.layout = geometry, Layout(geometry)
        self._survey, self._cranes, self._pads = geometry.survey, geometry.cranes, geometry.pads
        widest_m = max((crane.swing_radius_m for crane in self._cranes.values()), default=0)
        self._crowding_m = widest_m * ROUND**2 + self._survey.clearance_m
        self._pad_points = tuple(pad.point for pad in self._pads.values())

    def observe(self, event: Event) -> None:
        self.layout.observe(event)

    def ask(self, question: q.Asks[q.A], time_s: int) -> q.A:
        self.layout.now_s = time_s
        if (answer := _ANSWERS.get(type(question))) is None:
            raise TypeError(f"{question!r} is not a question about the site")
        return answer(self, question)

    def ask_in_steps(self, question: q.Asks[q.A], time_s: int) -> Generator[None, None, q.A]:
        """Like `ask`, for a window that must stay responsive: it first does the slow work in short steps.

        That work only fills caches, so the answer is the same.
        """
        self.layout.now_s = time_s
        for mesh in self._meshes_needed(question):
            yield from mesh.prepare()
        if isinstance(question, q.ProposePads):
            yield from (None for _ in self._proposals(question))
        for module in self._survey.modules if isinstance(question, q.Supports) else ():
            supports(self._survey, module)
            yield
        return self.ask(question, time_s)

    def blockage(self, mesh: Mesh, envelope: Envelope, start: Pose | Point, goal: Point) -> q.Blockage:
        """Return what keeps the crane from the goal. If it starts from a bare point, it must be able to turn there."""

        def opens(mesh: Mesh) -> bool:
            if isinstance(start, Pose):
                return bool(route_from(mesh, envelope, start, goal))
            return bool(shortest_route(mesh, start, goal))

        def weight(id: str) -> int:
            return _FACILITY if id in self.layout.facilities else _MODULE if id in self._survey.modules else _FIXTURE

        return what_blocks(mesh, (start.point if isinstance(start, Pose) else start, goal), opens, weight)

    def _meshes_needed(self, question: object) -> Iterator[Mesh]:
        if isinstance(question, q.Reach):
            yield self.layout.final_mesh(self._cranes[question.crane].envelope, question.facilities, question.until_s)
        elif isinstance(question, q.Route | q.Distance | q.WhatBlocks | q.ProposePads):
            yield self.layout.mesh(self._cranes[question.crane].envelope, self.layout.now_s)

    def _route(self, question: q.Route) -> q.Passage:
        return Traffic(self.layout, question.fleet).route(question.crane, self._pads[question.pad].point)

    def _make_room(self, question: q.MakeRoom) -> q.Passage:
        def place(crane: Crane) -> list[Footprint]:
            if question.thing == question.keep:
                radius_m = self._cranes[question.keep].swing_radius_m
                return [Footprint("", swing_circle(radius_m, self._pads[question.pad].point))]
            if question.path:
                return [self.layout.work_area(question.keep, question.pad, question.thing, question.path)]
            return in_order(access(self._survey, crane.envelope).footprints[self.layout.find(question.thing)])

        fleet = tuple(crane for crane in question.fleet if crane.crane != question.thing)  # it has yet to arrive
        return Traffic(self.layout, fleet).make_room(place, question.keep, may_leave=bool(question.path))

    def _who_must_stop(self, question: q.WhoMustStop) -> q.Names:
        return q.Names(tuple(Traffic(self.layout, question.fleet).who_must_stop(question.stopping)))

    def _reach(self, question: q.Reach) -> q.Way:
        """A way through the finished plant is sought first: no module threatens it, and that mesh seldom changes."""
        survey, envelope, start = self._survey, self._cranes[question.crane].envelope, question.start
        goal, outlook = self._pads[question.pad].point, (question.facilities, question.until_s)
        final = self.layout.final_mesh(envelope, *outlook)
        if final.can_turn(start.point) and way_through(survey, envelope, final, start, goal):
            return q.Way(True)
        mesh = self.layout.lasting_mesh(envelope, question.modules, *outlook)
        if not (route := way_through(survey, envelope, mesh, start, goal)):
            return q.Way(False)
        beside = final.near(shapely.LineString(route), final.gauge.turn_m * 1.1)
        return q.Way(True, tuple(dict.fromkeys(each.id for each in beside if each not in mesh.footprints)))

    def _distance(self, question: q.Distance) -> q.Length:
        envelope, goal = self._cranes[question.crane].envelope, self._pads[question.pad].point
        route = journey(self._survey, envelope, self.layout.mesh(envelope, self.layout.now_s), question.start, goal)
        return q.Length(round(length_m(route), 3) if route else None)

    def _what_blocks(self, question: q.WhatBlocks) -> q.Blockage:
        layout, envelope = self.layout, self._cranes[question.crane].envelope
        things = [*layout.things(layout.now_s), *layout.arriving_to_stay(question.until_s)]
        mesh = layout.mesh_of(envelope, [*things, *map(self._survey.solid, question.modules)])
        return self.blockage(mesh, envelope, question.start, self._pads[question.pad].point)

    def _drop(self, question: q.Drop) -> q.Names:
        poses = {where.crane: where.track[0].pose for where in question.fleet}
        solid = self._survey.solid(question.facility, question.box)
        return q.Names(tuple(cranes_under(self.layout, solid, poses, self.layout.work_areas)))

    def _room_to_assemble(self, question: q.RoomToAssemble) -> q.Names:
        envelope = self._cranes[question.crane].envelope
        mesh = self.layout.mesh(envelope, question.until_s)
        near = mesh.near(tracks(envelope, question.pose), self._survey.clearance_m)
        return q.Names(tuple(dict.fromkeys(footprint.id for footprint in near)))

    def _clear_lift(self, question: q.ClearLift) -> q.LiftPath:
        lift = clear_lift(self.layout, self._case(question, self._pads[question.pad]), question.until_s)
        if not lift.path:
            return lift
        area = self.layout.work_area(question.crane, question.pad, question.module, lift.path)
        is_crowding = _are_near(self._survey, self._pad_points, area, self._crowding_m)
        return replace(
            lift,
            crowds=tuple(
                id for id, is_near in zip(self._pads, is_crowding, strict=True) if is_near and id != question.pad
            ),
            passes_over=tuple(question.crane if id == OWN_CRANE else id for id in lift.passes_over),
        )

    def _could_lift(self, question: q.CouldLift) -> q.LiftPath:
        case, lasts = self._case(question, self._pads[question.pad]), self.layout.lasts

        def stands(id: str) -> bool:
            counts = id in question.modules or lasts(id, question.facilities, question.until_s)
            return counts and id not in question.without

        return could_lift(self.layout, replace(case, pick=None) if question.any_pick else case, stands)

    def _supports(self, question: q.Supports) -> q.Resting:
        survey = self._survey
        late = {*survey.modules, *(obstacle.id for obstacle in self.geometry.project.obstacles if obstacle.since)}
        return q.Resting(tuple((id, under) for id in survey.modules for under in supports(survey, id) if under in late))

    def _propose_pads(self, question: q.ProposePads) -> q.Points:
        return q.Points(tuple(filter(None, self._proposals(question))))

    def _ground_level(self, question: q.GroundLevel) -> q.Level:
        return q.Level(self._survey.ground.level(*self._pads[question.pad].point))

    def _proposals(self, question: q.ProposePads) -> Iterator[Point | None]:
        def case_at(point: Point) -> LiftCase:
            return self._case(question, Pad(id="", x_m=point[0], y_m=point[1]))

        then = [self._pads[id].point for id in question.then]
        return propose_pads(self.layout, case_at, question.start, question.radii_m, then)

    def _case(self, question: q.ClearLift | q.CouldLift | q.ProposePads, pad: Pad) -> LiftCase:
        crane, module = self._cranes[question.crane], self.geometry.modules[question.module]
        return LiftCase.of(crane, question.boom_m, pad, module, question.range_m)


_ANSWERS: dict[type, Any] = {
    q.Route: SurveyedSite._route,
    q.MakeRoom: SurveyedSite._make_room,
    q.WhoMustStop: SurveyedSite._who_must_stop,
    q.Reach: SurveyedSite._reach,
    q.Distance: SurveyedSite._distance,
    q.WhatBlocks: SurveyedSite._what_blocks,
    q.Drop: SurveyedSite._drop,
    q.RoomToAssemble: SurveyedSite._room_to_assemble,
    q.ClearLift: SurveyedSite._clear_lift,
    q.CouldLift: SurveyedSite._could_lift,
    q.Supports: SurveyedSite._supports,
    q.ProposePads: SurveyedSite._propose_pads,
    q.GroundLevel: SurveyedSite._ground_level,
}


@remembered(4096)
def _are_near(_survey: Survey, points: tuple[Point, ...], area: Footprint, distance_m: float) -> list[bool]:
    return shapely.dwithin(shapely.points(points), area.polygon, distance_m).tolist()
