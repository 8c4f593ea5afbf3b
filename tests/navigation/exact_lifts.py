"""The lift rules of docs/model.md, checked on a recorded path with boxes and no survey. It shares no code with them."""

import math
from itertools import pairwise

import numpy as np
import shapely
from shapely import affinity

SLACK_M = 0.02


def plan_of(box):
    shape = shapely.box(-box.length_m / 2, -box.width_m / 2, box.length_m / 2, box.width_m / 2)
    return affinity.translate(affinity.rotate(shape, box.rotation_deg), box.x_m, box.y_m)


def gap_to_box(points, x_m, y_m, z_m, length_m, width_m, height_m, rotation_deg):
    """The distance from the nearest of these points in space to an upright box."""
    cos, sin = math.cos(math.radians(rotation_deg)), math.sin(math.radians(rotation_deg))
    east, north, up = (points - (x_m, y_m, z_m + height_m / 2)).T
    local = np.abs([east * cos + north * sin, north * cos - east * sin, up]).T
    return np.linalg.norm((local - np.array([length_m, width_m, height_m]) / 2).clip(0), axis=1).min()


def poses_along(path):
    rows = np.array([(pose.slew_deg, pose.radius_m, pose.z_m, pose.rotation_deg) for pose in path])
    for a, b in pairwise(rows):
        yield from np.linspace(a, b, 2 + int(np.max(abs(b - a) / (1.5, 0.4, 1, 2)))).tolist()


def faults(project, module, lift, standing):
    """Each rule that the lift breaks. `standing` has the rows of all that stands during it."""
    crane, size = next(row for row in project.cranes if row.id == lift.crane), module.box
    centre = shapely.Point(next(pad.point for pad in project.pads if pad.id == lift.pad))
    wanted_m, place = project.settings.lift_clearance_m - SLACK_M, plan_of(size)
    rows = [(cell.radius_m, cell.capacity_t) for cell in project.charts]
    solids = [(row, plan_of(row.box)) for row in standing if row not in project.zones]
    lines = [(line, shapely.LineString([point[:2] for point in line.points])) for line in project.lines]
    for line, course in lines:
        if course.distance(centre) - crane.swing_radius_m < line.clearance_m - SLACK_M:
            yield f"the tail is too near {line.id}"
    for number, (slew_deg, radius_m, z_m, rotation_deg) in enumerate(poses_along(lift.path)):
        out = np.array([math.cos(math.radians(slew_deg)), math.sin(math.radians(slew_deg)), 0])
        x_m, y_m, _ = (centre.x, centre.y, 0) + radius_m * out
        load = x_m, y_m, z_m, size.length_m, size.width_m, size.height_m, rotation_deg
        outline = plan_of(type(size)(*load))
        tip_m = crane.boom_foot_height_m + math.sqrt(lift.boom_m**2 - (radius_m - crane.boom_foot_m) ** 2)
        foot = (centre.x, centre.y, crane.boom_foot_height_m) + crane.boom_foot_m * out
        boom = np.linspace(foot, (x_m, y_m, tip_m), 400)
        is_landing = outline.hausdorff_distance(place) < SLACK_M
        if number == 0:
            is_dug_up = any(not zone.bearing_kpa and plan_of(zone.box).intersects(outline) for zone in project.zones)
            if z_m or is_landing or is_dug_up or not shapely.box(*project.settings.bounds_m).covers(outline):
                yield "it is not picked from firm ground on the site"
        inner = max((row for row in rows if row[0] <= radius_m + 1e-6), default=(0, 0))
        outer = min((row for row in rows if row[0] >= radius_m - 1e-6), default=(0, 0))
        if module.weight_t > min(inner[1], outer[1]):
            yield f"it is beyond the chart at {radius_m} m"
        if z_m + size.height_m + module.rigging_height_m > tip_m - 3 + SLACK_M:
            yield "the hook is too high"
        if z_m < 4 and outline.distance(centre) < crane.swing_radius_m - SLACK_M:
            yield "the load passes through its crane"
        if gap_to_box(boom, *load) - crane.boom_width_m / 2 < wanted_m:
            yield "the load fouls the boom"
        yield from (
            f"the load is too near {line.id}" for line, c in lines if c.distance(outline) < line.clearance_m - SLACK_M
        )
        for row in standing:
            if getattr(row, "no_lifting_over", False) and plan_of(row.box).intersects(outline):
                yield f"the load passes over {row.id}"
        for row, plan in solids:
            if gap_to_box(boom, *vars(row.box).values()) - crane.boom_width_m / 2 < wanted_m:
                yield f"the boom is too near {row.id}"
            over_m = max(z_m - row.box.z_m - row.box.height_m, row.box.z_m - z_m - size.height_m)
            if is_landing and over_m < -0.25 and outline.buffer(-0.03).intersects(plan):
                yield f"the load is lowered through {row.id}"
            if not is_landing and math.hypot(outline.distance(plan), max(over_m, 0)) < wanted_m:
                yield f"the load is too near {row.id}"
    if not is_landing or z_m != size.z_m:
        yield "it does not end in its place"
