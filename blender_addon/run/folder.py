"""Making a run folder. An earlier run in it is put aside, never overwritten."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from bridge.errors import InputError
from bridge.events import Action
from bridge.project import Project
from bridge.recording import FILE_NAME, Recording
from bridge.timeline import Timeline
from simcore.results import RESULTS
from simcore.tables import read_actions, write_actions

SITE = "site.blend"
"""A copy of the site that was run."""
SCRIPT = "script.csv"
"""The actions that the run was given in advance, so that it can be resumed before it has taken them all."""
EARLIER = "earlier"


def prepare(folder: Path, site: Path, project: Project, script: Sequence[Action] = ()) -> Path | None:
    """Returns where an earlier run went, if there was one."""
    copy, aside = folder / SITE, None
    is_own_site = copy.exists() and copy.samefile(site)
    if folder.is_file():
        raise InputError(f"{folder} is a file; a run needs a folder")
    if not site.is_file():
        raise InputError(f"A run needs a copy of its site, and {site} does not exist")
    written = [path for path in (folder / name for name in (*RESULTS, SCRIPT, FILE_NAME)) if path.exists()]
    if (folder / FILE_NAME).exists():
        aside = next_free(folder / EARLIER)
        aside.mkdir(parents=True)
        if copy.exists():
            shutil.copyfile(copy, aside / SITE)
        for path in written:
            path.rename(aside / path.name)
    elif at_risk := written + [copy] * (copy.exists() and not is_own_site):
        raise InputError(f"{at_risk[0]} is not from a run, and would be overwritten; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    if not is_own_site:
        shutil.copyfile(site, copy)
    if script:
        write_actions(folder / SCRIPT, project, script)
    return aside


def next_free(parent: Path) -> Path:
    """`run-001`, or the first number after those that are there."""
    numbers = (path.name.removeprefix("run-") for path in parent.glob("run-*"))
    return parent / f"run-{max((int(number) for number in numbers if number.isdecimal()), default=0) + 1:03}"


def has_begun(timeline: Timeline) -> bool:
    """Whether there is anything to show. A run's first events may arrive, or be cut off, at any point among them."""
    return len(timeline.cranes) == len(timeline.project.cranes)


def script_to_resume(folder: Path, recording: Recording) -> tuple[Action, ...]:
    """The actions that bring a run to where it broke off, and then those that it had yet to take."""
    given = read_actions(folder / SCRIPT, recording.header.project) if (folder / SCRIPT).exists() else ()
    return tuple(action for action in max(given, recording.actions, key=len) if action.action != "stop")
