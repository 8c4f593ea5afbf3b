"""The plan search from start to end. It hands out jobs and reads their results, and does little work itself.

Fleets are searched briefly, and the best few at length. Those are run in the real model, their hire dates are fitted to
what it shows, and the winner is run again on fresh seeds beside the plan that the user gave.
"""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from itertools import groupby
from typing import Any

from bridge.project import Project
from bridge.wording import listed

from .. import validate
from .facilities import PlaceFacilities
from .fleets import Fleets
from .framing import Framing
from .knowledge import Knowledge, Round, Steps
from .pace import Pace, WorkingClock
from .request import Request, left_open, to_come
from .results import LATE_SHARE, FleetVerdict, Outcome, Plan, Score
from .search import Found, Search
from .trials import Trial, combined, doubt_s, is_random

_WORK = 30_000_000
"""At an effort of 1: the steps of all searches together, times the modules, for up to `_USUAL_MODULES` of them."""
_USUAL_MODULES, _MOST_STEPS_PER_MODULE = 200, 6000
_FINALISTS, _CHAINS = 3, 2
_FITTING_SEEDS, _FINAL_SEEDS, _LARGE_SITE_MODULES = 8, 16, 400
_MOST_FITS = 2
_FIRST_STRETCH, _MOST_STRETCH = 1.25, 3
"""The allowance on the lifts' times with which a site that has luck in it starts. Trials then correct it."""
_NEARLY_IN_TIME = 0.05
"""After only a short search, a fleet that is late by this share of the time may yet make it."""


@dataclass
class _Entry:
    """A fleet in the running, with its best schedule so far and the plans that have been tried of it."""

    framing: Framing
    found: Found
    stretch: float
    sooner_s: float = 0
    """How much working time before the estimate's dates its cranes come on hire."""
    plan: Plan | None = None


