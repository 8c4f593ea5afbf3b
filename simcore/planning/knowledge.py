"""All that the search has learnt of the site: its pads, the facts of their lifts, and the journeys between them."""

import math
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, product
from typing import Any, NamedTuple

from bridge.project import Crane, Pad, Point, Project

from ..jobs import WorkerJob
from ..rules.options import Option
from .candidates import Candidate, Candidates, FindCandidates, FindGates
from .cover import FindCover
from .facts import FindPrecedence, LiftFact, MeasureJourneys, Precedence, StudyLifts
from .picks import FindPick
from .request import to_come
from .rigs import CraneWithBoom, Kind, rigs_of


@dataclass(frozen=True)
class Round:
    """Jobs that can run side by side, with a few words on them and the share of the search that is done after them."""

    doing: str
    share: float
    jobs: Sequence[WorkerJob[Any]]


class LiftKey(NamedTuple):
    """Which lift a fact is about. `second` is the kind and the configuration of its second crane, if any."""

    module: str
    pad: str
    configuration: str
    second: tuple[Kind, str] | None


Pair = tuple[CraneWithBoom, CraneWithBoom | None]
"""A main crane, and its second if it has one."""

Steps = Generator[Round, list[Any], None]
"""Part of the search. Each round that it yields is answered with the results of its jobs, in their order."""

_COVERS, _LIFTS_PER_JOB, _JOINT_LIFTS_PER_JOB, _BOOMS_PER_CRANE = 6, 60, 6, 3
_STUDIED_WEIGHT, _GIVEN_WEIGHT = 0.97, 0.9
"""In a cover, a pad whose lifts are known to be clear weighs less than a new one, and the user's own still less."""


