"""What the add-on registers: the scene's data, then every module of `ui` in the order of their names.

Each module lists its `CLASSES`, and may have a `register` and an `unregister` for whatever else it adds to Blender.
Those run while all the classes are registered.
"""

import pkgutil
from importlib import import_module
from pathlib import Path
from types import ModuleType

import bpy

_SCENE_MODULES = ("scene.properties", "scene.upkeep", "scene.grounding", "scene.whole_cranes", "scene.linked")
_registered: list[ModuleType] = []


def register() -> None:
    """Register the add-on with Blender, unless it is registered already."""
    if _registered:
        return
    names = [
        *_SCENE_MODULES,
        *(f"ui.{found.name}" for found in pkgutil.iter_modules([str(Path(__file__).with_name("ui"))])),
    ]
    _registered.extend([import_module(f".{name}", __package__) for name in names])
    for cls in _classes():
        bpy.utils.register_class(cls)
    for module in (module for module in _registered if hasattr(module, "register")):
        module.register()


def unregister() -> None:
    for module in (module for module in reversed(_registered) if hasattr(module, "unregister")):
        module.unregister()
    for cls in reversed(_classes()):
        bpy.utils.unregister_class(cls)
    _registered.clear()


def _classes() -> list[type]:
    return [cls for module in _registered for cls in getattr(module, "CLASSES", ())]
