"""Plans that can be finished are finished: cranes back out, and lifts are put in an order that works."""

import random
from dataclasses import replace
from datetime import time, timedelta
from itertools import combinations, groupby, permutations

import pytest
import shapely

from bridge.events import Action
from bridge.project import Facility, Shift
from tests.navigation.exact_lifts import plan_of
from tests.sites import CHART, HOUR, START, box, courtyard, crane, module, pad, problems, run, site, trailer, wall

from blender_addon.navigation.geometry import Geometry  # isort: skip
from blender_addon.run.direct import simulate

DAYS = (Shift((0, 1, 2, 3, 4), time(7), time(17)),)
INNER, OUTER = module("Inner", box(265, 60, 6, 12), pad="B"), module("Outer", box(40, 85), pad="A")


def after(hours):
    return START + timedelta(hours=hours)


def lane(cranes, modules, **settings):
    """A one-lane road that runs east from a yard to a dead end, with pads L0 to L4 along it."""
    walls = [wall("North", 70, 69, 200, 120, height=3), wall("South", 70, 0, 200, 51, height=3)]
    pads = [pad(f"L{n}", 85 + 25 * n, 60) for n in range(5)]
    return site({"bounds_m": (0, 0, 200, 120)} | settings, obstacles=walls, pads=pads, cranes=cranes, modules=modules)


def beside(id, pad_number, crane, side=1, **fields):
    return module(id, box(85 + 25 * pad_number, 60 + side * 18, 6, 4, z=3), pad=f"L{pad_number}", crane=crane, **fields)


def assert_cranes_never_touch(timeline):
    times_s = sorted({waypoint.time_s for id in timeline.cranes for waypoint in timeline.track(id)})
    for time_s in (time_s + step for time_s in times_s for step in range(0, 40, 8)):
        here = [id for id, history in timeline.cranes.items() if history.at(time_s).activity != "off hire"]
        poses = [timeline.pose(id, time_s) for id in here]
        bodies = [plan_of(box(pose.x_m, pose.y_m, 10, 9, rotation=pose.heading_deg)) for pose in poses]
        assert not any(shapely.intersects(*pair) for pair in combinations(bodies, 2)), time_s


@pytest.mark.parametrize("count", [2, 3, 4])
def test_cranes_back_out_of_a_dead_end_to_reverse_their_order(count):
    cranes = [crane(f"C{n}", f"L{4 - n}") for n in range(count)]
    modules = [beside("M", 4, f"C{count - 1}"), beside("N", 0, "C0", after=("M",))]
    timeline = run(lane(cranes, modules))
    assert timeline.status == "complete"
    assert_cranes_never_touch(timeline)


def test_a_crane_backs_out_to_free_one_that_is_under_its_own_lift():
    at_the_end = module("M", box(192, 60, 4, 14), pad="L2", crane="C1")
    timeline = run(lane([crane("C1", "L2"), crane("C2", "L3")], [at_the_end]))
    assert (timeline.status, timeline.pose("C1", timeline.end_s).point) == ("complete", (135, 60))
    assert timeline.pose("C2", timeline.end_s).x_m < 135
    assert_cranes_never_touch(timeline)


def test_a_blocked_run_goes_on_once_the_crane_in_the_way_has_gone():
    walls = [wall("North", 0, 69, 300, 120), wall("South", 0, 0, 300, 51), wall("Gate", 60, 51, 62, 69, Facility)]
    pads = [pad("A", 100, 60), pad("B", 200, 60), pad("End", 274, 60)]
    modules, cranes = [module("M", box(292, 60), crane="C1", pad="End")], [crane(), crane("C2", "B")]
    project = site(obstacles=walls[:2], facilities=walls[2:], pads=pads, cranes=cranes, modules=modules)
    assert run(project).status == "blocked"
    rebuilt = [Action(HOUR, "select", "C2", intent="tear down", value="A")]
    project = replace(project, cranes=(crane(start="Wait"), cranes[1]), pads=(*pads, pad("Wait", 150, 60)))
    assert run(project, rebuilt).status == "complete"


def test_a_crane_is_not_lifting_on_the_pad_where_another_is_due():
    cranes = [crane("C1", "B"), crane("C2", "A", on_hire=after(3))]
    timeline = run(site(cranes=cranes, modules=[replace(OUTER, crane="C1", lift_h="12")]))
    assert timeline.status == "complete"
    assert timeline.cranes["C2"].at(3 * HOUR).activity != "off hire"
    assert_cranes_never_touch(timeline)


def test_assembly_waits_for_a_trailer_to_leave_and_says_so():
    project = site(cranes=[crane(on_hire=after(24), assembly_h="10")], modules=[OUTER])
    for since_h in (5, 30):  # it is there already, or it would arrive during the assembly
        timeline = run(replace(project, facilities=(trailer(40, 60, since=after(since_h), until=after(100)),)))
        assert (timeline.lifts["Outer"].start_s, problems(timeline)) == (110 * HOUR, [])
        warning = timeline.problems["arrival C1"].states[0]
        assert (warning.severity, warning.remedies[0]) == ("warning", "Wait until 7 May 2027, when C1 can be assembled")


def test_a_facility_that_could_never_arrive_leaves_a_problem():
    project = site(cranes=[crane(assembly_h="50")], modules=[OUTER])
    timeline = run(replace(project, facilities=(trailer(40, 60, since=after(5)),)), [Action(9 * HOUR, "stop")])
    (problem,) = problems(timeline)
    assert problem.message == "Trailer was due on 3 May 2027 and has not arrived: C1 is in its place"
    broken = [Action(5 * HOUR, "select", "C1", intent="break down", value="200")]
    later = [OUTER, replace(INNER, delivery=after(300))]
    timeline = run(site(modules=later, facilities=[trailer(40, 60, since=after(20), until=after(60))]), broken)
    assert (timeline.status, [problem.subject for problem in problems(timeline)]) == ("complete", ["Trailer"])


