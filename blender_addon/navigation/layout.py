"""What stands on the site now. It follows the event stream, never the screen."""

from collections.abc import Iterable

from bridge.events import Event, ModuleState, PlaceState
from bridge.project import Crane

from .geometry import Geometry, Thing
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
        self._meshes: dict[tuple, Mesh] = {}

    def observe(self, event: Event) -> None:
        match event.state:
            case ModuleState(id, "lifting" | "set") if id not in self.standing:
                self.standing[id] = self.geometry.solid(id)
            case PlaceState(id, stage, box):
                self.standing.pop(id, None)
                self._awaited.pop(id, None)
                if id not in self._planned:
                    self.facilities.add(id)
                if stage != "gone":
                    (self.standing if stage == "present" else self._awaited)[id] = self.geometry.thing(id, box)
            case _:
                return
        self._meshes.clear()

    def find(self, id: str) -> Thing:
        """Where it stands, or where it will."""
        return self.standing.get(id) or self._awaited.get(id) or self.geometry.thing(id)

    def things(self, until_s: float) -> list[Thing]:
        """What stands now, and what is due by `until_s`."""
        return [*self.standing.values(), *self._due(until_s)]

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

    def mesh_of(self, crane: Crane, things: Iterable[Thing]) -> Mesh:
        access = self.geometry.access(crane)
        return access.meshes.of(frozenset(access.terrain).union(*map(access.footprints, things)))

    def _due(self, until_s: float) -> list[Thing]:
        return [thing for id, thing in self._awaited.items() if self._due_s[id] <= until_s]
