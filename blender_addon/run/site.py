"""From the scene to what a run needs of it."""

import bpy

from bridge.errors import InputError
from bridge.project import Project
from simcore import validate

from ..navigation.geometry import Geometry
from ..scene.read import read_meshes, read_project


def read_geometry(scene: bpy.types.Scene, project: Project | None = None) -> Geometry:
    """Not yet surveyed. Raises `InputError` with all that stops a run. A given `project` stands in for the scene's."""
    project = project or read_project(scene)
    if faults := validate.missing(project) + validate.faults(project):
        raise InputError(*faults)
    return Geometry(project, *read_meshes(scene))
