"""Whether a lift is clear of what stands round it, and along which path."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import shapely

from bridge.project import Box, Crane, Module, Pad
from bridge.questions import LiftPath

from ..geometry import Geometry, Thing
from ..routing.blockers import listed
from ..routing.mesh import TOLERANCE_M
from ..survey.power import Conductor
from ..survey.solid import Solid
from .paths import SAMPLE_M, Boom, Path, at_height, load_outline, load_sweep, seen_from, swings, work_area

HOOK_TO_TIP_M = 3.0
"""The hook block, and the rope above it that keeps it from the boom head."""
MEASURED_M = 10.0
"""A boom's clearance is measured up to this far."""
_POINT, _FAN_ERROR_M = Box(0, 0, 0, 0.1, 0.1, 0), 1.0
"""A load whose work area is the fan that the boom sweeps, and how far that fan's chords may cut into it."""
_SEATING_M = 0.25
"""How far a module's supports may reach up into it."""


def stands_in_place(geometry: Geometry, module: str, others: Iterable[Solid]) -> list[str]:
    """Those that the module could not be lowered past. Its neighbours may touch it."""
    solid = geometry.solid(module)
    return _in_shaft(geometry, solid.outline, solid.box.z_m, others)


def _in_shaft(geometry: Geometry, outline: shapely.Geometry, floor_m: float, solids: Iterable[Solid]) -> list[str]:
    near = [solid for solid in solids if solid.top_m > floor_m + _SEATING_M and solid.outline.intersects(outline)]
    inside = outline.buffer(-geometry.project.settings.cell_m / 2, join_style="mitre") if near else outline
    shaft = outline if inside.is_empty else inside
    return sorted(solid.id for solid in near if solid.top_within(shaft) > floor_m + _SEATING_M)


