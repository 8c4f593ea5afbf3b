"""What stands on the site now. It follows the event stream, never the screen."""

from collections.abc import Iterable

import shapely

from bridge.equipment import Envelope
from bridge.events import Event, LoadPose, ModuleState, PlaceState
from bridge.project import Point
from bridge.timeline import Timeline

from .geometry import Geometry
from .lifting.work_area import work_area
from .routing.access import access
from .routing.footprints import Footprint
from .routing.mesh import Mesh
from .survey.power import Conductor
from .survey.solid import Solid
from .survey.whole_site import Survey, Thing, remembered


class Layout:
    """It begins as the plan has it on the start date, or on the status date. A module stands from its hook-on."""

    def __init__(self, geometry: Geometry) -> None:
        self.geometry, self.survey, project = geometry, geometry.survey, geometry.project
        self.standing: dict[str, Thing] = {row.id: self.survey.solid(row.id) for row in project.modules if row.set_on}
        self.facilities = {facility.id for facility in project.facilities}
        self._leaving = {row.id for row in project.dated if row.until}
        self._due_s = {row.id: project.seconds(row.since) for row in project.dated if row.since}
        self._awaited: dict[str, Thing] = {}
        for row in project.dated:
            if (stage := project.stage(row, project.begin_s)) != "gone":
                things = self.standing if stage == "present" else self._awaited
                things[row.id] = self.survey.thing(row.id, getattr(row, "box", None))
        self._planned = {row.id for row in project.dated}
        self.work_areas: dict[str, Footprint] = {}
        """For each crane that is lifting, the ground that its lift takes up."""
        self.now_s = project.begin_s
        """Something that was due before now is waiting for a crane to leave its place, and is in nobody's way."""
        self._meshes: dict[tuple, Mesh] = {}
        self._final_meshes: dict[tuple, Mesh] = {}
        self._movable: list[Thing] | None = None

    @classmethod
    def at(cls, geometry: Geometry, timeline: Timeline, time_s: float) -> "Layout":
        """Return what stood, or will stand, at this time of a run."""
        layout = cls(geometry)
        for state in standing_at(timeline, time_s):
            layout.observe(Event(int(time_s), state))
        return layout

    def observe(self, event: Event) -> None:
        match event.state:
            case ModuleState(id, "lifting", _, lift) if lift:
                self.standing[id] = self.survey.solid(id)
                self.work_areas[lift.crane] = self.work_area(lift.crane, lift.pad, id, lift.path)
            case ModuleState(id, "set", _, lift):
                self.work_areas.pop(lift.crane if lift else "", None)
                if id in self.standing:
                    return
                self.standing[id] = self.survey.solid(id)
            case PlaceState(id, stage, box):
                if id not in self._leaving:
                    self._final_meshes.clear()
                self.standing.pop(id, None)
                self._awaited.pop(id, None)
                self._movable = None
                if id not in self._planned:
                    self.facilities.add(id)
                if stage != "gone":
                    (self.standing if stage == "present" else self._awaited)[id] = self.survey.thing(id, box)
            case _:
                return
        self._meshes.clear()

    def find(self, id: str) -> Thing:
        """Return the thing where it stands, or where it will."""
        return self.standing.get(id) or self._awaited.get(id) or self.survey.thing(id)

    def work_area(self, crane: str, pad: str, module: str, path: tuple[LoadPose, ...]) -> Footprint:
        """Return the ground that another crane must keep the site's clearance from during this lift."""
        row, survey = self.geometry.cranes[crane], self.survey
        margin_m = survey.lift_clearance_m - survey.clearance_m if row.chart or row.boom_m else 0
        return work_area(survey, crane, row.envelope, self.geometry.pads[pad].point, module, path, margin_m)

    def things(self, until_s: float) -> list[Thing]:
        """Return what stands now, and what is due by `until_s`."""
        return [*self.standing.values(), *self._due(until_s)]

    def known_near(self, centre: Point, radius_m: float) -> list[Thing]:
        """Return all that stands near the point, is still awaited there, or is a module that will be set there."""
        survey, standing, awaited = self.survey, self.standing, self._awaited
        if self._movable is None:
            ids = (*sorted(self.facilities), *survey.conductors)
            self._movable = [self.find(id) for id in ids if id in standing or id in awaited]
        unmoving = _unmoving_near(survey, centre, radius_m)
        return [
            *(each for each in unmoving if each.id in standing or each.id in survey.modules or each.id in awaited),
            *_near(survey, tuple(self._movable), centre, radius_m),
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

    def mesh(self, envelope: Envelope, until_s: float) -> Mesh:
        """Return the mesh of what stands now, and what is due by `until_s`."""
        key = (envelope, *self._due(until_s))
        if key not in self._meshes:
            self._meshes[key] = self.mesh_of(envelope, self.things(until_s))
        return self._meshes[key]

    def lasting_mesh(
        self, envelope: Envelope, modules: Iterable[str], facilities: bool = True, until_s: int | None = None
    ) -> Mesh:
        """Return the mesh of what `lasts`, with those modules set too."""
        lasting = [each for id, each in (self.standing | self._awaited).items() if self.lasts(id, facilities, until_s)]
        return self.mesh_of(envelope, [*lasting, *map(self.survey.solid, modules)])

    def final_mesh(self, envelope: Envelope, facilities: bool, until_s: int | None = None) -> Mesh:
        """Return the lasting mesh once every module is set."""
        key = (envelope, facilities, *self.arriving_to_stay(until_s))
        if key not in self._final_meshes:
            self._final_meshes[key] = self.lasting_mesh(envelope, self.survey.modules, facilities, until_s)
        return self._final_meshes[key]

    def mesh_of(self, envelope: Envelope, things: Iterable[Thing]) -> Mesh:
        return access(self.survey, envelope).mesh_of(things)

    def _due(self, until_s: float) -> list[Thing]:
        return [thing for id, thing in self._awaited.items() if self.now_s <= self._due_s[id] <= until_s]


def standing_at(timeline: Timeline, time_s: float) -> list[PlaceState | ModuleState]:
    """Return the states that decide a run's layout at this time."""
    places = (history.at(time_s) for history in timeline.places.values() if history.times_s[0] <= time_s)
    return [*places, *(ModuleState(id, "set") for id, lift in timeline.lifts.items() if lift.start_s <= time_s)]


@remembered(4096)
def _unmoving_near(survey: Survey, centre: Point, radius_m: float) -> list[Solid]:
    return survey.unmoving_near(shapely.Point(centre), radius_m)


@remembered(4096)
def _near(_survey: Survey, things: tuple[Thing, ...], centre: Point, radius_m: float) -> list[Thing]:
    gaps_m = shapely.distance(shapely.Point(centre), [thing.outline for thing in things]) if things else ()
    reaches_m = (radius_m + (thing.working_m if isinstance(thing, Conductor) else 0) for thing in things)
    return [thing for thing, gap_m, reach_m in zip(things, gaps_m, reaches_m, strict=True) if gap_m <= reach_m]
