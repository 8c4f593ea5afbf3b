"""IFC models, through ifcopenshell: elements as obstacles, and the chosen assemblies and groups as modules."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, Final

import numpy as np

from bridge.errors import InputError
from simcore.tables.sheets import check_size

from .choices import SHAPE_TABLES, Choices, matches
from .findings import SOURCE, Findings, Mesh, Thing, box_columns, counted, listed, long_axis_deg, unique_names
from .ifc_data import members, module_columns, names_of

MAX_BYTES = 1_000_000_000
_KERNEL: Final = "hybrid-cgal-simple-opencascade"
"""Meshes faceted steel eight times as fast as OpenCASCADE alone, which it falls back on."""
VOIDS = ("IfcOpeningElement", "IfcSpace", "IfcSpatialZone", "IfcVirtualElement", "IfcAnnotation", "IfcGrid")


def read_model(
    path: Path, choices: Choices, module_ids: Collection[str], sources: dict[str, str], found: Findings
) -> None:
    """Whatever is named as one of `module_ids` is a module too. `sources` are those of the site's rows, by id."""
    model = open_model(path)
    try:
        _read(path, model, choices, module_ids, sources, found)
    except (AttributeError, TypeError, RuntimeError) as error:  # ifcopenshell opens a model without checking it
        raise InputError(f"{path.name} is damaged: it breaks the IFC schema ({error})") from error


def _read(
    path: Path, model: Any, choices: Choices, module_ids: Collection[str], sources: dict[str, str], found: Findings
) -> None:
    stated_m = unit_m(model)
    meshes = _meshes(model, (choices.unit_m or stated_m) / stated_m)
    if not meshes:
        raise InputError(f"{path.name} holds no element with a solid shape")
    found.notes.append(f"{path.name}: read {counted(model.by_id(key).is_a() for key in meshes)}")
    points = np.vstack([extreme(mesh.points, axis=0) for mesh in meshes.values() for extreme in (np.min, np.max)])
    found.measure(path.name, points, choices.unit_m or stated_m, unit_is_sure=bool(choices.unit))
    _remark(path, model, meshes, float(points[:, 2].min()), found)
    known = {source.removeprefix("IFC "): id for id, source in sources.items()}
    modules = _modules(model, choices, module_ids, known, meshes)
    taken = {key for keys in modules.values() for key in keys}
    parts = {**modules, **{model.by_id(key): [key] for key in meshes if key not in taken}}
    ids = _ids(list(parts), modules, module_ids, sources, known)
    data = module_columns(model, {ids[element]: element for element in modules}, path.name, found)
    for element, keys in parts.items():
        mesh, id = Mesh.joined([meshes[key] for key in keys]), ids[element]
        is_module = element in modules
        values = box_columns(mesh.points, long_axis_deg(mesh.points) if is_module else 0.0) | data.get(id, {})
        table = SHAPE_TABLES["module" if is_module else choices.role or "obstacle"]
        where, extra = f"{path.name}, {element.is_a()} {id}", {SOURCE: f"IFC {element.GlobalId}"}
        found.things.append(Thing(table, id, where, values, {}, extra, mesh, chosen=is_module or bool(choices.role)))
    found.reassigned |= {f"IFC {model.by_id(key).GlobalId}": "" for key in taken}
    if modules:
        found.notes.append(f"{path.name}: {len(taken):,} elements make {len(modules):,} modules")
    elif choices.modules:
        names = dict.fromkeys(name for element in _wholes(model) for name in names_of(element)[:1])
        hint = f"; its assemblies and groups are {listed(names, 20)}" if names else ""
        found.warnings.append(f"{path.name}: nothing is named {' or '.join(choices.modules)}{hint}")


def open_model(path: Path) -> Any:
    """Raises `InputError`."""
    try:
        import ifcopenshell
    except ImportError:
        advice = 'in Blender, install the Bonsai extension; on the command line, pip install "craneway[ifc]"'
        raise InputError(f"{path.name}: reading IFC needs ifcopenshell: {advice}") from None
    check_size(path, MAX_BYTES)
    if path.suffix.lower() == ".ifc":
        with path.open("rb") as file:
            head = file.read(4096)
            file.seek(max(0, path.stat().st_size - 4096))
            if b"ISO-10303-21" in head and b"END-ISO-10303-21" not in file.read():  # ifcopenshell reads on, silently
                raise InputError(f"{path.name} is cut short: it does not end with END-ISO-10303-21. Export it again")
    try:
        return ifcopenshell.open(str(path))
    except Exception as error:  # its errors differ between versions, and some come straight from C++
        if schema := re.search(r"schema\W+(?:named )?(IFC\w+)", str(error), re.IGNORECASE):
            cause = f"has the IFC schema {schema[1]}, which ifcopenshell {ifcopenshell.version} does not support"
            raise InputError(f"{path.name} {cause}: export it as IFC2X3, IFC4 or IFC4X3_ADD2") from error
        raise InputError(f"{path.name} is damaged, or is not an IFC model ({error})") from error


