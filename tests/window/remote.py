"""Runs inside Blender's window, and carries out the Python that `Window.run` leaves in its folder."""

import ast
import importlib
import json
import os
import traceback
from pathlib import Path

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d

FOLDER = Path(os.environ["BLENDER_USER_RESOURCES"])


def add_on(module):
    """A module of the installed extension: `add_on("scene.read")`."""
    return importlib.import_module(f"bl_ext.user_default.craneway.{module}")


def viewport(kind="WINDOW"):
    """What `temp_override` needs for a region of the largest 3D viewport. "UI" is the sidebar."""
    window = bpy.context.window_manager.windows[0]
    area = max((area for area in window.screen.areas if area.type == "VIEW_3D"), key=lambda area: area.width)
    return {"window": window, "area": area, "region": next(region for region in area.regions if region.type == kind)}


def on_screen(point):
    """Where a point of the scene is, in pixels from the screen's top left corner."""
    window, _, region = viewport().values()
    x, y = location_3d_to_region_2d(region, region.data, point)
    return round(region.x + x), round(window.height - region.y - y)


def sidebar_edges():
    window, _, region = viewport("UI").values()
    return region.x + region.width, window.height - region.y - region.height, window.height - region.y


def under_pointer():
    """The name of the sidebar's field that the pointer is on."""
    with bpy.context.temp_override(**viewport("UI")):
        return bpy.context.property and bpy.context.property[1].rpartition(".")[2]


NAMES = {each.__name__: each for each in (bpy, add_on, viewport, on_screen, sidebar_edges, under_pointer)}


def carry_out(code):
    """The value of its last line, if that is an expression."""
    tree = ast.parse(code)
    last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "<test>", "exec"), NAMES)
    return last and eval(compile(ast.Expression(last.value), "<test>", "eval"), NAMES)


def plain(value):
    try:
        return list(value)
    except TypeError:
        return repr(value)


def serve():
    request = FOLDER / "request.py"
    if request.exists():
        code = request.read_text(encoding="utf-8")
        request.unlink()
        try:
            reply = json.dumps({"value": carry_out(code)}, default=plain)
        except Exception:  # noqa: BLE001
            reply = json.dumps({"error": traceback.format_exc()})
        (FOLDER / "reply.part").write_text(reply)
        (FOLDER / "reply.part").replace(FOLDER / "reply.json")
    return 0.03


bpy.context.preferences.view.show_splash = False
bpy.context.preferences.view.smooth_view = 0
bpy.context.preferences.system.viewport_aa = "OFF"  # Software OpenGL is slow enough without it.
bpy.app.timers.register(serve, first_interval=0.1, persistent=True)
