"""What holds the work up, told to the planner with its remedies. A problem is closed when its cause goes."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import partial

from bridge.events import Problem

from . import explain
from .dispatch import Dispatcher
from .entities import ModuleEntity
from .foresight import Foresight
from .probe import Entity
from .ways import spot
from .works import Works

Finding = tuple[str, Hashable, Callable[[], Problem]]
"""A problem's id, its cause, and how to word it. Wording asks the site, so it is done once for each cause."""


class Problems:
    def __init__(self, works: Works, foresight: Foresight, dispatcher: Dispatcher) -> None:
        self._works, self._foresight, self._dispatcher = works, foresight, dispatcher
        self._entities: dict[str, Entity[Problem]] = {}
        self._causes: dict[str, Hashable] = {}
        self._stuck = {id: module for id, module in works.to_come.items() if not module.options}
        self._refusals = 0

    def review(self, stalled: bool = False) -> None:
        causes = {}
        for id, cause, word in (*self._shut_in(), *self._unliftable(), *self._held_back(stalled), *self._held(stalled)):
            causes[id] = cause
            if id not in self._causes or self._causes[id] != cause:
                self._raise(replace(word(), id=id))
        for id in self._causes:
            if id not in causes:
                self._entities[id].change(open=False)
        self._causes = causes

    def open(self) -> list[Problem]:
        return [self._entities[id].state for id in self._causes]

    def note_refusal(self, message: str) -> None:
        """It stays open: nothing can make up for an action that was not taken."""
        self._refusals += 1
        self._raise(Problem(f"refused {self._refusals}", message, "warning"))

    def _raise(self, problem: Problem) -> None:
        if problem.id in self._entities:
            self._entities[problem.id].become(problem)
        else:
            self._entities[problem.id] = self._works.probe.watch(Entity(problem))

    def _shut_in(self) -> Iterator[Finding]:
        works = self._works
        for crane in works.cranes.values():
            if (exit := crane.row.exit) and crane.on_site:
                cause = works.barred.get((crane.id, exit))
                if cause or not self._foresight.ways.reaches(crane.id, spot(crane), exit):
                    word = partial(explain.no_way, works, self._foresight, crane, exit, f"its exit, {exit},")
                    yield f"exit {crane.id}", (works.layout_version, cause), word

    def _unliftable(self) -> Iterator[Finding]:
        """Modules that no crane can lift as things stand, whether it is free or not."""
        works, dispatcher = self._works, self._dispatcher
        suspects = (self._stuck | dispatcher.passed_over).items()
        self._stuck = {id: m for id, m in suspects if not m.stands and not any(map(dispatcher.is_open, m.options))}
        shut: dict[tuple[str, str], ModuleEntity] = {}
        for module in self._stuck.values():
            if option := next(
                (o for o in module.options if o not in works.unclear and (o.crane, o.pad) in works.barred), None
            ):
                shut.setdefault((option.crane, option.pad), module)
            else:
                yield f"lift {module.id}", works.layout_version, partial(explain.no_lift, works, module)
        for (crane, pad), module in shut.items():
            word = partial(explain.no_way, works, self._foresight, works.cranes[crane], pad, pad, module.id)
            yield f"way {crane} {pad}", (works.layout_version, works.barred[crane, pad]), word

    def _held_back(self, stalled: bool) -> Iterator[Finding]:
        """A trap is a note while other lifts can go first. It stays open until its module is given out."""
        works, held_back = self._works, self._dispatcher.held_back
        for id, (option, harm) in held_back.items():
            cause = (harm, works.layout_version) if stalled else "note"
            yield f"trap {id}", cause, partial(explain.trap, works, self._foresight, option, harm, stalled)
        claimed = works.claimed()
        for id in self._causes:
            module = id.removeprefix("trap ")
            if module != id and module in works.to_come and module not in held_back and module not in claimed:
                yield id, "note", partial(replace, self._entities[id].state, severity="note", choices=())

    def _held(self, stalled: bool) -> Iterator[Finding]:
        if stalled:
            for module in self._works.to_come.values():
                if module.state.held:
                    yield f"held {module.id}", None, partial(explain.held, self._works, module)
            for crane in self._works.cranes.values():
                if not crane.assembled:
                    yield f"arrival {crane.id}", crane.waits_for, partial(explain.no_room, self._works, crane)
