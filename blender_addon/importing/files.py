"""The one way in and the one way out, for the buttons, the commands and the tests."""

from collections.abc import Sequence
from pathlib import Path

import bpy

from simcore.tables import Options, merge, read_tables, write_site

from ..scene.build import build_site
from ..scene.read import read_project
from ..scene.tags import tagged


def import_files(scene: bpy.types.Scene, paths: Sequence[Path], options: Options | None = None) -> list[str]:
    """Makes the site, or updates it by id. Raises `InputError` with every fault, and then changes nothing."""
    reading = read_tables(paths, options)
    project, changes = merge(read_project(scene) if tagged(scene) else None, reading)
    build_site(project, scene)
    return reading.notes + changes.lines()


def export_tables(scene: bpy.types.Scene, folder: Path) -> None:
    write_site(read_project(scene), folder)
