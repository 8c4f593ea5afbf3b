"""Every difference between the supported Blender versions, 4.2 to 5.3."""

import bpy


def shader_nodes(owner: bpy.types.Material | bpy.types.World) -> bpy.types.Nodes:
    """The default nodes of a new material or world. From 5.0 they are always there, and `use_nodes` warns."""
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    return owner.node_tree.nodes


def new_fcurve(owner: bpy.types.ID, path: str, index: int) -> bpy.types.FCurve:
    """From 4.4 an action's curves belong to a slot, and one made the old way animates nothing."""
    animation = owner.animation_data or owner.animation_data_create()
    if not animation.action:
        animation.action = bpy.data.actions.new(owner.name)
    if bpy.app.version < (4, 4):
        return animation.action.fcurves.new(path, index=index)
    return animation.action.fcurve_ensure_for_datablock(owner, path, index=index)


def eevee() -> str:
    return "BLENDER_EEVEE_NEXT" if bpy.app.version < (5, 0) else "BLENDER_EEVEE"


def write_video(settings: bpy.types.ImageFormatSettings) -> None:
    if bpy.app.version >= (5, 0):
        settings.media_type = "VIDEO"
    settings.file_format = "FFMPEG"


def import_fbx(path: str) -> None:
    """From 5.0 the importer is built in, and the older add-on fails on any file that holds a light."""
    importer = bpy.ops.import_scene.fbx if bpy.app.version < (5, 0) else bpy.ops.wm.fbx_import
    importer(filepath=path, use_anim=False, use_custom_props=False)