class Planner:
    """`steps` yields rounds of jobs, and is sent their results. `outcome` can be read, and kept, at any time."""

    def __init__(self, project: Project, request: Request) -> None:
        """Raises `InputError` if the site or the request is faulty."""
        self._given, self._stated, self._request = project, left_open(project, request), request
        self.outcome = Outcome(project.seconds(request.finish_by) if request.finish_by else None)
        self._knowledge = Knowledge(self._stated, request.keep_pads)
        self._clock, self._pace = WorkingClock(project), Pace(project, self._seeds("pace", 1)[0])
        self._count = len(to_come(project))
        self._is_random = is_random(project)
        self._verdicts: dict[str, FleetVerdict] = {}
        self._searches = 0

    def steps(self) -> Steps:
        outcome = self.outcome
        yield from self._score_given()
        yield from self._knowledge.learn()
        entries = yield from self._compare_fleets()
        yield from self._settle(entries)
        outcome.is_finished = True

    @property
    def _finish_by_s(self) -> float:
        """Return the working time until the date to finish by."""
        return math.inf if self.outcome.finish_by_s is None else self._clock.worked_s(self.outcome.finish_by_s)

    def _score_given(self) -> Steps:
        outcome, given = self.outcome, self._given.as_hired()
        if not (validate.missing(given) or validate.faults(given)):
            (score,) = yield from self._score([self._given], "final", "Running your plan", 0.05)
            outcome.given = Plan("Your plan", self._given, score)
            outcome.best = outcome.given if score.completes else None
            if score.completes and outcome.finish_by_s is None and self._request.goal == "cost":
                outcome.finish_by_s = score.finish_s

    def _compare_fleets(self) -> Generator[Round, list[Any], list[_Entry]]:
        """Search each fleet that can do the job briefly, and return them with the best first."""
        outcome, fleets = self.outcome, Fleets(self._knowledge, self._clock)
        outcome.unliftable, outcome.failure = fleets.unliftable(), self._circle()
        if outcome.unliftable or outcome.failure:
            return []
        considered = fleets.considered(self._finish_by_s)
        if all(fleet.why_not for fleet in considered):  # the date cannot be met, so be as little late as can be
            considered = fleets.considered(math.inf)
        outcome.least_cost = min(fleet.least_cost for fleet in considered)
        framings = []
        for fleet in considered:
            framing = None if fleet.why_not else Framing(self._knowledge, fleet, self._clock, self._pace)
            if framing and not framing.windbound:
                framings.append(framing)
            else:
                why = f"The wind never allows it to set {listed(framing.windbound, 4)}" if framing else fleet.why_not
                self._judge(FleetVerdict(fleet.name, outcome.failure or why))
            yield Round("Comparing the fleets", 0.36, [])
        stretch = _FIRST_STRETCH if self._is_random and self._finish_by_s < math.inf else 1
        searches = [self._search(each, stretch, 0.15 / len(framings)) for each in framings]
        found = yield Round("Comparing the fleets", 0.45, searches)
        entries = [_Entry(framing, each, stretch) for framing, each in zip(framings, found, strict=True)]
        yield from self._take_stock(entries, found, 0.45)
        outcome.failure = "" if entries else next(iter(self._verdicts.values())).why_not
        return self._distinct(entries)

    def _settle(self, entries: list[_Entry]) -> Steps:
        finalists = entries[:_FINALISTS]
        yield from self._improve(finalists, 0.3, 0.55)
        yield from self._fit(finalists, 0.7, attempts=1)
        # The estimate may have been too hopeful for a cheap fleet. Then the faster ones have their turn.
        spare = sorted(
            entries[_FINALISTS:], key=lambda entry: (entry.found.estimate.late_s, entry.found.estimate.finish_s)
        )
        if spare and not any(entry.plan and self._is_in_time(entry.plan.score) for entry in finalists):
            yield from self._improve(spare[:2], 0.2, 0.72)
            yield from self._fit(spare[:2], 0.75)
            finalists += spare[:2]
        tried = sorted(
            (entry for entry in finalists if entry.plan), key=lambda e: self._rank(e.plan.score) if e.plan else ()
        )
        yield from self._improve(tried[:1], 0.4, 0.82, chains=_CHAINS)
        yield from self._fit(tried[:1], 0.9)
        yield from self._confirm([entry.plan for entry in tried if entry.plan])

    def _improve(self, entries: Sequence[_Entry], work: float, share: float, chains: int = 0) -> Steps:
        chains = chains or (_CHAINS if len(entries) == 1 else 1)
        each_work = work / max(len(entries) * chains, 1)
        searches = [self._search(e.framing, e.stretch, each_work, e.found) for e in entries for _ in range(chains)]
        found: list[Found] = yield Round("Improving the order of the lifts", share, searches)
        for number, entry in enumerate(entries):
            entry.found = min(found[number * chains : (number + 1) * chains], key=lambda each: each.estimate.value)
        yield from self._take_stock(entries, found, share)

    def _search(self, framing: Framing, stretch: float, work: float, start: Found | None = None) -> Search:
        self._searches += 1
        steps = min(_WORK / min(self._count, _USUAL_MODULES), _MOST_STEPS_PER_MODULE * self._count)
        problem = framing.problem(self._request.goal == "finish", self._finish_by_s, stretch)
        seed = self._request.seed * 100_003 + self._searches
        return Search(problem, seed, round(steps * work * self._request.effort), start.schedule if start else None)

    def _take_stock(self, entries: Sequence[_Entry], found: Sequence[Found], share: float) -> Steps:
        """Note each fleet's estimate, and have the journeys of its schedule routed for the next search."""
        self.outcome.evaluations += sum(each.evaluations for each in found)
        for entry in (entry for entry in entries if not entry.plan):
            schedule, estimate = entry.found.schedule, entry.found.estimate
            by_crane = sorted((schedule.ways[module] for module in schedule.order), key=lambda way: way.crane)
            stands = sum(1 for _ in groupby(by_crane, key=lambda way: (way.crane, way.pad)))
            figures = estimate.cost, self._clock.time_s(estimate.finish_s, ending=True), stands
            self._judge(FleetVerdict(entry.framing.fleet.name, "", *figures, entry.framing.governing(schedule)))
        best = sorted(entries, key=lambda entry: entry.found.estimate.value)[:_FINALISTS]
        yield from self._knowledge.measure((j for e in best for j in e.framing.journeys(e.found.schedule)), share)

    def _fit(self, entries: Sequence[_Entry], share: float, attempts: int = _MOST_FITS) -> Steps:
        """Run each schedule in the model, and correct it until its P80 finish is just by the date."""
        sites = [e.framing.site(self._stated, e.found.schedule, e.found.estimate, e.sooner_s) for e in entries]
        sites = yield from self._with_facilities_placed(sites, share)
        scores = yield from self._score(sites, "fitting", "Running the best plans", share - 0.04 * attempts)
        for entry, site, score in zip(entries, sites, scores, strict=True):
            self._offer(entry, Plan(_name(site), site, score))
        corrected = [e for e, score in zip(entries, scores, strict=True) if self._correct(e, score)]
        if corrected and attempts:
            yield from self._improve(corrected, 0.05 * len(corrected), share - 0.04 * attempts)
            yield from self._fit(corrected, share, attempts - 1)

    def _correct(self, entry: _Entry, score: Score) -> bool:
        """Change the entry's allowances by what its runs have shown, and tell whether it is worth another try."""
        worked_s, estimate = self._clock.worked_s, entry.found.estimate
        spread_s = worked_s(score.finish_s) - worked_s(score.mean_finish_s)
        if not score.completes or self._is_beaten(score):
            return False
        if score.late_runs > LATE_SHARE * score.runs or (self._request.goal == "finish" and self._is_random):
            entry.sooner_s += max(4 * spread_s, 3600)
            return True
        finish_s = worked_s(score.finish_s + doubt_s(score))
        is_late, is_early = finish_s > self._finish_by_s, finish_s < self._finish_by_s - spread_s
        if not (is_late or (is_early and entry.stretch > 1)) or (is_late and self._is_hopeless(entry)):
            return False
        span_s = estimate.finish_s - min(hire.start_s for hire in estimate.hires)
        entry.stretch = min(max(entry.stretch * (1 + (finish_s - estimate.finish_s) / span_s), 1), _MOST_STRETCH)
        return True

    def _is_hopeless(self, entry: _Entry) -> bool:
        return entry.found.estimate.late_s > _NEARLY_IN_TIME * self._finish_by_s

    def _is_beaten(self, score: Score) -> bool:
        """Tell whether a plan that is in time already costs clearly less. More allowance only adds to the cost."""
        best = self.outcome.best
        is_for_cost = self._request.goal == "cost"
        return bool(best and is_for_cost and self._is_in_time(best.score) and 1.04 * best.score.cost < score.cost)

    def _offer(self, entry: _Entry, plan: Plan) -> None:
        outcome, score = self.outcome, plan.score
        if not entry.plan or self._rank(score, with_doubt=True) < self._rank(entry.plan.score, with_doubt=True):
            entry.plan = plan
            figures = ("", score.cost, score.finish_s, len(score.stands), score.governing, True)
            name = entry.framing.fleet.name
            self._judge(FleetVerdict(name, *figures) if score.completes else FleetVerdict(name, score.problem))
        if score.completes and (not outcome.best or self._rank(score) < self._rank(outcome.best.score)):
            outcome.best = plan

    def _confirm(self, plans: list[Plan]) -> Steps:
        """Run the plans on fresh seeds, the most promising first, until one holds. The given plan had these too."""
        outcome = self.outcome
        confirmed = [outcome.given] if outcome.given and outcome.given.score.completes else []
        plans = sorted((plan for plan in plans if plan.score.completes), key=lambda plan: self._rank(plan.score, True))
        while plans:
            plan = plans.pop(0)
            if self._is_random:
                (score,) = yield from self._score([plan.project], "final", "Running the best plan on fresh seeds", 0.99)
                plan = replace(plan, score=score)
            confirmed += [plan] * plan.score.completes
            if self._is_in_time(plan.score):
                break
        outcome.best = best = min(confirmed, key=lambda plan: self._rank(plan.score), default=None)
        if not best:
            outcome.failure = outcome.failure or next((each.why_not for each in outcome.fleets if each.why_not), "")
            return
        shown = [best]
        for plan in sorted((*confirmed, *plans), key=lambda plan: (plan.score.cost, plan.score.finish_s)):
            if plan is not outcome.given and not any(_is_as_good(other.score, plan.score) for other in shown):
                shown.append(plan)
        outcome.others = shown[1:]
        given_boxes = {facility.id: facility.box for facility in self._given.facilities}
        outcome.moved = [
            facility.id for facility in best.project.facilities if facility.box != given_boxes[facility.id]
        ]

    def _with_facilities_placed(self, sites: list[Project], share: float) -> Generator[Round, list[Any], list[Project]]:
        if not any(facility.free_to_move for facility in self._stated.facilities):
            return sites
        seeds = tuple(self._seeds("facilities", 2))
        return (yield Round("Placing the facilities", share - 0.1, [PlaceFacilities(site, seeds) for site in sites]))

    def _score(
        self, sites: Sequence[Project], purpose: str, doing: str, share: float
    ) -> Generator[Round, list[Any], list[Score]]:
        count = _FINAL_SEEDS if purpose == "final" else _FITTING_SEEDS
        seeds = self._seeds(purpose, count // (1 + (self._count > _LARGE_SITE_MODULES)) if self._is_random else 1)
        runs = yield Round(doing, share, [Trial(site, seed) for site in sites for seed in seeds])
        return [combined(runs[start : start + len(seeds)]) for start in range(0, len(runs), len(seeds))]

    def _seeds(self, purpose: str, count: int) -> range:
        """They are far from those that a user runs, so that a later study is a fair test of the plan."""
        first = 1_000_000 + 1000 * self._request.seed + 100 * ("pace", "fitting", "final", "facilities").index(purpose)
        return range(first, first + count)

    def _rank(self, score: Score, with_doubt: bool = False) -> tuple[float, ...]:
        """A lower rank is better: complete, then in time, and then by the goal."""
        finish_by_s = math.inf if self.outcome.finish_by_s is None else self.outcome.finish_by_s
        late_s = max(score.finish_s + with_doubt * doubt_s(score) / 2 - finish_by_s, 0)
        goals = (score.finish_s, score.cost) if self._request.goal == "finish" else (round(score.cost), score.finish_s)
        return (
            1 - score.complete / score.runs,
            max(score.late_runs / score.runs - LATE_SHARE, 0),
            late_s,
            *goals,
            score.set_ups,
        )

    def _is_in_time(self, score: Score) -> bool:
        return not any(self._rank(score)[:3])

    def _judge(self, verdict: FleetVerdict) -> None:
        self._verdicts[verdict.name] = verdict
        self.outcome.fleets = sorted(self._verdicts.values(), key=lambda each: (bool(each.why_not), each.cost or 0))

    def _distinct(self, entries: list[_Entry]) -> list[_Entry]:
        """Return the entries with the best first. One that leaves a crane idle is only a smaller fleet over again."""

        def is_whole(entry: _Entry) -> bool:
            return len({way.crane for way in entry.found.schedule.ways}) == len(entry.framing.fleet.rigs)

        def rank(entry: _Entry) -> tuple[bool, float, float]:
            estimate, is_spare = entry.found.estimate, not is_whole(entry) and len(entries) > _FINALISTS
            return is_spare, estimate.late_s * self._is_hopeless(entry), estimate.value

        return sorted(entries, key=rank)

    def _circle(self) -> str:
        try:
            TopologicalSorter(self._knowledge.precedence.before).prepare()
        except CycleError as error:
            return f"No order sets {listed(error.args[1][1:])}: each must follow the next, or rests on it"
        return ""


def _name(site: Project) -> str:
    return listed(f"{c.id} ({c.boom_m:.4g} m)" if c.boom_m else c.id for c in site.cranes if c.hired)


def _is_as_good(one: Score, other: Score) -> bool:
    return one.cost <= other.cost and one.finish_s <= other.finish_s
