"""Occupied cells as polygons with few corners, which never cut into a cell."""

import math

import numpy as np
import shapely
from numpy.typing import NDArray

from .heights import HeightGrid
from .trees import Floats

_STEP_DEPTH = math.sqrt(2)
"""The deepest notch, in cells, of the staircase that a straight wall leaves on a grid."""


def outline(grid: HeightGrid, occupied: NDArray[np.bool_]) -> shapely.Geometry:
    """Trimmed to the mesh's convex hull, which makes it exact for boxes, tanks and anything else convex."""
    edges = np.diff(occupied, prepend=False, append=False)
    columns, rows = np.nonzero(edges)
    runs = shapely.box(columns[::2], rows[::2], columns[::2] + 1, rows[1::2])
    cells = shapely.orient_polygons(shapely.simplify(shapely.union_all(runs), 0))
    smooth = shapely.union_all([_smooth(part) for part in shapely.get_parts(cells)])
    in_metres = shapely.transform(smooth, lambda points: grid.low[:2] + points * grid.pitch)
    parts = shapely.get_parts(shapely.intersection(in_metres, _hull(grid.triangles)))
    return shapely.multipolygons(parts[shapely.area(parts) > 0])


def _hull(triangles: Floats) -> shapely.Geometry:
    hull = shapely.convex_hull(shapely.linestrings(triangles.reshape(-1, 3)[:, :2]))
    return hull if hull.area > 0 else hull.buffer(1e-3, cap_style="square")


def _smooth(cells: shapely.Polygon) -> shapely.Geometry:
    shell, *holes = (_bridge_steps(shapely.get_coordinates(ring)) for ring in shapely.get_rings(cells))
    polygon = shapely.Polygon(shell, [hole for hole in holes if len(hole) > 3])
    return shapely.make_valid(polygon, method="structure", keep_collapsed=False)


def _bridge_steps(ring: Floats) -> Floats:
    """Douglas-Peucker that only ever adds area, for a closed ring with the solid on its left."""
    opposite = int(np.hypot(*(ring - ring[0]).T).argmax())
    keep = np.zeros(len(ring), bool)
    keep[[0, opposite, -1]] = True
    chords = [(0, opposite), (opposite, len(ring) - 1)]
    while chords:
        first, last = chords.pop()
        if last - first < 2:
            continue
        length = math.dist(ring[first], ring[last])
        (ux, uy), (x, y) = (ring[last] - ring[first]) / length, (ring[first + 1 : last] - ring[first]).T
        inward, along = ux * y - uy * x, ux * x + uy * y
        outward = np.maximum(-inward, np.maximum(-along, along - length))
        if outward.max() > 1e-9:
            split = first + 1 + int(outward.argmax())
        elif inward.max() > _STEP_DEPTH:
            split = first + 1 + int(inward.argmax())
        else:
            continue
        keep[split] = True
        chords += [(first, split), (split, last)]
    return ring[keep]
