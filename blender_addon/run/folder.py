"""Making a run folder. An earlier run in it is put aside, never overwritten."""

import shutil
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from bridge.errors import InputError
from bridge.events import Action
from bridge.project import Project
from bridge.recording import FILE_NAME, Recording
from simcore.tables import read_actions, write_actions

SITE = "site.blend"
"""A copy of the site that was run."""
SCRIPT = "script.csv"
"""The actions that the run was given in advance, so that it can be resumed before it has taken them all."""
EARLIER = "earlier"
RESULTS = (
    "tracks.csv",
    "moves.csv",
    "lifts.csv",
    "actions.csv",
    "summary.json",
    "report.html",
    "report.xlsx",
    "routes.svg",
)


def prepare(folder: Path, site: Path | None, project: Project, script: Sequence[Action] = ()) -> Path | None:
    """Returns where an earlier run went, if there was one. Without a `site`, the caller saves the copy."""
    copy, aside = folder / SITE, None
    is_own_site = bool(site and copy.exists() and copy.samefile(site))
    if folder.is_file():
        raise InputError(f"{folder} is a file; a run needs a folder")
    if (folder / FILE_NAME).exists():
        aside = next_free(folder / EARLIER)
        aside.mkdir(parents=True)
        if copy.exists():
            shutil.copyfile(copy, aside / SITE)
        for path in (folder / name for name in (*RESULTS, SCRIPT, FILE_NAME)):
            if path.exists():
                path.rename(aside / path.name)
    elif copy.exists() and not is_own_site:
        raise InputError(f"{folder} holds a {SITE} that is not from a run; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    if site and not is_own_site:
        shutil.copyfile(site, copy)
    if script:
        write_actions(folder / SCRIPT, project, script)
    return aside


def next_free(parent: Path) -> Path:
    """`run-001`, or the first number after those that are there."""
    return next(path for number in count(1) if not (path := parent / f"run-{number:03}").exists())


def script_to_resume(folder: Path, recording: Recording) -> tuple[Action, ...]:
    """The actions that bring a run to where it broke off, and then those that it had yet to take."""
    given = read_actions(folder / SCRIPT, recording.header.project) if (folder / SCRIPT).exists() else ()
    return tuple(action for action in max(given, recording.actions, key=len) if action.action != "stop")
