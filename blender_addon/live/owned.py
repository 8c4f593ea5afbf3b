"""A run that this Blender owns: it grants the model its time, and turns what the user does into actions."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import bpy

from bridge.events import Action, Choice, Problem
from bridge.recording import Header
from bridge.replies import Accepted, Menu, Refused
from bridge.timeline import Timeline
from simcore.results import write_results

from ..navigation.geometry import Geometry
from ..picture.pacing import Pace, advance
from ..run import folder as folders
from ..run.owner import Owner, Server
from . import wording
from .edits import Edits
from .preview import Preview
from .remarks import remarks
from .shown import ShownRun

_GRANT_EVERY_S = 0.2
"""Between events the model has nothing to do, but followers take their clock from these grants."""
_MOST_OWED_S = 0.5
_STOPPING_S = 5


class OwnedRun(ShownRun):
    """Without an `owner` it is a recording, until the user acts on it: that starts a branch in a new folder."""

    def __init__(
        self,
        scene: bpy.types.Scene,
        header: Header,
        timeline: Timeline,
        geometry: Geometry,
        folder: Path,
        server: Server,
        owner: Owner | None = None,
    ) -> None:
        super().__init__(scene, header, timeline, geometry, folder)
        self.owner, self._server = owner, server
        self.earlier: Path | None = None
        self.earlier_timeline: Timeline | None = None
        """The run that this one branched from."""
        self.edits = Edits(self.picture, geometry)
        self.preview: Preview | None = None
        self.menu: tuple[Choice, ...] = ()
        """What the model offers for the last action, until a viewer takes it."""
        self.prompt: Problem | None = None
        """What the run has paused for."""
        self._actions: list[Action] = []
        self._sent: tuple[Action, dict[str, int]] | None = None
        """The action that awaits its verdict, and when each move was to end before it."""
        self._target_s: float | None = None
        self._stepping = False
        self._owed_s = self._granted_at = 0.0
        self._deaths = 0
        self._prompted: set[Problem] = set()
        if owner:
            self._grant(self.time_s)

    @property
    def front_s(self) -> float:
        reached = self.owner and self.owner.reached
        return reached.time_s if reached and not self.is_replaying else self.timeline.end_s

    @property
    def is_over(self) -> bool:
        return self.owner is None

    @property
    def is_replaying(self) -> bool:
        """Whether a branch is still on its way to the date at which it parts from the run that is shown."""
        return bool(self.owner and self.owner.timeline is not self.timeline)

    @property
    def is_waiting(self) -> bool:
        """Whether the model has yet to catch up with the user."""
        return bool(self._actions or self._sent or self.is_replaying or self._target_s is not None or self._stepping)

    def seek(self, time_s: float) -> None:
        if not self.is_replaying:
            self._target_s, self._stepping, self.prompt = None, False, None
            super().seek(time_s)

    def play(self) -> None:
        self.prompt = None
        super().play()

    def step(self) -> None:
        self.playing, self._stepping = False, True

    def act(self, action: Action) -> None:
        """It is stamped when its turn comes. The clock stands until then."""
        self._actions.append(action)

    def branch(self) -> None:
        """Runs on from the time shown, in a new folder. The run so far is kept as it is."""
        assert self.folder and self.geometry
        time_s, old = int(self.time_s), self.folder
        script = [action for action in self.timeline.actions if action.time_s <= time_s and action.action != "stop"]
        was_playing = self.playing
        self.stop()
        self.playing = was_playing
        self.earlier, self.earlier_timeline, self.folder = old, self.timeline, folders.next_free(old.parent)
        folders.prepare(self.folder, old / folders.SITE, self.project, script)
        self.owner = Owner(self.geometry, self.header.seed, self.folder, script, self._server)
        self._prompted, self._deaths = set(self.timeline.open_problems(time_s)), 0
        self._grant(time_s)

    def stop(self) -> None:
        """Ends the run where the model is, and writes its results."""
        try:
            if (owner := self.owner) and owner.reached and owner.timeline.status == "running":
                owner.pump(_STOPPING_S)
                if not owner.is_busy:
                    owner.act(Action(max(int(self.time_s), owner.reached.time_s), "stop"))
                    owner.pump(_STOPPING_S)
        finally:
            super().stop()

    def leave_the_model(self) -> None:
        if owner := self.owner:
            self.owner, self._sent, self._target_s = None, None, None
            owner.close()
            if owner.timeline.cranes and self.folder:
                write_results(self.folder)

    def break_off(self) -> None:
        self._actions.clear()
        self._stepping = False
        self.edits.forget()
        super().break_off()

    def close(self) -> None:
        try:
            self.stop()
        finally:
            self.picture.remove()

    def tick(self, viewing_s: float, pace: Pace, budget_s: float) -> None:
        deadline_s = perf_counter() + budget_s
        if self.timeline.cranes and not self.is_replaying:
            self._actions += self.edits.look(self.timeline, self.time_s, viewing_s)
        self._owed_s = min(self._owed_s + viewing_s, _MOST_OWED_S) if self.playing else 0
        while self._take_turn(pace, deadline_s) and perf_counter() < deadline_s:
            pass
        self.preview = Preview.follow(self.preview, self, self.edits.dragged, deadline_s)
        self._show(self.edits.in_hand)

    def _take_turn(self, pace: Pace, deadline_s: float) -> bool:
        """Whether the model was asked something and has answered, so that there may be more to do."""
        if not (self.is_replaying or self._sent or self._target_s is not None):
            self._go_on(pace)
        if not (owner := self.owner):
            return False
        was_busy = owner.is_busy
        owner.pump(max(deadline_s - perf_counter(), 0))
        if not owner.is_busy:
            self._take_stock(owner)
        return was_busy and not owner.is_busy

    def _go_on(self, pace: Pace) -> None:
        owed_s, self._owed_s = self._owed_s, 0
        next_s = self.owner and self.owner.reached and self.owner.reached.next_s
        if self._actions:
            self._send()
        elif self._stepping:
            self._step(next_s)
        elif not self.playing or self.edits.in_hand:
            return
        elif self.is_in_the_past or next_s is None:
            self._replay(owed_s, pace)
            self.playing |= next_s is not None
        elif (target_s := advance(pace, self.timeline, self.time_s, owed_s, next_s)) >= next_s:
            self._grant(target_s)
        else:
            self.time_s = target_s
            if self.owner and not self.owner.is_busy and perf_counter() > self._granted_at + _GRANT_EVERY_S:
                self._grant(target_s)

    def _step(self, next_s: int | None) -> None:
        change_s = self._next_change_s()
        if change_s is None and next_s is not None:
            self._grant(next_s, show=False)
        else:
            self.seek(self.front_s if change_s is None else change_s)

    def _grant(self, time_s: float, show: bool = True) -> None:
        assert self.owner
        self._target_s, self._granted_at = time_s if show else self.time_s, perf_counter()
        self.owner.grant(int(time_s))

    def _send(self) -> None:
        if not self.owner or self.is_in_the_past:
            self.branch()
            return
        action = replace(self._actions.pop(0), time_s=int(self.time_s))
        self._sent = action, {id: move.end_s for id, move in self.timeline.moves.items() if move.end_s > self.time_s}
        self.owner.act(action)

    def _take_stock(self, owner: Owner) -> None:
        """The model has answered all that it was asked."""
        assert owner.reached
        self.timeline = owner.timeline
        if self._target_s is not None:
            self.time_s, self._target_s = min(self._target_s, owner.reached.time_s + 0.999), None
        if owner.deaths[self._deaths :]:
            self._deaths = len(owner.deaths)
            remarks.say(f"{owner.deaths[-1]}. It was started again from the recording.", "warning")
        if owner.verdicts and self._sent:
            (action, arrivals_s), self._sent = self._sent, None
            self._heed(action, owner.verdicts.popleft(), arrivals_s)
        self._prompt(self.timeline.open_problems(self.time_s))
        if self.timeline.status == "complete":
            self.playing = False
            self.leave_the_model()
            remarks.say(wording.finish(self.timeline, self.earlier_timeline))

    def _heed(self, action: Action, verdict: Accepted | Refused | Menu, arrivals_s: dict[str, int]) -> None:
        self.edits.settle(action, isinstance(verdict, Accepted))
        match verdict:
            case Accepted(taken):
                remarks.say(*wording.accepted(taken, self.timeline, self.layout(), arrivals_s))
            case Refused(_, reason):
                remarks.say(reason, "error")
            case Menu(_, choices):
                self.menu = choices

    def _prompt(self, problems: Sequence[Problem]) -> None:
        """Pauses for each new problem that only the user can solve, and goes on once it is solved."""
        if self.prompt:
            if still := next((problem for problem in problems if problem.id == self.prompt.id), None):
                self.prompt = still
            else:
                self.prompt, self.playing = None, True
        blocked = self.timeline.status == "blocked"
        for problem in problems:
            if problem.severity == "stop" and (problem.choices or blocked) and problem not in self._prompted:
                self._prompted.add(problem)
                self.prompt, self.playing = self.prompt or problem, False
