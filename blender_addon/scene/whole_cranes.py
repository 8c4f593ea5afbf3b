"""Makes a crane one thing to the mouse: a click on any part selects all of it, so G, Shift+D and X take it whole."""

import bpy
from bpy.app.handlers import persistent

from ..library.parts import PART
from .grounding import is_dragging
from .tags import STAND_IN, Object

_selected: set[int] = set()
"""The `session_uid` of each crane and part that was selected when the selection was last put right."""


def select_whole_cranes() -> None:
    """Select the whole of each crane of which a part has been selected, or none of it if a part was deselected."""
    objects = bpy.context.view_layer.objects
    for crane in {crane for obj in objects.selected if obj and (crane := _crane_of(obj))}:
        parts = [
            obj for obj in (crane, *crane.children_recursive) if obj == crane or (PART in obj and obj.visible_get())
        ]
        is_let_go = any(obj.session_uid in _selected and not obj.select_get() for obj in parts)
        is_picked = any(obj.session_uid not in _selected and obj.select_get() for obj in parts)
        is_clicked = objects.active in parts and objects.active.select_get()
        for obj in parts:
            obj.select_set(is_picked or is_clicked or not is_let_go)
        if objects.active in parts:
            objects.active = crane
    _selected.clear()
    _selected.update(_crane_parts_selected())


def _crane_of(obj: Object) -> Object | None:
    """Return the crane, or the crane's stand-in, that this object is or is a part of."""
    while PART in obj and obj.parent:
        if (obj := obj.parent).parent is None and STAND_IN in obj:
            return obj
    return obj if obj.craneway.role == "crane" else None


def _crane_parts_selected() -> set[int]:
    return {obj.session_uid for obj in bpy.context.view_layer.objects.selected if obj and _crane_of(obj)}


def _put_right() -> None:
    if bpy.context.mode == "OBJECT" and not is_dragging():
        select_whole_cranes()


@persistent
def _scene_changed(scene: bpy.types.Scene, _depsgraph: bpy.types.Depsgraph) -> None:
    if bpy.app.background or not scene.craneway.format_version or bpy.app.is_job_running("RENDER"):
        return
    active = bpy.context.view_layer.objects.active
    is_on_a_part = active and PART in active and _crane_of(active)
    if (is_on_a_part or _crane_parts_selected() != _selected) and not bpy.app.timers.is_registered(_put_right):
        bpy.app.timers.register(_put_right)


def register() -> None:
    bpy.app.handlers.depsgraph_update_post.append(_scene_changed)


def unregister() -> None:
    bpy.app.handlers.depsgraph_update_post.remove(_scene_changed)
    if bpy.app.timers.is_registered(_put_right):
        bpy.app.timers.unregister(_put_right)
