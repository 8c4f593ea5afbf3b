"""A first schedule, built lift by lift as a good dispatcher would, for the search to improve."""

import math
import random
from collections import Counter

from .problem import Problem, Schedule, Way

_BATCH = 6
"""A move to a pad is judged by its time for each lift that is ready there, of up to this many."""
_MOST_CONSIDERED = 150
"""Of the modules that could be next, those that are ready soonest."""


def first_schedule(problem: Problem, hold_back_s: float, chance: random.Random) -> Schedule:
    """The crane that is free soonest takes the lift that loses it least time.

    No crane starts before `hold_back_s`. Deliveries pile up meanwhile, which saves moves and rigging changes.
    """
    machines, count = problem.machines, len(problem.ways)
    free_s = [
        max(machine.available_s + machine.assembly_s * (not machine.is_at_work), hold_back_s) for machine in machines
    ]
    at, rigged = [machine.start if machine.is_set_up else -1 for machine in machines], [0] * len(machines)
    ready_s, waits_for = list(problem.delivered_s), [len(before) for before in problem.before]
    urgency_s = _urgency_s(problem)
    sole = [len({way.crane for way in ways}) == 1 for ways in problem.ways]
    needs = [frozenset.intersection(*(frozenset(way.threats) for way in ways)) for ways in problem.ways]
    harms = Counter(threat for threats in needs for threat in threats)
    unblocked, order, chosen = [each for each in range(count) if not waits_for[each]], list[int](), dict[int, Way]()
    usual_s = sum(ways[0].lift_s for ways in problem.ways) / count

    def loss(module: int, way: Way, batches: Counter[tuple[int, int]]) -> float:
        machine, needed = machines[way.crane], problem.rigging[module]
        here = machine.start if at[way.crane] < 0 else at[way.crane]
        move_s = machine.travel_s[here][way.pad] + machine.set_up_s if at[way.crane] != way.pad else 0
        change_s = problem.rigging_change_s if needed and rigged[way.crane] not in (0, needed) else 0
        start_s = _open_from(way, max(free_s[way.crane] + move_s + change_s, ready_s[module]))
        shared_s = move_s * 0.7 * (1 - 1 / min(batches[way.crane, way.pad] or 1, _BATCH))
        is_spoiled = any(threat in chosen for threat in way.threats) or start_s == math.inf
        pressing_s = max(2 * usual_s - max(urgency_s[module] - start_s, 0) / 4, 0) + 0.2 * usual_s * sole[module]
        start_s = min(start_s, 1e10) + 1e11 * (is_spoiled + bool(harms[module]))
        return start_s - shared_s - pressing_s + 0.1 * usual_s * chance.random()

    while unblocked:
        considered = sorted(unblocked, key=lambda each: (bool(harms[each]), ready_s[each]))[:_MOST_CONSIDERED]
        pairs = [(module, way) for module in considered for way in problem.ways[module]]
        batches = Counter(
            (way.crane, way.pad) for module, way in pairs if ready_s[module] <= free_s[way.crane] + usual_s
        )
        module, way = min(pairs, key=lambda pair: loss(pair[0], pair[1], batches))
        machine, crane = machines[way.crane], way.crane
        move_s = machine.travel_s[max(at[crane], 0) if at[crane] >= 0 else machine.start][way.pad] + machine.set_up_s
        change_s = (
            problem.rigging_change_s
            if problem.rigging[module] and rigged[crane] not in (0, problem.rigging[module])
            else 0
        )
        start_s = max(free_s[crane] + move_s * (at[crane] != way.pad) + change_s, ready_s[module])
        opens_s = _open_from(way, start_s)
        free_s[crane] = (opens_s if opens_s < math.inf else start_s) + way.lift_s
        at[crane], rigged[crane], chosen[module] = way.pad, problem.rigging[module] or rigged[crane], way
        order.append(module)
        unblocked.remove(module)
        harms.subtract(needs[module])
        for other in problem.after[module]:
            ready_s[other], waits_for[other] = max(ready_s[other], free_s[crane]), waits_for[other] - 1
            unblocked += [other] * (not waits_for[other])
    return Schedule(tuple(order), tuple(chosen[module] for module in range(count)))


def _open_from(way: Way, start_s: float) -> float:
    for since_s, until_s in way.closed_s:
        if since_s < start_s + way.lift_s and start_s < until_s:
            start_s = until_s
    return start_s


def _urgency_s(problem: Problem) -> list[float]:
    """Return the latest start of each module for it, and all that follows it, to be set in time."""
    latest_s: dict[int, float] = {}
    waits_for = [len(after) for after in problem.after]
    frontier = [module for module, count in enumerate(waits_for) if not count]
    while frontier:
        module = frontier.pop()
        closes_s = max(
            min((a for a, b in way.closed_s if b == math.inf), default=math.inf) for way in problem.ways[module]
        )
        end_s = min([problem.due_s[module], closes_s, *(latest_s[other] for other in problem.after[module])])
        latest_s[module] = end_s - min(way.lift_s for way in problem.ways[module])
        for other in problem.before[module]:
            waits_for[other] -= 1
            frontier += [other] * (not waits_for[other])
    return [latest_s[module] for module in range(len(waits_for))]
