"""One run of the model, driven by time grants and actions."""

import math
from collections import deque
from collections.abc import Iterable

from bridge.errors import InputError
from bridge.events import Action, RunState, Status
from bridge.project import Project
from bridge.questions import Site
from bridge.replies import Accepted, Menu, Reached, Refused, Verdict

from .. import validate
from . import crane, places
from .dispatch import Dispatcher
from .driving import give_up
from .foresight import Foresight
from .intents import interpret
from .probe import Entity
from .problems import Problems
from .ways import spot
from .works import Steps, Works


class Simulation:
    """The events depend on the project, the seed and the accepted actions alone, however time is granted.

    The actions of `script` are taken at their times, just as if they had been sent then.
    """

    def __init__(self, project: Project, seed: int, site: Site, script: Iterable[Action] = ()) -> None:
        if faults := validate.missing(project) + validate.faults(project):
            raise InputError(*faults)
        works = self._works = Works(project, seed, site)
        self._script = deque(script)
        self._time_s = works.now
        self._run = works.probe.watch(Entity(RunState("running")))
        for row in project.dated:
            places.plan_place(works, row)
        for module in works.modules.values():
            module.due_s = places.planned_delivery_s(works, module)
            if not module.stands and module.due_s <= works.now:
                module.change(stage="delivered")
            if works.probe.watch(module).state.stage == "awaited":
                works.env.process(places.deliver(works, module))
        self._foresight = Foresight(works)
        self._dispatcher = Dispatcher(works, self._foresight)
        self._problems = Problems(works, self._foresight, self._dispatcher)
        self._teardowns_tried: set[tuple[str, str, int]] = set()
        for each in works.cranes.values():
            works.probe.watch(each).process = works.env.process(crane.work(works, self._foresight, each))
        works.env.process(self._dispatch())

    def advance(self, until_s: int | None) -> Reached:
        """Runs to `until_s`, and through all that happens at that very time; with None, until it ends or stalls."""
        limit_s = math.inf if until_s is None else until_s
        while self._script and self._script[0].time_s <= limit_s and not self._has_ended:
            action = self._script.popleft()
            match self._act(action):
                case Refused(_, reason) if not self._has_ended:
                    self._note(action, reason)
                case Menu(_, choices):
                    self._note(
                        action, f"it needs an intent and its value: {', '.join(c.action.intent for c in choices)}"
                    )
        self._run_to(limit_s)
        self._time_s = max(self._time_s, self._works.now if until_s is None or self._has_ended else until_s)
        next_s = min([self._works.env.peek(), *(action.time_s for action in list(self._script)[:1])])
        return Reached(self._time_s, None if self._has_ended or next_s == math.inf else int(next_s), self._status)

    def act(self, action: Action) -> Verdict:
        """Takes the action after all else that happens at its time."""
        self.advance(action.time_s)
        return self._act(action)

    @property
    def _status(self) -> Status:
        return self._run.state.status

    @property
    def _has_ended(self) -> bool:
        """A blocked run has not: an action may free it."""
        return self._status in ("complete", "stopped")

    def _act(self, action: Action) -> Verdict:
        works = self._works
        if action.time_s < self._time_s:
            return Refused(action, "The run is past that time")
        self._run_to(action.time_s)
        if self._has_ended:
            return Refused(action, "The run is over")
        self._time_s = action.time_s
        if action.time_s > works.now:
            works.env.run(works.until(action.time_s))
        if action.action == "stop":
            works.probe.cause = action
            self._run.change(status="stopped")
            return Accepted(action)
        verdict = interpret(works, action)
        if isinstance(verdict, Accepted):
            self._run.change(status="running")
            self._run_to(action.time_s)
        return verdict

    def _note(self, action: Action, reason: str) -> None:
        what = " ".join(filter(None, (action.intent or action.action, action.target)))
        self._problems.note_refusal(f'"{what}" on {self._works.project.day(action.time_s)} was not done: {reason}')

    def _run_to(self, limit_s: float) -> None:
        env = self._works.env
        while self._status == "running":
            if env.peek() > env.now and self._is_done():
                self._run.change(status="complete")
            elif env.peek() == math.inf:
                self._stall()
            elif env.peek() <= limit_s:
                env.step()
            else:
                break

    def _is_done(self) -> bool:
        cranes = self._works.cranes.values()
        return not self._works.to_come and all(
            each.departed if each.row.exit else not (each.job or each.moves) for each in cranes
        )

    def _dispatch(self) -> Steps:
        works = self._works
        while True:
            while works.env.peek() == works.now:  # it decides last, once all else at this time has happened
                yield works.env.timeout(0)
            news = works.news.wait()
            self._dispatcher.give_out()
            self._problems.review()
            if works.project.settings.allow_teardown:
                self._tear_down_one(stalled=False)
            yield news

    def _stall(self) -> None:
        """Nothing more will happen by itself. The last resorts are tried, and then the run is blocked."""
        works, allowed = self._works, self._works.project.settings.allow_teardown
        if waiting := [each for each in works.cranes.values() if each.waits_for and each.job and each.on_site]:
            youngest = max(waiting, key=lambda each: each.job.ticket if each.job else 0)
            give_up(works, youngest, youngest.waits_for)
        elif allowed and self._dispatcher.held_back:
            works.modules[next(iter(self._dispatcher.held_back))].forced = True
            works.changed()
        elif not (allowed and self._tear_down_one(stalled=True)):
            self._problems.review(stalled=True)
            self._run.change(status="blocked")

    def _tear_down_one(self, stalled: bool) -> bool:
        """Before the run stalls, only a crane that has finished and that no moving of facilities would let out."""
        works = self._works
        for choice in (choice for problem in self._problems.open() for choice in problem.choices):
            if choice.action.intent != "tear down":
                continue
            each, pad = works.cranes[choice.action.target], choice.action.value
            has_work = any(each.id in module.cranes for module in works.to_come.values())
            if pad == each.row.exit and has_work:
                continue
            is_due = stalled or not (
                has_work or self._foresight.ways.reaches(each.id, spot(each), pad, facilities=False)
            )
            if each.is_free and is_due and (attempt := (each.id, pad, len(works.to_come))) not in self._teardowns_tried:
                self._teardowns_tried.add(attempt)
                works.give(each, pad, "rebuild")
                return True
        return False
