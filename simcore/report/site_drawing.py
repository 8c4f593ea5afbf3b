"""The site as an SVG drawing: metres from its north-west corner, as browsers draw in single precision."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import shapely

from bridge.events import Waypoint
from bridge.project import Point, Shaped
from bridge.shown_units import Unit
from bridge.timeline import Timeline

from ..results.plan_shapes import outline, stays

_SHEET_ASPECT = 1.5


@dataclass(frozen=True)
class SvgShape:
    """A drawn shape, which is shown from `since_s` until `until_s`. None means that the time never comes."""

    id: str
    kind: str
    path: str
    since_s: int | None
    until_s: int | None = None


@dataclass(frozen=True)
class ViewBox:
    """The part of the drawing that is shown."""

    x: float
    y: float
    width: float
    height: float

    def __str__(self) -> str:
        return f"{self.x:.1f} {self.y:.1f} {self.width:.1f} {self.height:.1f}"

    @property
    def em(self) -> float:
        """Return a size of text that can be read when the view fills a page."""
        return round(max(self.width, self.height * 1.5) / 90, 2)

    def scale_m(self, length: Unit) -> float:
        """Return a length for the scale bar that is round in this unit."""
        longest = self.width / 5 / length.size
        power = 10 ** math.floor(math.log10(longest))
        return length.size * max(step * power for step in (1, 2, 5) if step * power <= longest)


class SiteDrawing:
    def __init__(self, timeline: Timeline) -> None:
        self._project = project = timeline.project
        self._west, south, east, self._north = project.settings.bounds_m
        self.width, self.height = east - self._west, self._north - south
        margin = max(self.width, self.height) / 40
        self.view = ViewBox(-margin, -margin, self.width + 2 * margin, self.height + 3 * margin)
        self.colours = {crane.id: project.colour(crane) for crane in project.cranes}
        self.pads = {pad.id: self.point(pad.point) for pad in project.pads}
        on_site = (shapely.clip_by_rect(outline(row), *project.settings.bounds_m) for row in project.scenery)
        self.scenery = [self.path(shape) for shape in on_site if not shape.is_empty]
        largest_first = sorted(stays(timeline), key=lambda stay: -stay.outline.area)
        shells = {row.id: self.path(_shell(row)) for row in project.obstacles}
        self.places = [
            SvgShape(s.id, s.kind, self.path(s.outline) + shells.get(s.id, ""), s.since_s, s.until_s)
            for s in largest_first
        ]
        self.modules = {
            module.id: SvgShape(module.id, "module", self.path(outline(module)), _set_s(timeline, module.id))
            for module in sorted(project.modules, key=lambda module: module.box.z_m)
        }

    def point(self, point: Iterable[float]) -> Point:
        x_m, y_m = point
        return round(x_m - self._west, 2), round(self._north - y_m, 2)

    def view_of(self, points: Iterable[Iterable[float]], margin_m: float) -> ViewBox:
        """Return a view round these site points, in the proportions of a sheet's drawing."""
        xs, ys = zip(*points, strict=True)
        west, south, east, north = min(xs), min(ys), max(xs), max(ys)
        width = max(east - west + 2 * margin_m, (north - south + 2 * margin_m) * _SHEET_ASPECT)
        x, y = self.point(((west + east) / 2, (south + north) / 2))
        return ViewBox(x - width / 2, y - width / _SHEET_ASPECT / 2, width, width / _SHEET_ASPECT)

    def path(self, shape: shapely.Geometry) -> str:
        if isinstance(shape, shapely.Polygon):
            oriented = shapely.orient_polygons(shape)  # so that paths can be joined, and holes stay holes
            rings = (oriented.exterior, *oriented.interiors)
            return "".join(self.line(shapely.get_coordinates(ring)[:-1].tolist()) + "Z" for ring in rings)
        if isinstance(shape, shapely.LineString | shapely.Point):
            return self.line(shape.coords)
        return "".join(map(self.path, shapely.get_parts(shape)))

    def line(self, points: Iterable[Iterable[float]]) -> str:
        return "M" + " ".join(f"{x_m - self._west:.2f},{self._north - y_m:.2f}" for x_m, y_m in points)

    def route(self, waypoints: Iterable[Waypoint]) -> str:
        return self.line(waypoint.pose.point for waypoint in waypoints)


def _shell(row: Shaped) -> shapely.Geometry:
    """Return the round shell of a tank in a square box, inside the plinth that cranes avoid. Other things have none."""
    box = row.box
    if row.component.lower() != "tank" or row.wkt or not math.isclose(box.length_m, box.width_m, rel_tol=0.1):
        return shapely.MultiPolygon()
    return shapely.Point(box.x_m, box.y_m).buffer(0.46 * min(box.length_m, box.width_m), quad_segs=8)


def _set_s(timeline: Timeline, module: str) -> int | None:
    history = timeline.modules.get(module)
    changes = zip(history.times_s, history.states, strict=True) if history else ()
    return next((time_s for time_s, state in changes if state.stage == "set"), None)
