"""A self-propelled transporter, drawn one metre each way. The picture stretches it for each module."""

import bpy

from .mesh_builder import MeshBuilder, middles


def transporter_mesh() -> bpy.types.Mesh:
    solid = MeshBuilder()
    solid.box((0, 0, 0.65), (1, 1, 0.35), "orange")
    for x in middles(1, 1 / 8):
        for y in (-0.37, -0.12, 0.12, 0.37):
            solid.box((x, y, 0), (0.08, 0.2, 0.65), "dark")
    return solid.mesh("transporter")
