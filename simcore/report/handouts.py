"""The pages that go out to the site: one for each lift, each move and each week's keep-clear map."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import shapely

from bridge.events import Lift, LoadPose, Move, Pose, Waypoint
from bridge.kinematics import load_centre, load_outline
from bridge.project import Crane, Module, Pad, Point
from bridge.shown_units import Unit
from bridge.timeline import Timeline

from ..results import keep_clear, weeks
from ..results.plan_shapes import outline
from .site_drawing import SiteDrawing, ViewBox

_ARC_STEP_DEG = 6


@dataclass(frozen=True)
class LiftSheet:
    """What a lift's page shows.

    Paths and points are in the plan's coordinates. `picked` is empty if only the lowering was checked.
    """

    module: Module
    crane: Crane
    pad: Pad
    lift: Lift
    pose: Pose
    view: ViewBox
    picked: str
    pick_point: Point | None
    """The pick point in the site's coordinates, not the drawing's."""
    load_path: str


@dataclass(frozen=True)
class MoveLeg:
    """A straight drive, with any wait and turn that come before it."""

    time_s: int
    instruction: str
    to: Pose


@dataclass(frozen=True)
class MoveSheet:
    move: Move
    crane: Crane
    view: ViewBox
    legs: list[MoveLeg]


@dataclass(frozen=True)
class WeekSheet:
    start_s: int
    end_s: int
    keep_clear: str
    modules: list[str]
    moves: list[Move]


def lift_sheets(timeline: Timeline, plan: SiteDrawing, lifts: Mapping[str, Lift]) -> Iterator[LiftSheet]:
    project = timeline.project
    modules, cranes = {row.id: row for row in project.modules}, {row.id: row for row in project.cranes}
    pads = {pad.id: pad for pad in project.pads}
    for id, lift in lifts.items():
        module, crane, pad = modules[id], cranes[lift.crane], pads[lift.pad]
        way = [load_centre(pad.point, pose) for pose in _in_small_steps(lift.path)]
        picked = [load_outline(pad.point, module.box, pose) for pose in filter(None, [lift.pick])]
        shown = [pad.point, *way, *shapely.get_coordinates([outline(module), *picked]).tolist()]
        yield LiftSheet(
            *(module, crane, pad, lift, timeline.pose(crane.id, lift.start_s)),
            view=plan.view_of(shown, crane.swing_radius_m + 6),
            picked="".join(map(plan.path, picked)),
            pick_point=load_centre(pad.point, lift.pick) if lift.pick else None,
            load_path=plan.line(way) if way else "",
        )


def move_sheets(timeline: Timeline, plan: SiteDrawing, moves: Sequence[Move]) -> Iterator[MoveSheet]:
    cranes, length = {crane.id: crane for crane in timeline.project.cranes}, timeline.project.units.length
    for move in moves:
        crane, points = cranes[move.crane], [waypoint.pose.point for waypoint in move.waypoints]
        yield MoveSheet(move, crane, plan.view_of(points, crane.swing_radius_m + 15), list(_legs(move, length)))


def week_sheets(
    timeline: Timeline, plan: SiteDrawing, lifts: Mapping[str, Lift], moves: Sequence[Move]
) -> Iterator[WeekSheet]:
    """Yield a sheet for each week in which something is lifted or moved."""
    for start_s, end_s in weeks(timeline):
        modules = [id for id, lift in lifts.items() if lift.start_s < end_s and lift.end_s > start_s]
        own = [move for move in moves if move.start_s < end_s and move.end_s > start_s]
        if modules or own:
            areas = keep_clear(timeline, start_s, min(end_s, timeline.end_s))
            yield WeekSheet(start_s, end_s, "".join(map(plan.path, areas)), modules, own)


def _legs(move: Move, length: Unit) -> Iterator[MoveLeg]:
    start_s, words = move.start_s, []
    for before, after in pairwise(move.waypoints):
        words += _in_words(before, after, length)
        if words and (before.pose.point != after.pose.point or after is move.waypoints[-1]):
            yield MoveLeg(start_s, ", ".join(words).capitalize(), after.pose)
            start_s, words = after.time_s, []


def _in_words(before: Waypoint, after: Waypoint, length: Unit) -> list[str]:
    """Describe the motion between two waypoints. A turn or a wait that is too slight gives an empty list."""
    a, b = before.pose, after.pose
    heading, turned_deg = math.radians(a.heading_deg), b.heading_deg - a.heading_deg
    if metres := math.dist(a.point, b.point):
        ahead = (b.x_m - a.x_m) * math.cos(heading) + (b.y_m - a.y_m) * math.sin(heading) > 0
        return [f"{'drive' if ahead else 'reverse'} {length.text(metres, 1)}"]
    if round(turned_deg):
        return [f"turn {abs(turned_deg):.0f}° {'left' if turned_deg > 0 else 'right'}"]
    return [f"wait {minutes:,} min"] if (minutes := round((after.time_s - before.time_s) / 60)) else []


def _in_small_steps(path: Sequence[LoadPose]) -> Iterator[LoadPose]:
    """Yield poses close enough together to draw each slew as an arc. Only their slew and radius are meaningful."""
    yield from path[:1]
    for a, b in pairwise(path):
        slew_deg, luff_m = b.slew_deg - a.slew_deg, b.radius_m - a.radius_m
        steps = 1 + int(abs(slew_deg) / _ARC_STEP_DEG)
        for step in range(1, steps + 1):
            yield LoadPose(a.slew_deg + slew_deg * step / steps, a.radius_m + luff_m * step / steps, 0, 0)