class LiftStudy:
    """One crane on one pad with one module, among `things`."""

    def __init__(self, geometry: Geometry, crane: Crane, pad: Pad, module: Module, things: Iterable[Thing]) -> None:
        self._geometry, self._crane, self._pad, self._module = geometry, crane, pad, module
        self._wanted_m = geometry.project.settings.lift_clearance_m
        ordered = sorted(things, key=lambda thing: thing.id)
        self._solids = [thing for thing in ordered if isinstance(thing, Solid) and thing.id not in geometry.zones]
        self._lines = [thing for thing in ordered if isinstance(thing, Conductor)]
        box = module.box
        self._set = seen_from(pad, (box.x_m, box.y_m), box.z_m, box.rotation_deg)
        pick = pad.pick_point
        self._pick = pick and seen_from(pad, pick, geometry.ground.level(*pick), pad.pick_rotation_deg)
        self._swings: list[Path] = list(swings(self._pick, self._set)) if self._pick else [(self._set,)]

    def unchecked(self, facilities: frozenset[str]) -> LiftPath:
        """For a crane with no chart. The module must only have its place, and not land on the crane."""
        refusal = self._too_close(math.hypot(self._crane.width_m, self._crane.length_m) / 2)
        refusal = refusal or self._place_taken([solid for solid in self._solids if solid.id in facilities])
        swing = self._swings[0]
        return refusal or LiftPath(at_height(swing, self._height(load_sweep(self._pad, self._module.box, swing))[0]))

    def checked(self, boom_m: float) -> LiftPath:
        """The first clear path, trying the shorter slew first; or else why the first is not clear."""
        boom = Boom(self._crane, boom_m, self._pad, self._geometry.ground.level(*self._pad.point))
        for pose in filter(None, (self._set, self._pick)):
            if not boom.reaches(pose.radius_m):
                return LiftPath(reason=f"a {boom_m:g} m boom cannot work at {pose.radius_m:.0f} m")
        refusal = self._too_close(self._crane.swing_radius_m) or self._place_taken(self._solids) or self._pick_taken()
        if refusal:
            return refusal
        refusals = []
        for swing in self._swings:
            result = self._along(boom, swing)
            if result.path:
                return result
            refusals.append(result)
        return refusals[0]

    def _too_close(self, radius_m: float) -> LiftPath | None:
        needs_m = radius_m + self._geometry.project.settings.clearance_m
        gap_m = self._geometry.solid(self._module.id).outline.distance(shapely.Point(self._pad.point))
        if gap_m < needs_m - TOLERANCE_M:
            return LiftPath(reason=f"the module lands {gap_m:.1f} m from the slew centre, which needs {needs_m:.1f} m")
        return None

    def _place_taken(self, solids: list[Solid]) -> LiftPath | None:
        return _occupied(stands_in_place(self._geometry, self._module.id, solids), "in the module's place")

    def _pick_taken(self) -> LiftPath | None:
        if not self._pick:
            return None
        outline = load_outline(self._pad, self._module.box, self._pick)
        if outline.distance(shapely.Point(self._pad.point)) < self._crane.swing_radius_m:
            return LiftPath(reason="at the pick point the module lies inside the swing circle")
        return _occupied(_in_shaft(self._geometry, outline, self._pick.z_m, self._solids), "on the pick point")

    def _along(self, boom: Boom, swing: Path) -> LiftPath:
        box = self._module.box
        sweep = load_sweep(self._pad, box, swing)
        for line in self._lines:
            if (gap_m := sweep.distance(line.outline)) < line.working_m:
                return _too_near("load", line.id, gap_m, line.working_m)
        z_m, over = self._height(sweep)
        hook_m = z_m + box.height_m + self._module.rigging_height_m
        highest_m = min(boom.tip_m(pose.radius_m) for pose in swing) - HOOK_TO_TIP_M
        to_pass = f" to pass over {over[0]}" if over else ""
        if hook_m > highest_m:
            reason = f"the hook must reach {hook_m:.1f} m{to_pass} and goes to {highest_m:.1f} m"
            return LiftPath(reason=reason, blockers=over)
        path = at_height(swing, z_m)
        if boom.gap_to_load(box, path) - self._crane.boom_width_m / 2 < self._wanted_m:
            return LiftPath(reason=f"the load, raised to {z_m:.1f} m{to_pass}, fouls the boom", blockers=over)
        return self._boom_along(boom, swing, path)

    def _boom_along(self, boom: Boom, swing: Path, path: Path) -> LiftPath:
        # Sampling can overstate a distance of a metre or more by only a few centimetres; this covers them.
        thickness_m = self._crane.boom_width_m / 2 + SAMPLE_M / 5
        measured_m = max(MEASURED_M, self._wanted_m)
        least_m, nearest = measured_m, ""
        for line in self._lines:
            if (gap_m := line.distance_to(boom.sweep(swing, math.inf)) - thickness_m) < line.working_m:
                return _too_near("boom", line.id, gap_m, line.working_m)
            least_m, nearest = min((least_m, nearest), (gap_m, line.id))
        fan = work_area(self._crane, self._pad, _POINT, swing)
        gaps = shapely.distance(fan, [solid.outline for solid in self._solids]) if self._solids else np.empty(0)
        for aside_m, solid in sorted(zip(gaps.tolist(), self._solids, strict=True), key=lambda pair: pair[0]):
            limit_m = least_m + thickness_m
            if (
                aside_m - _FAN_ERROR_M < limit_m
                and (gap_m := _boom_gap_m(boom, swing, solid, limit_m, measured_m + thickness_m)) < limit_m
            ):
                least_m, nearest = gap_m - thickness_m, solid.id
        if least_m < self._wanted_m and nearest not in self._geometry.conductors:
            return _too_near("boom", nearest, least_m, self._wanted_m)
        return LiftPath(path, round(least_m, 1), nearest)

    def _height(self, sweep: shapely.Geometry) -> tuple[float, tuple[str, ...]]:
        """The least height of the load's underside over its way, and what decides it, if any thing does."""
        area = _grown(sweep, self._wanted_m + self._geometry.project.settings.cell_m / 2)
        ground = self._geometry.ground.levels(shapely.get_coordinates(area))
        top_m, over = max(self._set.z_m, float(ground.max())), ""
        for solid in sorted(self._solids, key=lambda solid: -solid.top_m):
            if solid.top_m > top_m and area.intersects(solid.outline) and (found_m := solid.top_within(area)) > top_m:
                top_m, over = found_m, solid.id
        return round(top_m + max(self._wanted_m, _SEATING_M), 2), (over,) if over else ()


@lru_cache(maxsize=2048)
def _grown(sweep: shapely.Geometry, by_m: float) -> shapely.Geometry:
    shapely.prepare(area := sweep.buffer(by_m, 2))
    return area


def _boom_gap_m(boom: Boom, swing: Path, solid: Solid, limit_m: float, above_m: float) -> float:
    """From the boom's centre line, or `limit_m` if that is less. The solid remembers it for other runs."""
    gap_m, known_to_m = solid.known.get((boom, swing), (0, 0))
    if gap_m == known_to_m < limit_m:
        gap_m = solid.distance_to(boom.sweep(swing, 10 * math.ceil((solid.top_m + above_m) / 10)), limit_m)
        solid.known[boom, swing] = gap_m, limit_m
    return min(gap_m, limit_m)


def _occupied(ids: list[str], where: str) -> LiftPath | None:
    reason = ids and f"{listed(tuple(ids))} stand{'s' * (len(ids) == 1)} {where}"
    return LiftPath(reason=reason, blockers=tuple(ids)) if reason else None


def _too_near(part: str, id: str, gap_m: float, needs_m: float) -> LiftPath:
    how = f"hits {id}" if gap_m <= 0 else f"passes {gap_m:.1f} m from {id} and needs {needs_m:.1f} m"
    return LiftPath(reason=f"the {part} {how}", blockers=(id,))
