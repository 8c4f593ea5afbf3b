"""The files being imported and the planner's choices for them. They belong to the open Blender, not to the site."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import bpy
from bpy import props

from bridge.errors import InputError
from simcore.importers import LAYER_ROLES, SHAPE_TABLES, Choices, LayerRule, files_in, layers_in, projects_in
from simcore.importers.plot_plan import HEIGHTS_M
from simcore.tables.columns import TABLES

AUTO = "AUTO"
_LENGTHS = {"m": "Metres", "mm": "Millimetres", "cm": "Centimetres", "ft": "Feet", "usft": "US Survey Feet"}
_LENGTHS |= {"in": "Inches"}
_WEIGHTS = {"t": "Tonnes", "kg": "Kilograms", "lb": "Pounds", "kips": "Kips", "US tons": "US Tons"}
_ROLE_LABELS = {"line": "Power Line"}


def _choice(name: str, help: str, options: dict[str, str], unset: str = "Not Set") -> Any:
    items = [(key, label, "") for key, label in {AUTO: unset, **options}.items()]
    return props.EnumProperty(name=name, description=help, items=items)


def _group(name: str, **properties: Any) -> Any:
    return type(f"Craneway{name}", (bpy.types.PropertyGroup,), {"__annotations__": properties})


def _role_changed(layer: bpy.types.PropertyGroup, _context: bpy.types.Context) -> None:
    layer.top_m = HEIGHTS_M.get(layer.role, 0)


def _search_projects(group: bpy.types.PropertyGroup, _context: bpy.types.Context, _text: str) -> list[str]:
    return group.projects.splitlines()


_ROLES = [(role, _ROLE_LABELS.get(role, role.title()), help) for role, help in LAYER_ROLES.items()]
_LAYER = _group(
    "Layer",
    role=props.EnumProperty(
        name="Role", description="What the things on this layer become", items=_ROLES, update=_role_changed
    ),
    usual=props.StringProperty(),
    top_m=props.FloatProperty(name="Height", description="Of its things, in metres", min=0, max=500, precision=1),
)
_CHOICES = _group(
    "Import",
    paths=props.StringProperty(),
    kinds=props.StringProperty(),
    projects=props.StringProperty(),
    table=_choice("Table", "Which table the files hold", {name: name.title() for name in TABLES}),
    date_order=_choice("Dates", "How to read a date such as 03/05/2027", {"dmy": "Day First", "mdy": "Month First"}),
    decimal=_choice("Decimal Mark", "How to read a number such as 1,234", {".": "Point", ",": "Comma"}),
    length_unit=_choice("Lengths", "The unit of a table's lengths, where it gives none", _LENGTHS),
    weight_unit=_choice("Weights", "The unit of a table's weights, where it gives none", _WEIGHTS),
    wind_unit=_choice(
        "Wind", "The unit of wind speeds, where none is given", {u: u for u in ("m/s", "km/h", "mph", "kn")}
    ),
    unit=_choice(
        "Unit",
        "The unit of the drawing or model. It overrides the file's own, which is often wrong",
        _LENGTHS,
        "As the File Says",
    ),
    role=_choice("Shapes Are", "What the shapes become", {r: t.title() for r, t in SHAPE_TABLES.items()}, "Automatic"),
    modules=props.StringProperty(
        name="Modules", description="Names of the assemblies, groups or objects that are modules, such as PR-*; E-101"
    ),
    project=props.StringProperty(name="Project", description="Which project to read", search=_search_projects),
    layers=props.CollectionProperty(type=_LAYER),
    layer_index=props.IntProperty(name="Layer", description="A layer of the drawing"),
)
_KINDS = ("tables", "drawing", "ifc", "map", "model")
_CHOSEN = ("table", "date_order", "decimal", "length_unit", "weight_unit", "wind_unit", "unit", "role", "project")


class CRANEWAY_UL_layers(bpy.types.UIList):
    def draw_item(
        self, _context: Any, layout: bpy.types.UILayout, _data: Any, layer: Any, _icon: int, _owner: Any, _name: str
    ) -> None:
        row = layout.split(factor=0.42, align=True)
        row.label(text=layer.name.rpartition("$")[2], translate=False)
        row = row.split(factor=0.62, align=True)
        row.prop(layer, "role", text="")
        if layer.role in HEIGHTS_M:
            row.prop(layer, "top_m", text="")


CLASSES = (_LAYER, _CHOICES, CRANEWAY_UL_layers)


def register() -> None:
    bpy.types.WindowManager.craneway_import = props.PointerProperty(type=_CHOICES)


def unregister() -> None:
    del bpy.types.WindowManager.craneway_import


def choose_files(group: bpy.types.PropertyGroup, paths: Sequence[Path], table: str) -> bool:
    """Offers the choices that these files leave. Returns whether they are worth asking for.

    Choices for tables stay, and so do those for layers of the same name; the rest were for other files.
    """
    kinds = [kind for kind in _KINDS if files_in(paths, kind)]
    group.paths, group.kinds = "\n".join(map(str, paths)), " ".join(kinds)
    group.table, group.unit, group.role, group.modules, group.project = table or AUTO, AUTO, AUTO, "", ""
    earlier = {layer.name: (layer.role, layer.top_m) for layer in group.layers}
    try:
        group.projects, layers = "\n".join(projects_in(paths)), layers_in(paths)
    except InputError:  # the import tells this, together with the other files' faults
        group.projects, group.kinds = "", ""
        return False
    if layers:
        group.layers.clear()
    for name, usual in layers.items():
        layer = group.layers.add()
        layer.name, layer.usual = name, usual
        layer.role, layer.top_m = earlier.get(name, (usual, HEIGHTS_M.get(usual, 0)))
    return bool(group.projects or set(kinds) - {"tables"})


def paths_of(group: bpy.types.PropertyGroup) -> list[Path]:
    return [Path(line) for line in group.paths.splitlines()]


def choices_of(group: bpy.types.PropertyGroup) -> Choices:
    """A layer that is left as it was offered gets no rule, so that the account says what was assumed for it."""
    rules = []
    for layer in group.layers if "drawing" in group.kinds else ():
        top_m = round(layer.top_m, 3)
        stated_m = top_m if layer.role in HEIGHTS_M and top_m != HEIGHTS_M[layer.role] else 0
        if layer.role != layer.usual or stated_m:
            rules.append(LayerRule(layer.name, layer.role, stated_m))
    chosen = {name: value for name in _CHOSEN if (value := getattr(group, name)) != AUTO}
    modules = tuple(filter(None, map(str.strip, group.modules.split(";"))))
    return Choices(**chosen, layers=tuple(rules), modules=modules)


def draw_table_choices(layout: bpy.types.UILayout, group: bpy.types.PropertyGroup) -> None:
    layout.label(text="Where a table does not say:")
    _draw(layout, group, ("date_order", "decimal", "length_unit", "weight_unit", "wind_unit"))


def draw_file_choices(layout: bpy.types.UILayout, group: bpy.types.PropertyGroup) -> None:
    """Only those that the chosen files leave."""
    kinds = set(group.kinds.split())
    offered = {
        "table": kinds == {"tables"},
        "project": group.projects,
        "unit": kinds - {"tables"},
        "modules": kinds & {"ifc", "model"},
        "role": kinds & {"ifc", "model", "map"},
    }
    _draw(layout, group, (name for name, applies in offered.items() if applies))
    if "drawing" in kinds:
        layout.label(text="Layers, with role and height (m):")
        rows = min(len(group.layers), 12)
        layout.template_list("CRANEWAY_UL_layers", "", group, "layers", group, "layer_index", rows=rows)


def _draw(layout: bpy.types.UILayout, group: bpy.types.PropertyGroup, names: Iterable[str]) -> None:
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    for name in names:
        column.prop(group, name)
