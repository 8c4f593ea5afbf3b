"""Every difference between the supported Blender versions, 4.2 to 5.3."""

import bpy


def shader_nodes(owner: bpy.types.Material | bpy.types.World) -> bpy.types.Nodes:
    """The default nodes of a new material or world. From 5.0 they are always there, and `use_nodes` warns."""
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    return owner.node_tree.nodes
