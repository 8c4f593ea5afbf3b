"""What stands on the site now. It follows the event stream, never the screen."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import compress

import numpy as np
import shapely

from bridge.events import Event, ModuleState, PlaceState
from bridge.project import Box, Crane, Pad, Point

from .geometry import Geometry, Thing
from .lifting.paths import Path, seen_from, work_area
from .routing.footprints import Footprint
from .routing.mesh import Mesh


class Layout:
    """It begins as the plan has it on the start date, or on the status date. A module stands from its hook-on."""

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        project = geometry.project
        self.standing: dict[str, Thing] = {m.id: geometry.solid(m.id) for m in project.modules if m.set_on}
        self.facilities = {facility.id for facility in project.facilities}
        self._leaving = {row.id for row in project.dated if row.until}
        self._due_s: dict[str, int] = {}
        self._awaited: dict[str, Thing] = {}
        for row in project.dated:
            if row.since and project.seconds(row.since) > project.begin_s:
                self._due_s[row.id], self._awaited[row.id] = project.seconds(row.since), geometry.thing(row.id)
            elif not row.until or project.seconds(row.until) > project.begin_s:
                self.standing[row.id] = geometry.thing(row.id)
        self._planned = {row.id for row in project.dated}
        self._changing = self.facilities | geometry.conductors.keys()
        self.work_areas: dict[str, Footprint] = {}
        """Of the cranes that are lifting."""
        self.now_s = project.begin_s
        """Something that was due before now is waiting for a crane to leave its place, and is in nobody's way."""
        self._meshes: dict[tuple, Mesh] = {}
        self._final_meshes: dict[tuple, Mesh] = {}

    def observe(self, event: Event) -> None:
        match event.state:
            case ModuleState(id, "lifting", _, lift) if lift:
                self.standing[id] = self.geometry.solid(id)
                self.work_areas[lift.crane] = self.work_area(lift.crane, lift.pad, id, lift.path)
            case ModuleState(id, "set", _, lift):
                self.work_areas.pop(lift.crane if lift else "", None)
                if id in self.standing:
                    return
                self.standing[id] = self.geometry.solid(id)
            case PlaceState(id, stage, box):
                if id not in self._leaving:
                    self._final_meshes.clear()
                self.standing.pop(id, None)
                self._awaited.pop(id, None)
                if id not in self._planned:
                    self.facilities.add(id)
                    self._changing.add(id)
                if stage != "gone":
                    (self.standing if stage == "present" else self._awaited)[id] = self.geometry.thing(id, box)
            case _:
                return
        self._meshes.clear()

    def find(self, id: str) -> Thing:
        """Where it stands, or where it will."""
        return self.standing.get(id) or self._awaited.get(id) or self.geometry.thing(id)

    def work_area(self, crane: str, pad: str, module: str, path: Path) -> Footprint:
        geometry = self.geometry
        return _work_area(geometry.cranes[crane], geometry.pads[pad], geometry.modules[module].box, path)

    def things(self, until_s: float) -> list[Thing]:
        """What stands now, and what is due by `until_s`."""
        return [*self.standing.values(), *self._due(until_s)]

    def around(self, centre: Point, radius_m: float, until_s: float) -> frozenset[Thing]:
        """Those of `things` that a lift of this radius must mind."""
        unmoving = (self.standing.get(id) for id in self.geometry.unmoving_around(centre, radius_m))
        others = [self.standing[id] for id in self._changing if id in self.standing] + self._due(until_s)
        outlines = np.array([thing.outline for thing in others], object)
        within = shapely.dwithin(
            outlines, shapely.Point(centre), [radius_m + self.geometry.margin_m(t) for t in others]
        )
        return frozenset((*filter(None, unmoving), *compress(others, within)))

    def mesh(self, crane: Crane, until_s: float) -> Mesh:
        key = (self.geometry.access(crane), *self._due(until_s))
        if key not in self._meshes:
            self._meshes[key] = self.mesh_of(crane, self.things(until_s))
        return self._meshes[key]

    def lasting_mesh(self, crane: Crane, modules: Iterable[str], facilities: bool = True) -> Mesh:
        """With those modules set too, and without whatever will leave by itself."""
        gone = self._leaving if facilities else self._leaving | self.facilities
        lasting = [thing for id, thing in self.standing.items() if id not in gone]
        return self.mesh_of(crane, [*lasting, *map(self.geometry.solid, modules)])

    def final_mesh(self, crane: Crane, facilities: bool) -> Mesh:
        """The lasting mesh once every module is set."""
        key = (self.geometry.access(crane), facilities)
        if key not in self._final_meshes:
            self._final_meshes[key] = self.lasting_mesh(crane, self.geometry.modules, facilities)
        return self._final_meshes[key]

    def mesh_of(self, crane: Crane, things: Iterable[Thing]) -> Mesh:
        access = self.geometry.access(crane)
        return access.meshes.of(frozenset(access.terrain).union(*map(access.footprints, things)))

    def _due(self, until_s: float) -> list[Thing]:
        return [thing for id, thing in self._awaited.items() if self.now_s <= self._due_s[id] <= until_s]


@lru_cache(maxsize=1024)
def _work_area(crane: Crane, pad: Pad, box: Box, path: Path) -> Footprint:
    return Footprint(crane.id, work_area(crane, pad, box, path or (seen_from(pad, (box.x_m, box.y_m), 0, None),)))