def test_a_tower_waits_for_the_module_that_it_would_put_out_of_the_booms_reach():
    tower, behind = module("Tower", box(40, 75, 6, 6, 32)), module("Behind", box(40, 90, 6, 6, 4), delivery=after(48))
    timeline = run(site(cranes=[crane(chart="K")], charts=CHART, modules=[tower, behind]))
    assert (timeline.status, list(timeline.lifts)) == ("complete", ["Behind", "Tower"])
    assert timeline.problems["trap Tower"].states[0].message == (
        "Setting Tower from A on 3 May 2027 would leave C1 no clear way to lift Behind from A, so it is put off"
    )


def test_the_lift_behind_a_facility_that_will_arrive_and_stay_is_made_first():
    stores = wall("Stores", 200, 46, 206, 74, Facility, since=after(9))
    outer = [replace(OUTER, id=f"Outer-{n}", box=box(40, 85, z=6 * n)) for n in range(3)]
    timeline = run(courtyard(*outer, INNER, facilities=[stores]))
    assert (timeline.status, next(iter(timeline.lifts))) == ("complete", "Inner")


def test_an_idle_crane_leaves_in_its_last_shift_before_a_facility_shuts_it_in():
    stores = wall("Stores", 200, 46, 206, 74, Facility, since=after(7 * 24 - 1))  # before work starts on Monday
    timeline = run(courtyard(INNER, replace(OUTER, delivery=after(300)), facilities=[stores], shifts=DAYS))
    out = [move for move in timeline.moves.values() if move.purpose == "sent"]
    assert (timeline.status, [f"{timeline.project.moment(move.start_s):%a %H:%M}" for move in out]) == (
        "complete",
        ["Fri 15:00"],
    )


def test_a_crane_does_not_go_in_for_a_lift_that_would_end_after_the_way_out_is_shut():
    stores = wall("Stores", 200, 46, 206, 74, Facility, since=after(2))
    timeline = run(courtyard(INNER, facilities=[stores]))
    assert (timeline.status, timeline.moves, problems(timeline)[-1].blockers) == ("blocked", {}, ("Stores",))


@pytest.mark.parametrize("late_h", [0, 14])
def test_a_crane_sets_up_once_on_each_pad(late_h):
    modules = [
        module(f"{id}{n}", box(x_m, 85, z=6 * n), pad=id, delivery=after(late_h + 6 if n == 1 and late_h else 0))
        for n in range(3)
        for id, x_m in (("A", 40), ("B", 240))
    ]
    timeline = run(site(cranes=[crane(set_up_h="10")], modules=modules))
    assert [id for id, _ in groupby(lift.pad for lift in timeline.lifts.values())] == ["A", "B"]


def cramped_site(seed):
    """Two yards behind gates that modules close, or a dead end with three cranes in it; or a crane among towers."""
    chance = random.Random(seed)
    if seed % 3 == 0:
        starts = chance.sample(range(5), 3)
        cranes = [
            crane(f"C{n}", f"L{start}", exit=chance.choice(["", "", "L0", "L4"])) for n, start in enumerate(starts)
        ]
        spots = chance.sample([(n, side) for n in range(5) for side in (-1, 1)], 4)
        return lane(cranes, [beside(f"M{i}", n, f"C{chance.randrange(3)}", side) for i, (n, side) in enumerate(spots)])
    if seed % 3 == 1:
        walls = [wall(f"W{x}-{y0}", x, y0, x + 6, y1) for x in (100, 200) for y0, y1 in ((0, 12), (42, 78), (108, 120))]
        pads = [pad("A", 50, 60), pad("B", 153, 60), pad("C", 255, 60)]
        places = [box(x + 3, y, 6, 30) for x in (100, 200) for y in (27, 93)]
        places = chance.sample([*places, box(chance.choice([50, 153, 255]), 85)], 4)
        cranes = [
            crane(f"C{n}", id, exit=chance.choice(["", "A", "B", "C"]))
            for n, id in enumerate(chance.sample("ABC", chance.randint(1, 2)))
        ]
        modules = [
            module(f"M{n}", place, pad=chance.choice("ABC"), crane=chance.choice(cranes).id)
            for n, place in enumerate(places)
        ]
        return site(obstacles=walls, pads=pads, cranes=cranes, modules=modules)
    places = chance.sample([(x, y) for x in (92, 100, 108) for y in (52, 60, 68)], 4)
    modules = [
        module(f"M{n}", box(x, y, 5, 5, chance.choice([4, 32, 40])), weight_t=20) for n, (x, y) in enumerate(places)
    ]
    pads = [pad("A", 100, 36, pick=(80, 30)), pad("B", 75, 62, pick=(68, 80))][: chance.randint(1, 2)]
    return site(cranes=[crane(chart="K")], charts=CHART, pads=pads, modules=modules)


def some_order_finishes(project):
    """Each order is forced by making every module come after the one before it."""
    for order in permutations(project.modules):
        chain = tuple(replace(row, after=(order[n - 1].id,) * bool(n)) for n, row in enumerate(order))
        if simulate(Geometry(replace(project, modules=chain), {}).surveyed(), 1).events[-1].state.status == "complete":
            return True
    return False


@pytest.mark.parametrize("seed", [*range(9), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(9, 45))])
def test_whenever_some_order_finishes_so_does_the_run(seed):
    project = cramped_site(seed)
    timeline = run(project)
    assert_cranes_never_touch(timeline)
    assert timeline.status == "complete" or (problems(timeline) and not some_order_finishes(project))
