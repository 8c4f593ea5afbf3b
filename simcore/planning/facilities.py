"""Where the facilities that are free to move should stand: as near to their places as the lifts allow."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from bridge.project import Facility, Project
from bridge.timeline import Timeline

from ..jobs import Worksite
from ..results import keep_clear
from ..results.clear_ground import under_loads
from ..results.plan_shapes import outline
from .trials import timeline_of

_STEP_M = 2.0


@dataclass(frozen=True)
class PlaceFacilities:
    """Run the plan without them, and put each where no crane drives and no load passes during any of those runs."""

    plan: Project
    seeds: tuple[int, ...]

    def run(self, worksite: Worksite) -> Project:
        plan = self.plan
        placed = [facility for facility in plan.facilities if not facility.free_to_move]
        runs = [timeline_of(worksite, replace(plan, facilities=tuple(placed)), seed) for seed in self.seeds]
        moved = {}
        for facility in (facility for facility in plan.facilities if facility.free_to_move):
            others = [outline(row) for row in (*plan.modules, *plan.obstacles, *plan.zones, *placed)]
            moved[facility.id] = _nearest_free(plan, facility, _needed(runs, facility), shapely.union_all(others))
            placed.append(moved[facility.id])
        return replace(plan, facilities=tuple(moved.get(facility.id, facility) for facility in plan.facilities))


def _needed(runs: list[Timeline], facility: Facility) -> shapely.Geometry:
    project = runs[0].project
    start_s = project.seconds(facility.since) if facility.since else project.begin_s
    spans_s = [(start_s, project.seconds(facility.until) if facility.until else run.end_s + 1) for run in runs]
    areas = (
        area
        for run, span_s in zip(runs, spans_s, strict=True)
        for area in (*keep_clear(run, *span_s), *under_loads(run, *span_s))
    )
    return shapely.union_all(list(areas))


def _nearest_free(plan: Project, facility: Facility, needed: shapely.Geometry, built: shapely.Geometry) -> Facility:
    """It stays where it is if the lifts do not need that ground, or if there is no free place at all."""
    shape = outline(facility)
    if not shape.intersects(needed):
        return facility
    taken, bounds = needed.union(built.buffer(plan.settings.clearance_m)), np.reshape(plan.settings.bounds_m, (2, 2))
    shapely.prepare(taken)
    least, most = bounds - np.reshape(shape.bounds, (2, 2))
    steps = [
        np.arange(np.ceil(low / _STEP_M), high // _STEP_M + 1) * _STEP_M for low, high in zip(least, most, strict=True)
    ]
    shifts = np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 2)
    shifts = shifts[~shapely.contains_xy(taken, *(shifts + shapely.get_coordinates(shape.point_on_surface())).T)]
    for east_m, north_m in shifts[np.argsort(np.hypot(*shifts.T), kind="stable")].tolist():
        box = replace(facility.box, x_m=round(facility.box.x_m + east_m, 3), y_m=round(facility.box.y_m + north_m, 3))
        if not taken.intersects(there := outline(facility, box)):
            return replace(facility, box=box, wkt=shapely.to_wkt(there, rounding_precision=3) if facility.wkt else "")
    return facility