class Knowledge:
    def __init__(self, project: Project, keep_pads: bool) -> None:
        fixed = tuple(facility for facility in project.facilities if not facility.free_to_move)
        self.project = replace(project, facilities=fixed)
        """The site that is asked about. It gains the pads that are found, and lacks the facilities that can move."""
        self.keep_pads = keep_pads
        self.rigs: list[CraneWithBoom] = []
        self.precedence = Precedence({}, {})
        self.lifts: dict[Kind, dict[LiftKey, LiftFact | str]] = defaultdict(dict)
        """By kind of rig, and then by lift: the fact, or why the lift can never be made."""
        self.nearest_m: dict[Kind, dict[str, float]] = {}
        self.journeys_m: dict[tuple[object, str, str], float] = {}
        """By envelope and two pads."""
        self._tried: dict[Kind, set[Point]] = defaultdict(set)

    def learn(self) -> Steps:
        self.precedence, *_ = yield Round("Finding what rests on what", 0.16, [FindPrecedence(self.project)])
        yield from self._place_gates()
        self.rigs = rigs_of(self.project)
        candidates = yield from self._find_candidates()
        kinds = list({rig.kind: rig for rig in reversed(self.rigs)}.values())[::-1]
        given = {pair: own for rig in kinds for pair, own in self._unstudied(rig, self.project.pads)}
        yield from self._study(given, "Checking the lifts from your pads", 0.24)
        for number in range(_COVERS if candidates else 0):
            share = 0.25 + 0.1 * (number + 1) / _COVERS
            chosen = yield from self._cover(kinds, candidates, share - 0.015)
            yield from self._add_pads(chosen, share - 0.01)
            new = dict[Pair, list[Option]]()
            for rig, places in chosen.items():
                self._tried[rig.kind].update(places)
                new.update(self._unstudied(rig, tuple(pad for pad in self.project.pads if pad.point in places)))
            if not any(new.values()):
                break
            yield from self._study(new, "Checking the lifts from new pads", share)

    def facts_of(self, rig: CraneWithBoom) -> dict[LiftKey, LiftFact]:
        """Return the lifts that the rig can make as the main crane, and that the user's choices allow it."""
        allowed = {module.id for module in to_come(self.project) if rig.may_lift(self.project, module)}
        lifts = self.lifts[rig.kind].items()
        return {key: fact for key, fact in lifts if isinstance(fact, LiftFact) and key.module in allowed}

    def seconds_for(self, key: LiftKey, main: CraneWithBoom, rigs: Iterable[CraneWithBoom]) -> list[CraneWithBoom]:
        """Return those of the rigs that could be the second crane of this lift."""
        module = next(module for module in self.project.modules if module.id == key.module)
        others = (rig for rig in rigs if rig.crane.id != main.crane.id and rig.may_be_second(module))
        return [rig for rig in others if key.second and rig.kind == key.second[0]]

    def journey_m(self, crane: Crane, start: Pad, goal: Pad) -> float:
        """Return the routed length if it has been measured, and else the straight one."""
        key = crane.envelope, *sorted((start.id, goal.id))
        return self.journeys_m.get(key) or math.dist(start.point, goal.point)  # type: ignore[arg-type]

    def measure(self, journeys: Iterable[tuple[Crane, str, str]], share: float) -> Steps:
        wanted: dict[object, tuple[Crane, dict[tuple[str, str], None]]] = {}
        for crane, *ends in journeys:
            start, goal = sorted(ends)
            if start != goal and (crane.envelope, start, goal) not in self.journeys_m:
                wanted.setdefault(crane.envelope, (crane, {}))[1][start, goal] = None
        jobs = [MeasureJourneys(self.project, crane.id, tuple(pairs)) for crane, pairs in wanted.values()]
        lengths_m = yield Round("Routing the cranes' moves", share, jobs)
        for envelope, job, found_m in zip(wanted, jobs, lengths_m, strict=True):
            self.journeys_m |= {
                (envelope, *pair): metres or 0 for pair, metres in zip(job.journeys, found_m, strict=True)
            }

    def _place_gates(self) -> Steps:
        """Give each crane a pad to be assembled on and one to leave by. It leaves from where it was assembled."""
        project = self.project
        homeless = [crane for crane in project.cranes if not crane.start]
        largest = max(project.cranes, key=lambda crane: crane.swing_radius_m).envelope
        gates: list[Pad] = []
        if homeless and not self.keep_pads:
            (points,) = yield Round(
                "Finding room to assemble the cranes", 0.17, [FindGates(project, largest, len(homeless))]
            )
            gates = [self._pad_at(point, "Yard-", to_build=False) for point in points]
        x0, y0, x1, y1 = project.settings.bounds_m
        gates = gates or sorted(
            project.pads, key=lambda pad: min(pad.x_m - x0, pad.y_m - y0, x1 - pad.x_m, y1 - pad.y_m)
        )
        starts = {crane.id: gates[number % len(gates)].id for number, crane in enumerate(homeless) if gates}
        cranes = (replace(crane, start=crane.start or starts.get(crane.id, "")) for crane in project.cranes)
        housed = tuple(replace(crane, exit=crane.exit or crane.start) for crane in cranes if crane.start)
        self.project = replace(self.project, cranes=housed)

    def _find_candidates(self) -> Generator[Round, list[Any], dict[Kind, tuple[Candidate, ...]]]:
        """Of a crane's booms, the longest is kept, and the few that reach most modules from the best pads."""
        reaches = {rig.kind: (rig, rig.reaches(self.project)) for rig in self.rigs if rig.has_chart}
        jobs = [
            FindCandidates(self.project, rig.configurations[0].envelope, {} if self.keep_pads else own)
            for rig, own in reaches.values()
        ]
        found: list[Candidates] = yield Round("Finding places for pads", 0.19, jobs)
        self.nearest_m = {kind: each.nearest_m for kind, each in zip(reaches, found, strict=True)}

        def merit(rig: CraneWithBoom) -> tuple[int, float]:
            own = reaches[rig.kind][1] if rig.has_chart else {}
            return len(own), sum(reach.range_m[1] for reach in own.values())

        kept: list[CraneWithBoom] = []
        for crane in self.project.cranes:
            own = [rig for rig in self.rigs if rig.crane.id == crane.id]
            kept += dict.fromkeys([*sorted(own, key=merit, reverse=True)[: _BOOMS_PER_CRANE - 1], own[-1], *own])
            del kept[len(kept) - len(own) + _BOOMS_PER_CRANE :]
        self.rigs = [rig for rig in self.rigs if rig in kept]
        return {kind: each.places for kind, each in zip(reaches, found, strict=True) if each.places}

    def _cover(
        self, kinds: list[CraneWithBoom], candidates: dict[Kind, tuple[Candidate, ...]], share: float
    ) -> Generator[Round, list[Any], dict[CraneWithBoom, dict[Point, frozenset[str]]]]:
        """Return, by kind of rig, the fewest places that serve all its modules, with those that each serves."""
        columns = [self._columns(rig, candidates.get(rig.kind, ())) for rig in kinds]
        jobs = [FindCover(tuple(ids for _, ids, _ in own), tuple(weight for *_, weight in own)) for own in columns]
        covers = yield Round("Choosing pads", share, jobs)
        return {
            rig: {own[index][0]: own[index][1] for index in cover}
            for rig, own, cover in zip(kinds, columns, covers, strict=True)
        }

    def _add_pads(self, chosen: dict[CraneWithBoom, dict[Point, frozenset[str]]], share: float) -> Steps:
        """Put a pad on each new place, with a pick point for the modules that no other of the rig's places serves."""
        known, new = {pad.point for pad in self.project.pads}, {}
        for rig, places in chosen.items():
            servers = Counter(id for ids in places.values() for id in ids)
            for point in (point for point in places if point not in known and point not in new):
                wanted = frozenset(id for id in places[point] if servers[id] == 1)
                new[point] = rig, self._pad_at(point, "New-", to_build=True), wanted
        jobs = [FindPick(self.project, rig, self.precedence, pad, wanted) for rig, pad, wanted in new.values()]
        found = {pad.id: pad for pad in (yield Round("Finding pick points", share, jobs))}
        self.project = replace(self.project, pads=tuple(found.get(pad.id, pad) for pad in self.project.pads))

    def _columns(
        self, rig: CraneWithBoom, candidates: Iterable[Candidate]
    ) -> list[tuple[Point, frozenset[str], float]]:
        """Return each place for a pad, with the modules that it may still serve and its weight in a cover."""
        pads, clear = {pad.id: pad for pad in self.project.pads}, defaultdict[str, set[str]](set)
        for key, fact in self.lifts[rig.kind].items():
            clear[key.pad] |= {key.module} if isinstance(fact, LiftFact) else set()
        studied = {pads[pad].point for pad in clear} | self._tried[rig.kind]
        known = [
            (pads[pad].point, frozenset(ids), _STUDIED_WEIGHT if pads[pad].to_build else _GIVEN_WEIGHT)
            for pad, ids in clear.items()
        ]
        return known + [(each.point, each.modules, 1.0) for each in candidates if each.point not in studied]

    def _unstudied(self, rig: CraneWithBoom, pads: tuple[Pad, ...]) -> Iterator[tuple[Pair, list[Option]]]:
        """Yield the lifts from these pads that have no fact yet: by the rig alone, and with each second crane."""
        pairs: dict[Kind | None, Pair] = {None: (rig, None)}
        if any(module.takes_two_cranes for module in to_come(self.project)):
            for main, second in product((each for each in self.rigs if each.kind == rig.kind), self.rigs):
                if main.crane.id != second.crane.id:
                    pairs.setdefault(second.kind, (main, second))
        for main, other in pairs.values():
            options = main.options(self.project, pads, other)
            yield (main, other), [option for option in options if _key(option, other) not in self.lifts[rig.kind]]

    def _pad_at(self, point: Point, stem: str, to_build: bool) -> Pad:
        if pad := next((pad for pad in self.project.pads if pad.point == point), None):
            return pad
        taken = {pad.id for pad in self.project.pads}
        id = next(id for id in (f"{stem}{number}" for number in count(1)) if id not in taken)
        pad = Pad(id=id, x_m=point[0], y_m=point[1], to_build=to_build)
        self.project = replace(self.project, pads=(*self.project.pads, pad))
        return pad

    def _study(self, wanted: dict[Pair, list[Option]], doing: str, share: float) -> Steps:
        jobs = []
        for (rig, second), options in wanted.items():
            by_pad, size = (
                sorted(options, key=lambda option: option.pad),
                _JOINT_LIFTS_PER_JOB if second else _LIFTS_PER_JOB,
            )
            chunks = (by_pad[start : start + size] for start in range(0, len(by_pad), size))
            jobs += [StudyLifts(self.project, rig, self.precedence, tuple(chunk), second) for chunk in chunks]
        for job, facts in zip(jobs, (yield Round(doing, share, jobs)), strict=True):
            known = self.lifts[job.rig.kind]
            for option, fact in zip(job.options, facts, strict=True):
                if not isinstance(known.get(key := _key(option, job.second)), LiftFact):
                    known[key] = fact


def _key(option: Option, second: CraneWithBoom | None) -> LiftKey:
    other = (second.kind, option.second.configuration) if second and option.second else None
    return LiftKey(option.module, option.pad, option.configuration, other)
