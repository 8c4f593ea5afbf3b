"""A whole run with no window, the model in its own process."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from time import sleep
from typing import Any

from bridge.errors import InputError
from bridge.events import Action
from bridge.recording import Header, read_recording
from simcore.tables import read_actions

from ..navigation.geometry import Geometry
from ..scene.files import open_site
from . import folder as folders
from .owner import OWN_CHILD, Owner, Server
from .site import read_geometry

Progress = Callable[[float, str], None]
"""Takes the share that is done, and a few words on it."""


@dataclass(frozen=True)
class Outcome:
    summary: dict[str, Any]
    remarks: tuple[str, ...]


@dataclass(frozen=True)
class Headless:
    """`announce` is told the owner once followers can join."""

    server: Server = OWN_CHILD
    progress: Progress = lambda share, words: None
    announce: Callable[[Owner], None] = lambda owner: None

    def run(self, site: Path, folder: Path, seed: int = 1, actions: Path | None = None) -> Outcome:
        def plan() -> tuple[Geometry, Sequence[Action]]:
            geometry = read_geometry(open_site(site))
            return geometry, read_actions(actions, geometry.project) if actions else ()

        return self._carry_out(plan, site, folder, seed)

    def resume(self, folder: Path) -> Outcome:
        """Replays the run on its own copy of the site, and goes on to the end."""
        recording = read_recording(folder)

        def plan() -> tuple[Geometry, Sequence[Action]]:
            return recorded_geometry(folder, recording.header), folders.script_to_resume(folder, recording)

        return self._carry_out(plan, folder / folders.SITE, folder, recording.header.seed)

    def _carry_out(
        self, plan: Callable[[], tuple[Geometry, Sequence[Action]]], site: Path, folder: Path, seed: int
    ) -> Outcome:
        with ExitStack() as stack:
            if child := self.server.start():  # first, so that it loads while the site is read
                stack.enter_context(child)
            geometry, script = plan()
            for share in geometry.survey():
                self.progress(share, "surveying")
            while child and not child.invitation:  # so that a faulty file of intents leaves the folder alone
                if failure := child.failure:
                    raise InputError(failure)
                sleep(0.005)
            aside = folders.prepare(folder, site, geometry.project, script)
            owner = Owner(geometry, seed, folder, script, self.server, child)
            try:
                self._see_through(owner)
            finally:
                owner.close()
                summary = owner.write_results()
        remarks = [f"{death}. It was started again, and the run went on." for death in owner.deaths]
        if owner.timeline.status == "complete" and (late := sum(a.time_s >= owner.timeline.end_s for a in script)):
            remarks.append(f"{late} of the actions came after the finish, and were not taken.")
        if aside:
            remarks.append(f"The earlier run is now in {aside}")
        return Outcome(summary, tuple(remarks))

    def _see_through(self, owner: Owner) -> None:
        project, announced = owner.geometry.project, None
        owner.grant(None)
        while owner.is_busy:
            owner.pump(0.1)
            if owner.invitation not in (None, announced):
                announced = owner.invitation
                self.announce(owner)
            done, total = owner.timeline.modules_set(owner.timeline.end_s), len(project.modules)
            self.progress(done / (total or 1), f"{project.day(owner.timeline.end_s)}: {done} of {total} set")


def recorded_geometry(folder: Path, header: Header) -> Geometry:
    """Opens the run's copy of the site."""
    geometry = read_geometry(open_site(folder / folders.SITE), header.project)
    if geometry.digest != header.geometry:
        raise InputError(f"The meshes in {folder / folders.SITE} have changed since the run, so it cannot be resumed")
    return geometry
