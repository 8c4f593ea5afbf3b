"""Add > Craneway: a crane, pad, module, facility, line, zone or obstacle from the library, at the 3D cursor."""

import bpy

from bridge.errors import InputError

from ..scene.frame import Frame
from ..scene.starters import STARTERS, add
from ..scene.tags import ROLES, with_role
from .sidebar import OperatorResult


class CRANEWAY_OT_add(bpy.types.Operator):
    """Add something to the site, at the 3D cursor"""

    bl_idname = "craneway.add"
    bl_label = "Add to the Site"
    bl_options = {"UNDO"}

    kind: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Kind",
        description="What to add",
        items=[
            (kind, starter.label, starter.help, starter.icon or ROLES[starter.role].icon, n)
            for n, (kind, starter) in enumerate(STARTERS.items())
        ],
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Switch to Object Mode")
        return context.mode == "OBJECT"

    def execute(self, context: bpy.types.Context) -> OperatorResult:
        scene = context.scene
        x, y, z = Frame.of(scene).to_site(scene.cursor.location).round(1).tolist()
        # The cursor lands on whatever was clicked. Only terrain, or the module below, is a level to stand on.
        level = z if with_role(scene, "ground") or (self.kind == "module" and z > 0) else 0.0
        try:
            obj = add(scene, self.kind, (x, y, level))
        except InputError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        for other in context.selected_objects:
            other.select_set(False)
        if obj.name in context.view_layer.objects:  # its collection may be excluded
            obj.select_set(True)
            context.view_layer.objects.active = obj
        return {"FINISHED"}


def _in_add_menu(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.separator()
    menu.layout.operator_menu_enum("craneway.add", "kind", text="Craneway", icon=ROLES["crane"].icon)


CLASSES = (CRANEWAY_OT_add,)


def register() -> None:
    bpy.types.VIEW3D_MT_add.append(_in_add_menu)


def unregister() -> None:
    bpy.types.VIEW3D_MT_add.remove(_in_add_menu)
