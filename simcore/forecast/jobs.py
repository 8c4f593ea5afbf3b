"""Jobs that make a live run again from its seed and its actions, so that they can look where the run has not been."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bridge.events import Action
from bridge.project import Project
from bridge.replies import Verdict
from bridge.timeline import Timeline

from ..jobs import Worksite
from ..model import Simulation
from ..planning import Outcome, Planner, Request
from ..results import Need, needs
from ..server.models import run_file
from ..study import Replication, Task, replication_of

_BRIEF_EFFORT = 0.1
_load_once = cache(run_file)


@dataclass(frozen=True)
class Replay:
    """Play a run to its end, and give only its figures. `intents` are the user's files that the run has loaded."""

    seed: int
    script: tuple[Action, ...]
    intents: tuple[Path, ...] = ()

    def run(self, worksite: Worksite) -> Replication:
        return replication_of(Task(self.seed), self.played(worksite))

    def played(self, worksite: Worksite) -> Timeline:
        timeline = Timeline(worksite.project)
        self.begun(worksite, timeline).advance(None)
        return timeline

    def begun(self, worksite: Worksite, timeline: Timeline) -> Simulation:
        for path in self.intents:
            _load_once(path)
        return Simulation(timeline.project, self.seed, worksite.site(timeline.project, timeline.observe), self.script)


@dataclass(frozen=True, eq=False)
class Forecast:
    """The whole run as it will be if the user does nothing more, and the ground that it will need."""

    replay: Replay
    figures: Replication
    timeline: Timeline
    needs: list[Need]


@dataclass(frozen=True)
class PlayToEnd:
    replay: Replay

    def run(self, worksite: Worksite) -> Forecast:
        timeline = self.replay.played(worksite)
        return Forecast(self.replay, replication_of(Task(self.replay.seed), timeline), timeline, list(needs(timeline)))


@dataclass(frozen=True)
class AskForMenu:
    """Play the run up to the time of `selection`, and give the model's answer to it."""

    replay: Replay
    selection: Action

    def run(self, worksite: Worksite) -> Verdict:
        return self.replay.begun(worksite, Timeline(worksite.project)).act(self.selection)


@dataclass(frozen=True)
class ReplanBriefly:
    """Search a short while for a better plan of what is left. `site` is the site as a run has left it."""

    site: Project

    def run(self, worksite: Worksite) -> Outcome:
        return Planner(self.site, Request(effort=_BRIEF_EFFORT)).run_on(worksite)
