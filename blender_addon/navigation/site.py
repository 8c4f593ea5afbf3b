"""The `Site` that the model questions: each question goes to the part of navigation that can answer it."""

from functools import singledispatchmethod
from typing import Any

import shapely

from bridge import questions as q
from bridge.events import Event, Pose
from bridge.project import Crane, Point

from .geometry import Geometry
from .layout import Layout
from .lifting.places import supports
from .lifting.planning import clear_lift, could_lift, propose_pads
from .lifting.work_area import swing_circle
from .routing.blockers import what_blocks
from .routing.driving import route_from, tracks
from .routing.footprints import Footprint
from .routing.mesh import Mesh
from .routing.search import length_m, shortest_route
from .traffic.rules import Traffic

_FACILITY, _MODULE, _FIXTURE = 1, 10**4, 10**8
"""What it takes to remove a blocker: any number of facilities is easier than one module, and so on."""


class SurveyedSite:
    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        self.layout = Layout(geometry)
        self._cranes, self._pads = geometry.cranes, geometry.pads
        self._clearance_m = geometry.project.settings.clearance_m

    def observe(self, event: Event) -> None:
        self.layout.observe(event)

    def ask(self, question: q.Asks[q.A], time_s: int) -> q.A:
        self.layout.now_s = time_s
        return self._answer(question, time_s)

    def blockage(self, mesh: Mesh, crane: Crane, start: Pose | Point, goal: Point) -> q.Blockage:
        """From a bare point, the crane must be able to turn there."""

        def opens(mesh: Mesh) -> bool:
            return bool(
                route_from(mesh, crane, start, goal) if isinstance(start, Pose) else shortest_route(mesh, start, goal)
            )

        def weight(id: str) -> int:
            return _FACILITY if id in self.layout.facilities else _MODULE if id in self.geometry.modules else _FIXTURE

        return what_blocks(mesh, (start.point if isinstance(start, Pose) else start, goal), opens, weight)

    @singledispatchmethod
    def _answer(self, question: object, time_s: int) -> Any:
        raise TypeError(f"{question!r} is not a question about the site")

    @_answer.register
    def _route(self, question: q.Route, time_s: int) -> q.Passage:
        return Traffic(self.layout, question.fleet).route(question.crane, self._pads[question.pad].point)

    @_answer.register
    def _make_room(self, question: q.MakeRoom, time_s: int) -> q.Passage:
        def place(crane: Crane) -> list[Footprint]:
            if question.thing == question.keep:
                radius_m = self._cranes[question.keep].swing_radius_m
                return [Footprint("", swing_circle(radius_m, self._pads[question.pad].point))]
            if question.path:
                return [self.layout.work_area(question.keep, question.pad, question.thing, question.path)]
            return self.geometry.access(crane).footprints(self.layout.find(question.thing))

        fleet = tuple(crane for crane in question.fleet if crane.crane != question.thing)  # it has yet to arrive
        return Traffic(self.layout, fleet).make_room(place, question.keep, may_leave=bool(question.path))

    @_answer.register
    def _who_must_stop(self, question: q.WhoMustStop, time_s: int) -> q.Names:
        return q.Names(tuple(Traffic(self.layout, question.fleet).who_must_stop(question.stopping)))

    @_answer.register
    def _reach(self, question: q.Reach, time_s: int) -> q.Way:
        """A way through the finished plant is sought first: no module threatens it, and that mesh seldom changes."""
        crane, goal = self._cranes[question.crane], self._pads[question.pad].point
        final = self.layout.final_mesh(crane, question.facilities, question.until_s)
        if final.can_turn(question.start.point) and route_from(final, crane, question.start, goal, any_will_do=True):
            return q.Way(True)
        mesh = self.layout.lasting_mesh(crane, question.modules, question.facilities, question.until_s)
        if not (route := route_from(mesh, crane, question.start, goal, any_will_do=True)):
            return q.Way(False)
        beside = final.near(shapely.LineString(route), final.gauge.turn_m * 1.1)
        return q.Way(True, tuple(dict.fromkeys(each.id for each in beside if each not in mesh.footprints)))

    @_answer.register
    def _distance(self, question: q.Distance, time_s: int) -> q.Length:
        crane = self._cranes[question.crane]
        route = route_from(self.layout.mesh(crane, time_s), crane, question.start, self._pads[question.pad].point)
        return q.Length(round(length_m(route), 3) if route else None)

    @_answer.register
    def _what_blocks(self, question: q.WhatBlocks, time_s: int) -> q.Blockage:
        crane = self._cranes[question.crane]
        things = [*self.layout.things(time_s), *self.layout.arriving_to_stay(question.until_s)]
        mesh = self.layout.mesh_of(crane, [*things, *map(self.geometry.solid, question.modules)])
        return self.blockage(mesh, crane, question.start, self._pads[question.pad].point)

    @_answer.register
    def _drop(self, question: q.Drop, time_s: int) -> q.Names:
        solid = self.geometry.solid(question.facility, question.box)
        under = []
        for where in question.fleet:
            crane, pose = self._cranes[where.crane], where.track[0].pose
            parts = [part.polygon for part in self.geometry.access(crane).footprints(solid)]
            if area := self.layout.work_areas.get(crane.id):
                is_under = shapely.dwithin(area.polygon, solid.outline, self._clearance_m)
            else:
                is_under = any(map(tracks(crane, pose).intersects, parts))
            under += [crane.id] * bool(is_under)
        return q.Names(tuple(under))

    @_answer.register
    def _room_to_assemble(self, question: q.RoomToAssemble, time_s: int) -> q.Names:
        crane = self._cranes[question.crane]
        near = self.layout.mesh(crane, question.until_s).near(tracks(crane, question.pose), self._clearance_m)
        return q.Names(tuple(dict.fromkeys(footprint.id for footprint in near)))

    @_answer.register
    def _clear_lift(self, question: q.ClearLift, time_s: int) -> q.LiftPath:
        return clear_lift(self.layout, question)

    @_answer.register
    def _could_lift(self, question: q.CouldLift, time_s: int) -> q.LiftPath:
        return could_lift(self.layout, question)

    @_answer.register
    def _supports(self, question: q.Supports, time_s: int) -> q.Resting:
        geometry = self.geometry
        late = {*geometry.modules, *(obstacle.id for obstacle in geometry.project.obstacles if obstacle.since)}
        return q.Resting(
            tuple((id, under) for id in geometry.modules for under in supports(geometry, id) if under in late)
        )

    @_answer.register
    def _propose_pads(self, question: q.ProposePads, time_s: int) -> q.Points:
        return q.Points(tuple(propose_pads(self.layout, question, time_s)))

    @_answer.register
    def _ground_level(self, question: q.GroundLevel, time_s: int) -> q.Level:
        return q.Level(self.geometry.ground.level(*self._pads[question.pad].point))
