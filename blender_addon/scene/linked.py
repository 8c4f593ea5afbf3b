"""Keeps the tags of objects that are linked from another file, and of their library overrides.

Blender lets a linked object be tagged but saves nothing of it, so the scene remembers its role instead.
"""

import json

import bpy
from bpy.app.handlers import persistent


def role_changed(group: bpy.types.PropertyGroup, context: bpy.types.Context) -> None:
    if (obj := group.id_data).library and context.scene:
        site = context.scene.craneway
        site.linked_roles = json.dumps(json.loads(site.linked_roles) | {obj.name_full: group.role})


def restore_roles(scene: bpy.types.Scene) -> None:
    """Give each linked object the role that it was given in this scene. Loading its library takes that away."""
    if not (roles := json.loads(scene.craneway.linked_roles)):
        return
    linked = {obj.name_full: obj for obj in bpy.data.objects if obj.library}
    # A full name, "Wall [plant.blend]", changes when its library is relocated to a file of another name.
    relocated = {name.rpartition(" [")[0]: role for name, role in roles.items() if name not in linked}
    for name, obj in linked.items():
        if (role := roles.get(name) or relocated.get(obj.name)) and role != obj.craneway.role:
            obj.craneway.role = role


@persistent
def _after_load(*_: object) -> None:
    if bpy.context.scene:
        restore_roles(bpy.context.scene)


@persistent
def _before_save(*_: object) -> None:
    """Make each override keep its data.

    A group of properties exists only once it has been read. Where an override has one that its linked original lacks,
    Blender notes the group as a whole, which it then cannot load. With both there, it notes each changed value.
    """
    for obj in bpy.data.objects:
        if (override := obj.override_library) and override.reference and not obj.library:
            pointers = (each.identifier for each in obj.craneway.bl_rna.properties if each.type == "POINTER")
            groups = {"craneway", *(f"craneway.{name}" for name in pointers if name != "rna_type")}
            for path in groups:
                obj.path_resolve(path)
                override.reference.path_resolve(path)
            for noted in [each for each in override.properties if each.rna_path in groups]:
                override.properties.remove(noted)
            override.operations_update()


def register() -> None:
    bpy.app.handlers.load_post.append(_after_load)
    bpy.app.handlers.save_pre.append(_before_save)


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_after_load)
    bpy.app.handlers.save_pre.remove(_before_save)