def unit_m(model: Any) -> float:
    from ifcopenshell.util.unit import calculate_unit_scale

    return float(calculate_unit_scale(model)) if model.by_type("IfcProject") else 1.0


def _meshes(model: Any, scale: float) -> dict[int, Mesh]:
    """Each product's triangles in world metres, by its number in the file."""
    from ifcopenshell import geom

    settings = geom.settings()
    settings.set("use-world-coords", True)
    shapes = geom.iterator(settings, model, min(os.cpu_count() or 1, 8), geometry_library=_KERNEL)
    meshes = {}
    more = shapes.initialize()
    while more:
        shape = shapes.get()
        points = np.frombuffer(shape.geometry.verts_buffer, np.float64).reshape(-1, 3) * scale
        faces = np.frombuffer(shape.geometry.faces_buffer, np.int32).reshape(-1, 3)
        if len(faces) and not _is_void(model.by_id(shape.id)):
            used, faces = np.unique(faces, return_inverse=True)
            meshes[shape.id] = Mesh(points[used], faces.reshape(-1, 3).astype(np.int32))
        more = bool(shapes.next())
    return dict(sorted(meshes.items()))  # its threads finish in any order


def _is_void(product: Any) -> bool:
    return any(product.is_a(kind) for kind in VOIDS)


def _remark(path: Path, model: Any, meshes: dict[int, Mesh], lowest_m: float, found: Findings) -> None:
    drawn = [each for each in model.by_type("IfcProduct") if each.Representation and not _is_void(each)]
    if shapeless := [each for each in drawn if each.id() not in meshes]:
        lines = found.warnings if any(each.is_a("IfcElement") for each in shapeless) else found.notes
        lines.append(f"{path.name}: skipped {counted(each.is_a() for each in shapeless)}, which gave no solid shape")
    if any(site.id() in meshes for site in model.by_type("IfcSite")):
        found.warnings.append(f"{path.name}: its IfcSite has a shape, which blocks; if it is terrain, tag it as Ground")
    if lowest_m > 2:
        found.warnings.append(f"{path.name}: its lowest point is {lowest_m:,.1f} m up, and level ground is at 0")
    if model.schema != "IFC2X3" and model.by_type("IfcMapConversion"):
        found.notes.append(f"{path.name}: kept the model's own coordinates, and did not apply its map conversion")


def _wholes(model: Any) -> Iterator[Any]:
    yield from model.by_type("IfcGroup")
    yield from model.by_type("IfcElementAssembly")


def _modules(
    model: Any, choices: Choices, module_ids: Collection[str], known: dict[str, str], meshes: dict[int, Mesh]
) -> dict[Any, list[int]]:
    """The meshed products of each module. Where one chosen thing holds another, the greater is the module."""
    chosen = {}
    for element in dict.fromkeys([*_wholes(model), *model.by_type("IfcElement")]):
        names = names_of(element)
        is_listed = any(name in module_ids for name in [known.get(element.GlobalId, ""), *names])
        if is_listed or any(matches(each, name) for each in choices.modules for name in [*names, element.is_a()]):
            chosen[element] = [part.id() for part in members(element) if part.id() in meshes]
    modules = {}
    taken: set[int] = set()
    for element in sorted(chosen, key=lambda element: -len(chosen[element])):
        if keys := [key for key in chosen[element] if key not in taken]:
            modules[element] = keys
            taken.update(keys)
    return {element: modules[element] for element in chosen if element in modules}


def _ids(
    elements: list[Any],
    modules: Collection[Any],
    listed: Collection[str],
    sources: dict[str, str],
    known: dict[str, str],
) -> dict[Any, str]:
    """An element keeps the id that it has in the site, and never takes that of another model's element."""
    candidates = []
    for element in elements:
        free = [name for name in names_of(element) if not sources.get(name, "").startswith("IFC ")]
        names = sorted(free, key=lambda name: name not in listed) if element in modules else free[:2]
        fallback = f"{(element.Name or element.is_a())[:90]} {element.GlobalId}"
        candidates.append([known[element.GlobalId]] if element.GlobalId in known else [*names, fallback])
    return dict(zip(elements, unique_names(candidates), strict=True))
