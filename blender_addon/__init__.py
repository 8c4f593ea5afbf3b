"""Craneway in Blender: it owns space, and draws the picture.

Importing this package does not import `bpy`, so that commands which need no Blender start without it.
"""


def register() -> None:
    from . import registration

    registration.register()


def unregister() -> None:
    from . import registration

    registration.unregister()
