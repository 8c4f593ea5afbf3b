"""The pages that go out to the site: one for each lift, each move and each week's keep-clear map."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from itertools import pairwise

import numpy as np
import shapely

from bridge.events import Lift, LoadPose, Move, Pose
from bridge.project import Crane, Module, Pad, Point
from bridge.timeline import Timeline

from ..results import keep_clear, weeks
from ..results.clear_ground import load_centre, load_outline
from ..results.outlines import outline
from .plan import Plan, View

_ARC_STEP_DEG = 6


@dataclass(frozen=True)
class LiftSheet:
    """Paths and points are in the plan's coordinates. `picked` is empty where the pad has no pick point."""

    module: Module
    crane: Crane
    pad: Pad
    lift: Lift
    pose: Pose
    view: View
    picked: str
    pick_centre: Point
    load_path: str


@dataclass(frozen=True)
class Step:
    """A turn on the spot, a straight leg or a wait, and where it ends."""

    time_s: int
    instruction: str
    to: Pose
    number: int | None
    """Legs are numbered, and the drawing marks where each ends."""


@dataclass(frozen=True)
class MoveSheet:
    move: Move
    crane: Crane
    view: View
    steps: list[Step]


@dataclass(frozen=True)
class WeekSheet:
    start_s: int
    end_s: int
    keep_clear: str
    modules: list[str]
    moves: list[Move]


def lift_sheets(timeline: Timeline, plan: Plan, lifts: Mapping[str, Lift]) -> Iterator[LiftSheet]:
    project = timeline.project
    modules, cranes = {row.id: row for row in project.modules}, {row.id: row for row in project.cranes}
    pads = {pad.id: pad for pad in project.pads}
    for id, lift in lifts.items():
        module, crane, pad = modules[id], cranes[lift.crane], pads[lift.pad]
        way = [load_centre(pad.point, pose) for pose in _in_small_steps(lift.path)]
        picked = [load_outline(pad.point, module.box, pose) for pose in lift.path[:1] if pad.pick_point]
        shown = shapely.GeometryCollection([shapely.MultiPoint([pad.point, *way]), outline(module), *picked])
        yield LiftSheet(
            *(module, crane, pad, lift, timeline.pose(crane.id, lift.start_s)),
            view=plan.view_of(shown, crane.swing_radius_m + 6),
            picked="".join(map(plan.path, picked)),
            pick_centre=plan.point(pad.pick_point or pad.point),
            load_path=plan.line(way) if way else "",
        )


def move_sheets(timeline: Timeline, plan: Plan, moves: Sequence[Move]) -> Iterator[MoveSheet]:
    cranes = {crane.id: crane for crane in timeline.project.cranes}
    for move in moves:
        crane, points = cranes[move.crane], shapely.MultiPoint([waypoint.pose.point for waypoint in move.waypoints])
        yield MoveSheet(move, crane, plan.view_of(points, crane.swing_radius_m + 15), list(_steps(move)))


def week_sheets(
    timeline: Timeline, plan: Plan, lifts: Mapping[str, Lift], moves: Sequence[Move]
) -> Iterator[WeekSheet]:
    """Weeks in which nothing is lifted or moved have none."""
    for start_s, end_s in weeks(timeline):
        modules = [id for id, lift in lifts.items() if lift.start_s < end_s and lift.end_s > start_s]
        own = [move for move in moves if move.start_s < end_s and move.end_s > start_s]
        if modules or own:
            areas = keep_clear(timeline, start_s, min(end_s, timeline.end_s))
            yield WeekSheet(start_s, end_s, "".join(map(plan.path, areas)), modules, own)


def _steps(move: Move) -> Iterator[Step]:
    legs = 0
    for before, after in pairwise(move.waypoints):
        a, b = before.pose, after.pose
        metres, turned_deg = math.dist(a.point, b.point), b.heading_deg - a.heading_deg
        if metres > 0:
            heading = math.radians(a.heading_deg)
            ahead = (b.x_m - a.x_m) * math.cos(heading) + (b.y_m - a.y_m) * math.sin(heading) > 0
            legs += 1
            yield Step(before.time_s, f"{'Drive' if ahead else 'Reverse'} {metres:,.1f} m", b, legs)
        elif abs(turned_deg) >= 0.5:
            yield Step(before.time_s, f"Turn {abs(turned_deg):.0f}° {'left' if turned_deg > 0 else 'right'}", b, None)
        elif after.time_s - before.time_s >= 60:
            yield Step(before.time_s, f"Wait {(after.time_s - before.time_s) / 60:,.0f} min", b, None)


def _in_small_steps(path: Sequence[LoadPose]) -> Iterator[LoadPose]:
    """A slew is an arc in plan."""
    yield from path[:1]
    for a, b in pairwise(path):
        steps = 1 + int(abs(b.slew_deg - a.slew_deg) / _ARC_STEP_DEG)
        yield from (LoadPose(*values) for values in np.linspace(astuple(a), astuple(b), steps + 1)[1:].tolist())
