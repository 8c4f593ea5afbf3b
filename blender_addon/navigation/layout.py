"""What stands on the site now. It follows the event stream, never the screen."""

from collections.abc import Iterable

import shapely

from bridge.equipment import Envelope
from bridge.events import Event, LoadPose, ModuleState, PlaceState
from bridge.project import Crane, Point

from .geometry import Geometry, Thing
from .lifting.swings import PlanPose
from .lifting.work_area import work_area
from .routing.footprints import Footprint
from .routing.mesh import Mesh
from .survey.power import Conductor

_WORK_AREAS_KEPT = 4096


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
                if stage != "gone":
                    (self.standing if stage == "present" else self._awaited)[id] = self.geometry.thing(id, box)
            case _:
                return
        self._meshes.clear()

    def find(self, id: str) -> Thing:
        """Where it stands, or where it will."""
        return self.standing.get(id) or self._awaited.get(id) or self.geometry.thing(id)

    def work_area(self, crane: str, pad: str, module: str, path: tuple[LoadPose, ...]) -> Footprint:
        """Return the ground that another crane must keep the site's clearance from during this lift."""
        geometry = self.geometry

        def cover(key: tuple[str, str, str, tuple[LoadPose, ...]]) -> Footprint:
            crane, centre, box = geometry.cranes[key[0]], geometry.pads[key[1]].point, geometry.modules[key[2]].box
            path = key[3] or (PlanPose.of(centre, (box.x_m, box.y_m), box.rotation_deg).at(0),)
            settings = geometry.project.settings
            margin_m = settings.lift_clearance_m - settings.clearance_m if crane.chart or crane.boom_m else 0
            return Footprint(crane.id, work_area(Envelope.of(crane), centre, box, path, margin_m))

        return geometry.memo("work areas", cover, _WORK_AREAS_KEPT)[crane, pad, module, path]

    def things(self, until_s: float) -> list[Thing]:
        """What stands now, and what is due by `until_s`."""
        return [*self.standing.values(), *self._due(until_s)]

    def known_near(self, centre: Point, radius_m: float) -> list[Thing]:
        """Return all that stands near the point, is still awaited there, or is a module that will be set there."""
        geometry, point = self.geometry, shapely.Point(centre)
        unmoving = geometry.unmoving_near(point, radius_m)
        others = (
            self.standing.get(id) or self._awaited.get(id) for id in (*sorted(self.facilities), *geometry.conductors)
        )
        return [
            *(s for s in unmoving if s.id in geometry.modules or s.id in self.standing or s.id in self._awaited),
            *(thing for thing in others if thing and _is_within(thing, point, radius_m)),
        ]

    def stands_by(self, id: str, until_s: float) -> bool:
        """Tell whether the thing stands now or is due by that time."""
        return id in self.standing or (id in self._awaited and self.now_s <= self._due_s[id] <= until_s)

    def lasts(self, id: str, facilities: bool = True, until_s: int | None = None) -> bool:
        """Tell whether the thing is there for good: it stands, or is due by `until_s`, and has no leaving date."""
        if id in self._leaving or (id in self.facilities and not facilities):
            return False
        return id in self.standing or (until_s is not None and id in self._awaited and self._due_s[id] <= until_s)

    def arriving_to_stay(self, until_s: int | None) -> list[Thing]:
        return [thing for id, thing in self._awaited.items() if self.lasts(id, until_s=until_s)]

    def mesh(self, crane: Crane, until_s: float) -> Mesh:
        key = (self.geometry.access(crane), *self._due(until_s))
        if key not in self._meshes:
            self._meshes[key] = self.mesh_of(crane, self.things(until_s))
        return self._meshes[key]

    def lasting_mesh(
        self, crane: Crane, modules: Iterable[str], facilities: bool = True, until_s: int | None = None
    ) -> Mesh:
        """Return the mesh of what `lasts`, with those modules set too."""
        lasting = [t for id, t in (self.standing | self._awaited).items() if self.lasts(id, facilities, until_s)]
        return self.mesh_of(crane, [*lasting, *map(self.geometry.solid, modules)])

    def final_mesh(self, crane: Crane, facilities: bool, until_s: int | None = None) -> Mesh:
        """Return the lasting mesh once every module is set."""
        key = (self.geometry.access(crane), facilities, *self.arriving_to_stay(until_s))
        if key not in self._final_meshes:
            self._final_meshes[key] = self.lasting_mesh(crane, self.geometry.modules, facilities, until_s)
        return self._final_meshes[key]

    def mesh_of(self, crane: Crane, things: Iterable[Thing]) -> Mesh:
        access = self.geometry.access(crane)
        return access.meshes.of(frozenset(access.terrain).union(*map(access.footprints, things)))

    def _due(self, until_s: float) -> list[Thing]:
        return [thing for id, thing in self._awaited.items() if self.now_s <= self._due_s[id] <= until_s]


def _is_within(thing: Thing, point: shapely.Point, radius_m: float) -> bool:
    return thing.outline.distance(point) <= radius_m + (thing.working_m if isinstance(thing, Conductor) else 0)
