"""Lifts on the layout of the day, and where a pad would have to be."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from bridge.events import Pose
from bridge.project import Crane, Module, Pad, Point
from bridge.questions import LiftPath

from ..geometry import Geometry, Thing
from ..layout import Layout
from ..routing.blockers import listed
from ..routing.driving import route_from
from ..survey.solid import Solid
from .clearance import MEASURED_M, LiftStudy, stands_in_place
from .paths import ROUND, work_area

_PROPOSALS = 3
_BEARINGS = 24


def clear_lift(layout: Layout, crane: Crane, boom_m: float | None, pad: Pad, module: Module, until_s: int) -> LiftPath:
    """With no `boom_m` the crane has no chart, and the lift is not checked in three dimensions."""
    mesh, centre = layout.mesh(crane, until_s), shapely.Point(pad.point)
    if not mesh.can_turn(pad.point):
        ids = tuple(dict.fromkeys(footprint.id for footprint in mesh.near(centre, mesh.gauge.turn_m)))
        return LiftPath(reason=f"the tail swings into {listed(ids or ('the site boundary',))}", blockers=ids)
    box = module.box
    radius_m = max(math.dist(pad.point, point) for point in filter(None, ((box.x_m, box.y_m), pad.pick_point)))
    reach_m = radius_m + max(math.hypot(box.length_m, box.width_m) / 2 + 2, MEASURED_M + crane.boom_width_m)
    near = layout.around(pad.point, reach_m, until_s)
    return _studies(layout.geometry)(_anonymous(crane), boom_m, pad, module.id, near, frozenset(layout.facilities))


@lru_cache(maxsize=256)
def _anonymous(crane: Crane) -> Crane:
    """Only what shapes a lift, so that cranes of one type share their studies."""
    shape = ("width_m", "length_m", "tail_swing_m", "boom_width_m", "boom_foot_m", "boom_foot_height_m")
    return Crane(id="", start="", height_m=0, speed_kmh=0, **{name: getattr(crane, name) for name in shape})


@lru_cache(maxsize=2)
def _studies(geometry: Geometry) -> Callable[..., LiftPath]:
    """A lift is studied once for each set of neighbours, however many runs meet it."""
    pads = shapely.STRtree(shapely.points([pad.point for pad in geometry.pads.values()]))
    names = list(geometry.pads)
    widest_m = max(crane.swing_radius_m for crane in geometry.cranes.values()) * ROUND**2
    clearance_m = geometry.project.settings.clearance_m

    @lru_cache(maxsize=8192)
    def study(
        crane: Crane, boom_m: float | None, pad: Pad, module: str, near: frozenset[Thing], facilities: frozenset[str]
    ) -> LiftPath:
        lift = LiftStudy(geometry, crane, pad, geometry.modules[module], near)
        result = lift.unchecked(facilities) if boom_m is None else lift.checked(boom_m)
        if not result.path:
            return result
        area = work_area(crane, pad, geometry.modules[module].box, result.path)
        crowds = (names[index] for index in sorted(pads.query(area, "dwithin", widest_m + clearance_m)))
        return replace(result, crowds=tuple(name for name in crowds if name != pad.id))

    return study


def places_taken(layout: Layout, solid: Solid) -> list[str]:
    """The modules still to come that could not be set with this where it is."""
    geometry = layout.geometry
    to_come = [id for id in geometry.modules if id not in layout.standing]
    beside = shapely.intersects([geometry.solid(id).outline for id in to_come], solid.outline) if to_come else ()
    return [id for id, near in zip(to_come, beside, strict=True) if near and stands_in_place(geometry, id, [solid])]


def propose_pads(
    layout: Layout, crane: Crane, boom_m: float, start: Pose, module: Module, radii_m: tuple[float, ...], time_s: int
) -> list[Point]:
    """A few places, well apart, that the crane can reach and set the module from. The shortest radii come first."""
    mesh, found = layout.mesh(crane, time_s), list[Point]()
    for radius_m in sorted(radii_m):
        for angle in np.linspace(0, math.tau, _BEARINGS, endpoint=False) + math.radians(module.box.rotation_deg):
            x, y = module.box.x_m + radius_m * math.cos(angle), module.box.y_m + radius_m * math.sin(angle)
            pad = Pad(id="", x_m=round(x, 1), y_m=round(y, 1))
            if (
                len(found) < _PROPOSALS
                and all(math.dist(pad.point, other) > 2 * mesh.gauge.turn_m for other in found)
                and clear_lift(layout, crane, boom_m, pad, module, time_s).path
                and route_from(mesh, crane, start, pad.point)
            ):
                found.append(pad.point)
    return found
