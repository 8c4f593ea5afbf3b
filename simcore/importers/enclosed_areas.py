"""The areas that a drawing's strokes enclose."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from .dxf import Stroke
from .findings import sound

_GAP_M = 0.01
"""Ends that are this close were meant to meet."""
_WALL_M = 0.2


@dataclass(frozen=True)
class Outline:
    handle: str
    area: shapely.Geometry


def enclosed(strokes: Sequence[Stroke]) -> tuple[list[Outline], list[Stroke]]:
    """Return the outlines, whether drawn closed or as lines that meet, and the strokes that belong to none."""
    outlines, loose = [], []
    for stroke in strokes:
        is_drawn = stroke.closed and stroke.kind != "HATCH"  # a hatch mostly repeats an outline
        if is_drawn and not (area := sound(shapely.Polygon(stroke.points))).is_empty:
            outlines.append(Outline(stroke.handle, area.union(wall(stroke).area) if is_wide(stroke) else area))
        else:
            loose.append(stroke)
    if not loose:
        return outlines, []
    lines = _lines_that_meet(loose)
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all(lines, grid_size=0.001)]))
    drawn, near = shapely.STRtree([outline.area for outline in outlines]), shapely.STRtree(lines)
    for area in shapely.get_parts(shapely.union_all(faces)):
        core = area.buffer(-_GAP_M)
        if not area.is_empty and not len(drawn.query(area if core.is_empty else core, "within")):
            outlines.append(Outline(loose[near.query(area, "dwithin", _GAP_M).min()].handle, sound(area)))
    outlines = [outline for outline in outlines if not outline.area.is_empty]
    covers = shapely.STRtree(shapely.buffer([outline.area for outline in outlines], 2 * _GAP_M, quad_segs=2))
    used = set(covers.query(lines, "within")[0].tolist())
    return outlines, [stroke for index, stroke in enumerate(loose) if index not in used or is_wide(stroke)]


def is_wide(stroke: Stroke) -> bool:
    """Tell whether it is drawn wider than a thin wall, and so stands for something solid."""
    return stroke.width_m > _WALL_M


def wall(stroke: Stroke) -> Outline:
    line = shapely.LineString(stroke.points)
    width_m, cap = (stroke.width_m, "flat") if is_wide(stroke) else (_WALL_M, "square")
    return Outline(stroke.handle, sound(line.buffer(width_m / 2, cap_style=cap, join_style="mitre")))


def _lines_that_meet(strokes: Sequence[Stroke]) -> list[shapely.LineString]:
    """Return the strokes as lines, with each end moved onto the first other end that is within the allowed gap."""
    ends = np.array([stroke.points[[0, -1]] for stroke in strokes]).reshape(-1, 2)
    points = shapely.points(ends)
    each, near = shapely.STRtree(points).query(points, "dwithin", _GAP_M)
    first = np.arange(len(ends))
    np.minimum.at(first, each, near)
    pairs = ends[first].reshape(-1, 2, 2)
    return [shapely.LineString([a, *stroke.points[1:-1], b]) for stroke, (a, b) in zip(strokes, pairs, strict=True)]
