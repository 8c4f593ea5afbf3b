"""The keep-clear map: the ground that a run's cranes and loads need, where a facility must not stand."""

import math
from collections.abc import Iterator
from itertools import pairwise

import shapely

from bridge.kinematics import load_outline, swept_fan
from bridge.project import Crane
from bridge.timeline import Timeline

from .plan_shapes import outline

WEEK_S = 7 * 86_400
_QUARTER_STEPS = 6
_ROUND_OUTSIDE = 1 / math.cos(math.pi / 4 / _QUARTER_STEPS)
"""Makes the polygon that stands for a circle enclose it."""


def keep_clear(timeline: Timeline, start_s: float, end_s: float) -> list[shapely.Polygon]:
    """Return the ground that the work from `start_s` to `end_s` needs, in site coordinates.

    The polygons do not overlap, and may have holes. They cover where each crane drives, turns and stands, and where
    each module is picked up and set down, with the site's clearance and the two cells by which the survey may err.
    """
    project = timeline.project
    survey_m = 2 * project.settings.cell_m
    areas = [
        area
        for crane in project.cranes
        if crane.id in timeline.cranes
        for area in _of_crane(timeline, crane, start_s, end_s, project.settings.clearance_m + survey_m)
    ]
    pads = {pad.id: pad.point for pad in project.pads}
    for module in project.modules:
        lift = timeline.lifts.get(module.id)
        if lift and lift.start_s < end_s and lift.end_s > start_s:
            places = [outline(module), *(load_outline(pads[lift.pad], module.box, pose) for pose in lift.path[:1])]
            areas += [
                place.buffer(project.settings.lift_clearance_m + survey_m, join_style="mitre") for place in places
            ]
    return list(shapely.get_parts(shapely.union_all(areas)))


def weeks(timeline: Timeline) -> list[tuple[int, int]]:
    """Return the start and end of each week of the run, from Monday to Monday."""
    project = timeline.project
    begin = project.moment(project.begin_s)
    monday_s = project.seconds(begin.replace(hour=0, minute=0, second=0)) - begin.weekday() * 86_400
    return [(start_s, start_s + WEEK_S) for start_s in range(monday_s, max(timeline.end_s, monday_s + 1), WEEK_S)]


def _of_crane(
    timeline: Timeline, crane: Crane, start_s: float, end_s: float, margin_m: float
) -> Iterator[shapely.Geometry]:
    """Yield the ground that one crane needs between these times. A leg that is partly within them counts whole."""
    stands = {timeline.pose(crane.id, start_s).point}
    for before, after in pairwise(timeline.track(crane.id)):
        if before.time_s < end_s and after.time_s > start_s:
            ends = (before.pose.point, after.pose.point)
            stands.update(ends)
            if ends[0] != ends[1] and timeline.cranes[crane.id].at(before.time_s).activity != "torn down":
                yield shapely.LineString(ends).buffer(crane.width_m / 2 + margin_m, cap_style="flat")
    for point in sorted(stands):
        yield shapely.Point(point).buffer((crane.swing_radius_m + margin_m) * _ROUND_OUTSIDE, _QUARTER_STEPS)


def under_loads(timeline: Timeline, start_s: float, end_s: float) -> Iterator[shapely.Geometry]:
    """Yield the ground that boom and load pass over in each lift of that time, with the lift clearance round it."""
    project = timeline.project
    pads = {pad.id: pad.point for pad in project.pads}
    for module in project.modules:
        if (lift := timeline.lifts.get(module.id)) and lift.path and lift.start_s < end_s and lift.end_s > start_s:
            yield swept_fan(pads[lift.pad], module.box, lift.path).buffer(project.settings.lift_clearance_m + 1)
