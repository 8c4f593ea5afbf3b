"""Add > Craneway: a crane, pad, module, facility, power line or zone from the library, at the 3D cursor."""

import math
from dataclasses import dataclass, replace
from typing import Any

import bpy

from bridge.errors import InputError
from bridge.project import Box, Crane, Facility, Module, Pad, Point3, PowerLine, Row, Zone

from ..scene.build import add_row, redraw_crane
from ..scene.frame import Frame
from ..scene.read import ON_PAD_M
from ..scene.tags import ROLES, Object, with_role
from .sidebar import OperatorResult


@dataclass(frozen=True)
class Starter:
    """An invented row of a usual size, standing at the origin."""

    label: str
    help: str
    role: str
    row: Row
    icon: str = ""


def _box(length_m: float, width_m: float, height_m: float, z_m: float = 0) -> Box:
    return Box(0, 0, z_m, length_m, width_m, height_m)


_CRAWLER = Crane(id="C1", length_m=10.3, width_m=9.1, tail_swing_m=7.5, height_m=12, speed_kmh=1, boom_m=60, start="")
_OUTRIGGER = replace(
    _CRAWLER, kind="outrigger", length_m=15, width_m=3, tail_swing_m=5.5, height_m=4, speed_kmh=5, boom_m=45
)
STARTERS = {
    "crawler": Starter("Crawler Crane", "A lattice crawler of the 500 t class, on a pad", "crane", _CRAWLER),
    "outrigger": Starter("Outrigger Crane", "A wheeled telescopic crane, on a pad", "crane", _OUTRIGGER, "AUTO"),
    "pad": Starter("Pad", ROLES["pad"].help, "pad", Pad(id="P1", x_m=0, y_m=0)),
    "module": Starter(
        "Module",
        "A pipe rack, in the place where it is to be set",
        "module",
        Module(id="M1", box=_box(24, 6, 6), weight_t=80),
    ),
    "trailer": Starter(
        "Trailer",
        "A site office: a facility that you may move during a run",
        "facility",
        Facility(id="Trailer-1", box=_box(12, 3, 3), component="trailer"),
    ),
    "laydown": Starter(
        "Laydown",
        "Stored material: a facility that you may move during a run",
        "facility",
        Facility(id="Laydown-1", box=_box(20, 12, 2), component="laydown"),
        "SNAP_VOLUME",
    ),
    "line": Starter(
        "Power Line",
        "An overhead line. Move its points in Edit Mode",
        "line",
        PowerLine(id="Line-1", points=((-30, 0, 14), (30, 0, 14)), voltage_kv=25),
    ),
    "zone": Starter(
        "Zone",
        "An excavation, or weak ground once you give it a bearing",
        "zone",
        Zone(id="Zone-1", box=_box(20, 10, 2, -2)),
    ),
}


def add(scene: bpy.types.Scene, kind: str, point: Point3) -> Object:
    """Add a typical thing of this kind at a site point. A crane takes the free pad that is there, or gets a new one."""
    starter, frame, (x, y, z) = STARTERS[kind], Frame.of(scene), point
    row: Any = starter.row
    if isinstance(row, Crane):
        pad = _free_pad(scene, point) or add(scene, "pad", point)
        x, y, z = frame.to_site(pad.matrix_world.translation).tolist()
        row = replace(row, start=pad.craneway.id)
    elif isinstance(row, Pad):
        row = replace(row, x_m=x, y_m=y)
    elif isinstance(row, PowerLine):
        row = replace(row, points=tuple((x + dx, y + dy, z + dz) for dx, dy, dz in row.points))
    else:
        row = replace(row, box=replace(row.box, x_m=x, y_m=y, z_m=z + row.box.z_m))
    obj = add_row(scene, starter.role, row)
    if isinstance(row, Crane | Pad):
        obj.matrix_world = frame.placement((x, y, z))
    if isinstance(row, Crane):
        redraw_crane(obj, scene)
    return obj


def _free_pad(scene: bpy.types.Scene, point: Point3) -> Object | None:
    """Return the pad at this point, if there is one. Raises `InputError` if a crane stands on it already."""
    frame = Frame.of(scene)
    standing = {crane.craneway.crane.start: crane.craneway.id for crane in with_role(scene, "crane")}
    for pad in with_role(scene, "pad"):
        if math.dist(frame.to_site(pad.matrix_world.translation)[:2], point[:2]) <= ON_PAD_M:
            if crane := standing.get(pad.craneway.id):
                raise InputError(f"{crane} stands there. Move the 3D cursor with Shift and the right mouse button")
            return pad
    return None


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
