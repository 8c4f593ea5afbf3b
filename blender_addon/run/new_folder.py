"""Making a run folder. An earlier run in it is put aside, never overwritten."""

import filecmp
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import bpy

from bridge.errors import InputError
from bridge.project import Project
from bridge.recording import FILE_NAME
from bridge.timeline import Timeline
from simcore.folders import CLOSE_IT, FolderLock, make_numbered, writing
from simcore.results import RESULTS

from ..scene.files import save_site
from .replay_actions import GIVEN, LIVE, ReplayActions

SITE = "site.blend"
"""A copy of the site that was run."""
EARLIER = "earlier"
_WRITTEN = (*RESULTS, GIVEN, LIVE, FILE_NAME)


@contextmanager
def prepared(folder: Path, site: Path, project: Project, script: ReplayActions) -> Iterator[Path | None]:
    """Make a locked folder ready for a run, and yield where an earlier run went, if there was one.

    If this or the block that starts the run fails, as on a full disk, the folder is put back as it was.
    """
    copy, aside = folder / SITE, None
    if not site.is_file():
        raise InputError(f"A run needs a copy of its site, and {site} does not exist")
    has_copy = copy.is_file() and filecmp.cmp(site, copy, shallow=False)
    earlier = [folder / name for name in (*_WRITTEN, *[SITE] * (not has_copy)) if (folder / name).exists()]
    if earlier and not (folder / FILE_NAME).exists():
        raise InputError(f"{earlier[0]} is not from a run, and would be overwritten; choose another folder")
    with ExitStack() as undo:
        if earlier:
            aside = make_numbered(folder / EARLIER, "run")
            undo.callback(_remove_if_empty, aside, aside.parent)
            if has_copy:
                copy_site(copy, aside / SITE)
                undo.callback((aside / SITE).unlink)
            for path in earlier:
                with writing(path, CLOSE_IT):
                    undo.callback(path.rename(aside / path.name).rename, path)
        for name in (GIVEN, LIVE, FILE_NAME, *[SITE] * (not has_copy)):
            undo.callback((folder / name).unlink, missing_ok=True)
        if not has_copy:
            copy_site(site, copy)
        script.write(folder, project)
        yield aside
        undo.pop_all()


def claim_next(runs: Path) -> tuple[Path, FolderLock]:
    """Make and lock `run-001`, or the first number after those that are there."""
    folder = make_numbered(runs, "run")
    return folder, FolderLock(folder)


def has_begun(timeline: Timeline) -> bool:
    """Return whether there is anything to show.

    A run's first events may arrive, or be cut off, at any point among them.
    """
    return len(timeline.cranes) == len(timeline.project.cranes)


def copy_site(site: Path, copy: Path) -> None:
    """Write the copy whole or not at all."""
    if bpy.data.libraries and bpy.app.background and bpy.data.filepath and site.samefile(bpy.data.filepath):
        save_site(copy, copy=True)  # saving, unlike copying, mends the relative paths to its libraries
        return
    draft = copy.with_name(f".{copy.name}.part")
    with writing(copy):
        try:
            shutil.copyfile(site, draft)
            draft.replace(copy)
        finally:
            draft.unlink(missing_ok=True)


def _remove_if_empty(*folders: Path) -> None:
    with suppress(OSError):
        for folder in folders:
            folder.rmdir()
