"""Where each crane of a fleet can drive while the others stand."""

from collections.abc import Iterable

import shapely

from bridge.events import Pose
from bridge.project import Point
from bridge.questions import Whereabouts

from ..layout import Layout
from ..lifting.work_area import swing_circle
from ..routing.driving import comes_within, drive, route_from, tracks
from ..routing.footprints import Footprint
from ..routing.mesh import TOLERANCE_M
from .timetable import Timetable, Track

_STANDS_KEPT = 512


class Roads:
    """To the other cranes, one that stands is its swing circle, or its work area while it lifts."""

    def __init__(self, layout: Layout, fleet: tuple[Whereabouts, ...]) -> None:
        self.layout, self.cranes = layout, layout.geometry.cranes
        self.clearance_m = layout.geometry.project.settings.clearance_m
        self.fleet = {crane.crane: crane for crane in fleet}
        self.timetable = Timetable(self.cranes, self.clearance_m, {crane.crane: crane.track for crane in fleet})
        """As things are when the question is asked."""

    def trip(self, plan: Timetable, name: str, goal: Point, avoid: Iterable[Footprint] = ()) -> Track | None:
        """Return the shortest trip from the end of the crane's track that misses what is due before it arrives."""
        crane, start, avoid = self.cranes[name], plan.end(name), list(avoid)
        mesh = self.layout.mesh(crane, start.time_s)
        while route := route_from(mesh.plus(avoid), crane, start.pose, goal):
            trip = drive(crane, start, route, self.layout.geometry.ground)
            on_arrival = self.layout.mesh(crane, trip[-1].time_s)
            if on_arrival.footprints <= mesh.footprints:
                return trip
            mesh = on_arrival
        return None

    def stand(self, plan: Timetable, name: str) -> Footprint:
        """Return the ground that the crane takes up at the end of its track."""
        geometry = self.layout.geometry

        def cover(key: tuple[str, Pose]) -> Footprint:
            crane, pose = geometry.cranes[key[0]], key[1]
            return Footprint(crane.id, swing_circle(crane.swing_radius_m, pose.point), tracks(crane, pose))

        stands = geometry.memo("standing cranes", cover, _STANDS_KEPT)
        return self.layout.work_areas.get(name) or stands[name, plan.end(name).pose]

    def stands_of_others(self, plan: Timetable, crane: str, unmovable_only: bool = False) -> list[Footprint]:
        others = (name for name, other in self.fleet.items() if not (unmovable_only and other.movable))
        return [self.stand(plan, name) for name in others if name != crane]

    def standing_on(self, plan: Timetable, crane: str, trip: Track) -> list[str]:
        """Return the other cranes that end up standing in the way of this trip."""
        line = line_of(trip)
        return [
            other
            for other in self.fleet
            if other != crane
            and shapely.dwithin(line, circle := self.stand(plan, other).polygon, plan.apart_m(crane, other))
            and comes_within(self.cranes[crane], trip, circle, self.clearance_m)
        ]

    def is_on(self, plan: Timetable, name: str, area: shapely.Geometry) -> bool:
        """Tell whether the crane, or the lift that it is making, comes within the clearance of the area."""
        if work_area := self.layout.work_areas.get(name):
            return bool(shapely.dwithin(work_area.polygon, area, max(self.clearance_m - TOLERANCE_M, 0)))
        return comes_within(self.cranes[name], plan.tracks[name], area, self.clearance_m)


def line_of(track: Track) -> shapely.Geometry:
    return shapely.LineString([track[0].pose.point, *(waypoint.pose.point for waypoint in track)])
