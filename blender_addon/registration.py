"""What the add-on registers: the scene's data, then every module of `ui` in the order of their names.

Each module lists its `CLASSES`, and may have a `register` and an `unregister` for whatever else it adds to Blender.
"""

import pkgutil
from importlib import import_module
from pathlib import Path
from types import ModuleType

import bpy

_SCENE_MODULES = ("scene.properties", "scene.upkeep", "scene.grounding", "scene.linked")
_registered: list[ModuleType] = []


def register() -> None:
    """Register the add-on with Blender, unless it is registered already."""
    if _registered:
        return
    names = [
        *_SCENE_MODULES,
        *(f"ui.{found.name}" for found in pkgutil.iter_modules([str(Path(__file__).with_name("ui"))])),
    ]
    for module in [import_module(f".{name}", __package__) for name in names]:
        for cls in getattr(module, "CLASSES", ()):
            bpy.utils.register_class(cls)
        if hasattr(module, "register"):
            module.register()
        _registered.append(module)


def unregister() -> None:
    while _registered:
        module = _registered.pop()
        if hasattr(module, "unregister"):
            module.unregister()
        for cls in reversed(getattr(module, "CLASSES", ())):
            bpy.utils.unregister_class(cls)
