"""Puts marks and the date on the screen with Blender's GPU module. Only a window's draw callbacks may call this."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

import blf
import bpy
import gpu
import numpy as np
import shapely
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader
from mathutils import Vector

from ...scene.frame import Frame
from .marks import WHITE, Area, Colour, Label, Line, Mark, rgba

Levels = Callable[[np.ndarray], np.ndarray]

_ABOVE_GROUND_M = 0.4
_PANEL = (0.07, 0.08, 0.09, 1.0)
_WRAP, _BOARD_PX = 58, 370
"""The board is as wide as a full line, so that it stands still while its text changes."""


def draw_ground(marks: Sequence[Mark], frame: Frame, levels: Levels) -> None:
    """Draw the areas and lines.

    Areas are hidden by what stands on them; lines show through, because a route behind a rack still matters.
    """
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("LESS_EQUAL")
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    for area in (mark for mark in marks if isinstance(mark, Area)):
        shader.uniform_float("color", area.colour)
        _triangles(area, frame, levels).draw(shader)
    gpu.state.depth_test_set("NONE")
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    lines = (mark for mark in marks if isinstance(mark, Line))
    for (colour, width_px), alike in groupby(lines, lambda line: (line.colour, line.width_px)):
        ends = [end for line in alike for leg in pairwise(line.points) if leg[0] != leg[1] for end in leg]
        if ends:
            shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
            shader.uniform_float("lineWidth", width_px * _scale())
            shader.uniform_float("color", colour)
            batch_for_shader(shader, "LINES", {"pos": frame.to_scene(ends).astype(np.float32)}).draw(shader)
    gpu.state.blend_set("NONE")


def draw_screen(
    marks: Iterable[Mark], frame: Frame, title: str, share: float, lines: Sequence[tuple[str, Colour]]
) -> None:
    """Draw the labels and, if there is a title, a panel at the bottom with it, a progress bar and some lines."""
    region, view, scale = bpy.context.region, bpy.context.region_data, _scale()
    assert region and view
    blf.size(0, 11 * scale)
    taken: list[shapely.Polygon] = []
    for label in (mark for mark in marks if isinstance(mark, Label)):
        if at := location_3d_to_region_2d(region, view, Vector(frame.to_scene(label.point).tolist())):
            width, height = blf.dimensions(0, label.text)[0] + 16 * scale, 19 * scale
            x, y = at.x - width / 2, at.y + 8 * scale
            while any(shapely.box(x, y, x + width, y + height).intersects(taken)):
                y += height + 2
            taken.append(shapely.box(x, y, x + width, y + height))
            _rectangle(x, y, width, height, _PANEL)
            _rectangle(x, y, 4 * scale, height, label.colour)
            _text(label.text, x + 10 * scale, y + 5.5 * scale, rgba(WHITE))
    if title:
        _board(title, share, lines, scale)


def _board(title: str, share: float, lines: Sequence[tuple[str, Colour]], scale: float) -> None:
    wrapped = [(part, colour) for text, colour in lines for part in textwrap.wrap(text, _WRAP)]
    blf.size(0, 12 * scale)
    width = max([_BOARD_PX * scale, *(blf.dimensions(0, text)[0] for text, _ in wrapped)])
    bottom, pad, pitch = 14 * scale, 12 * scale, 17 * scale
    left = max(_open_width() - width - 2 * pad - bottom, bottom)  # the left corner is for Blender's own redo panel
    bar = bottom + pad + pitch * len(wrapped) + 2 * scale
    _rectangle(left, bottom, width + 2 * pad, bar - bottom + 40 * scale, _PANEL)
    for number, (text, colour) in enumerate(reversed(wrapped)):
        _text(text, left + pad, bottom + pad + pitch * number, colour)
    _rectangle(left + pad, bar, width, 4 * scale, rgba(WHITE, 0.2))
    _rectangle(left + pad, bar, width * share, 4 * scale, rgba("#ffc233"))
    blf.size(0, 18 * scale)
    _text(title, left + pad, bar + 14 * scale, rgba(WHITE))


def _open_width() -> int:
    """Return the width of the viewport up to the sidebar, in pixels."""
    area, region = bpy.context.area, bpy.context.region
    assert area and region
    sidebars = (each for each in area.regions if each.type == "UI" and each.width > 1 and each.x > region.x)
    return min([region.width, *(each.x - region.x for each in sidebars)])


@lru_cache(maxsize=8)
def _triangles(area: Area, frame: Frame, levels: Levels) -> gpu.types.GPUBatch:
    parts = shapely.get_parts(shapely.constrained_delaunay_triangles(shapely.get_parts(area.shape)))
    corners = shapely.get_coordinates(parts).reshape(-1, 4, 2)[:, :3].reshape(-1, 2)
    points = frame.to_scene(np.column_stack([corners, levels(corners) + _ABOVE_GROUND_M]))
    return batch_for_shader(gpu.shader.from_builtin("UNIFORM_COLOR"), "TRIS", {"pos": points.astype(np.float32)})


def _rectangle(x: float, y: float, width: float, height: float, colour: Colour) -> None:
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    gpu.state.blend_set("ALPHA")  # drawing text switches blending off
    shader.uniform_float("color", colour)
    corners = [(x, y), (x + width, y), (x, y + height), (x + width, y + height)]
    batch_for_shader(shader, "TRI_STRIP", {"pos": corners}).draw(shader)
    gpu.state.blend_set("NONE")


def _text(text: str, x: float, y: float, colour: Colour) -> None:
    blf.position(0, round(x), round(y), 0)
    blf.color(0, *colour)
    blf.draw(0, text)


def _scale() -> float:
    return bpy.context.preferences.system.ui_scale
