"""Records in the file whatever showing a run changes in the user's objects, so that it can be put back later."""

from collections.abc import Iterable
from typing import Any

import bpy

from ..library.parts import remove
from ..scene.tags import GENERATED, STAND_IN

BORROWED = "craneway_borrowed"
"""The custom property that holds an object's or a scene's own values, by data path."""


def borrow(owner: bpy.types.ID, path: str, value: Any) -> None:
    holder, name = _resolve(owner, path)
    if BORROWED not in owner:
        owner[BORROWED] = {}
    if path not in owner[BORROWED]:
        owner[BORROWED][path] = getattr(holder, name)
    setattr(holder, name, value)


def hide(objects: Iterable[bpy.types.Object]) -> None:
    for obj in objects:
        borrow(obj, "hide_viewport", True)
        borrow(obj, "hide_render", True)


def clear(scene: bpy.types.Scene) -> None:
    """Put the site back as planned. The user's own objects are kept, even those put among the stand-ins."""
    for owner in (scene, *scene.objects):
        if BORROWED in owner:
            for path, value in reversed(list(owner[BORROWED].items())):
                setattr(*_resolve(owner, path), value)
            del owner[BORROWED]
    remove(obj for obj in scene.objects if STAND_IN in obj)
    for collection in [found for found in scene.collection.children_recursive if GENERATED in found]:
        for obj in collection.objects:
            if len(obj.users_collection) == 1:
                scene.collection.objects.link(obj)
        for child in collection.children:
            if child.name not in scene.collection.children:
                scene.collection.children.link(child)
        bpy.data.collections.remove(collection)


def _resolve(owner: bpy.types.ID, path: str) -> tuple[Any, str]:
    parent, _, name = path.rpartition(".")
    return owner.path_resolve(parent) if parent else owner, name
