"""Drawings, models and schedules, read without Blender and laid over a project together with its tables."""

from .choices import LAYER_ROLES, SHAPE_TABLES, Choices, LayerRule
from .findings import Findings, Mesh, Thing
from .ifc_contents import Kind, contents_of
from .inputs import SUFFIXES, Account, Outcome, files_in, layers_in, projects_in, read_inputs

__all__ = [
    "LAYER_ROLES",
    "SHAPE_TABLES",
    "SUFFIXES",
    "Account",
    "Choices",
    "Findings",
    "Kind",
    "LayerRule",
    "Mesh",
    "Outcome",
    "Thing",
    "contents_of",
    "files_in",
    "layers_in",
    "projects_in",
    "read_inputs",
]
