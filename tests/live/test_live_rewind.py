"""Going back, branching, saved runs and Keep as Plan."""

import bpy
import pytest

from blender_addon.live import current
from blender_addon.run.direct import simulate
from blender_addon.run.headless import Headless
from blender_addon.run.reading import read_geometry
from blender_addon.scene.files import save_site
from blender_addon.scene.read import objects_by_id
from blender_addon.ui.run_options import options
from bridge.recording import FILE_NAME, read_recording
from bridge.timeline import Timeline
from tests.live.planner import ops
from tests.sites import HOUR, START


def test_going_back_shows_the_past_and_is_no_action(planner):
    run = planner.start()
    planner.go_to(HOUR)
    planner.drop("Trailer", 100, 100)
    planner.go_to(2 * HOUR)
    bpy.ops.object.duplicate()
    bpy.context.object.location.x += 50
    planner.let_go()
    planner.go_to(3 * HOUR)
    planner.select("Trailer")
    bpy.ops.object.delete()
    planner.let_go()
    for date, places in (
        ("2027-05-03 07:30", [(140, 15), None]),
        ("2027-05-03 09:30", [(100, 100), (150, 100)]),
        ("2027-05-03 08:30", [(100, 100), None]),
        ("2030-01-01", [None, (150, 100)]),
    ):
        options().date = date
        planner.let_go()
        assert [planner.place_of("Trailer"), planner.place_of("Trailer-2")] == places
        assert ("Trailer-2" in run.layout().standing) == bool(places[1])
    options().date = "soon"
    assert "soon" in planner.told

    options().share = 0
    assert planner.finish().status == "complete", "Playing goes through the past and on into the live run"
    assert (len(planner.done()), planner.folders()) == (3, ["run-001"])


@pytest.mark.parametrize("finished", [False, True])
def test_acting_in_the_past_makes_a_new_run_and_keeps_the_earlier(planner, finished):
    run = planner.start()
    planner.go_to(10)
    planner.drop("Trailer", 140, 20)
    planner.go_to(HOUR)
    planner.drop("Trailer", 140, 100)
    if finished:
        planner.finish()
    run.seek(40)
    planner.tick()
    planner.drop("Trailer", 140, 60)
    assert (run.earlier.name, run.folder.name, run.time_s) == ("run-001", "run-002", 40)
    assert [(action.time_s, action.y_m) for action in planner.finish().actions] == [(10, 20), (40, 60)]
    assert ("later than the earlier run" in planner.told) == finished
    planner.assert_replays()

    earlier = planner.open(run.earlier)
    assert [action.y_m for action in earlier.timeline.actions[:2]] == [20, 100]
    assert earlier.timeline.status == ("complete" if finished else "stopped")
    planner.assert_replays()


def test_nothing_can_be_done_at_the_finish(planner):
    planner.start()
    planner.finish()
    planner.drop("Trailer", 100, 100)
    assert planner.told == "The run is complete, with 2 lifts not fully checked. Go back to an earlier date first."
    assert (planner.place_of("Trailer"), planner.folders()) == ((140, 15), ["run-001"])
    assert not ops.act.poll()
    assert not ops.branch.poll()


def test_stopping_a_branch_on_its_way_leaves_the_earlier_run_shown(planner):
    run = planner.start()
    planner.finish()
    run.seek(HOUR)
    ops.branch()
    planner.tick()
    assert run.is_replaying
    ops.stop()
    planner.catch_up()
    assert (run.folder.name, run.timeline.status, run.is_over) == ("run-001", "complete", True)


def test_a_saved_run_plays_with_no_process_and_says_if_the_site_has_changed(planner, scene):
    folder = planner.start().folder
    planner.finish()
    run = planner.open(folder)
    assert (run.owner, planner.told) == (None, "")
    planner.go_to(100)
    assert planner.place_of("C1") == pytest.approx((140.5, 60), abs=0.01)
    assert run.owner is None

    ops.reset()
    objects_by_id(scene)["Trailer"].location.x += 1
    run = planner.open(folder)
    assert planner.told.startswith("This site differs from the one that was run")
    assert planner.place_of("Trailer") == (140, 15)
    assert not ops.branch.poll()
    assert planner.finish().modules_set(run.time_s) == 2
    with pytest.raises(RuntimeError, match="is not a run folder"):
        ops.open_run(directory=str(folder.parent))


def test_a_run_that_broke_off_runs_on_to_the_same_log(planner):
    log = planner.start().folder / FILE_NAME
    planner.go_to(30)
    planner.drop("Trailer", 140, 60)
    planner.finish()
    whole = log.read_bytes()
    log.write_bytes(whole[: whole.rindex(b'"lifting"')])
    run = planner.open(log.parent)
    assert planner.told.startswith("This run broke off here")
    ops.branch()
    planner.catch_up()
    planner.finish()
    assert (run.folder.name, (run.folder / FILE_NAME).read_bytes()) == ("run-002", whole)


def test_a_branch_keeps_the_actions_that_were_given_and_forgets_the_users_later_ones(planner, tmp_path):
    planner.build()
    save_site(tmp_path / "site.blend")
    (tmp_path / "do.csv").write_text("time,action,target\n2027-05-03T08:00,stop,\n2027-05-03T12:00,break down,C1\n")
    Headless().run(tmp_path / "site.blend", planner.runs / "given", actions=tmp_path / "do.csv")
    run = planner.open(planner.runs / "given")
    run.seek(HOUR)
    planner.tick()
    planner.drop("Trailer", 100, 100)
    assert [action.intent for action in planner.finish().actions] == ["relocate", "break down"]
    assert planner.told.startswith("Complete on Mon 3 May 2027, 23:06, with 2 lifts not fully checked")
    for time_s, intents in ((2 * HOUR, ["relocate", "break down"]), (60, ["break down"])):
        run.seek(time_s)
        ops.branch()
        planner.catch_up()
        assert [action.intent for action in planner.finish().actions] == intents


def test_keep_as_plan_makes_dated_facilities_that_give_the_same_dates(planner, scene):
    folder = planner.start().folder
    assert not ops.keep_as_plan.poll()
    planner.go_to(HOUR)
    planner.drop("Trailer", 140, 60)
    planner.go_to(2 * HOUR)
    scene.cursor.location = (100, 100, 0)
    ops.add(kind="laydown")
    planner.let_go()
    planner.go_to(3 * HOUR)
    planner.select("Laydown-1")
    bpy.ops.object.delete()
    planner.let_go()
    end_s = planner.finish().end_s
    ops.keep_as_plan()

    geometry = read_geometry(scene).surveyed()
    stays = {(row.box.x_m, row.box.y_m, row.since, row.until) for row in geometry.project.facilities}
    eight, nine, ten = (START.replace(hour=hour) for hour in (8, 9, 10))
    assert stays == {(140, 15, None, eight), (140, 60, eight, None), (100, 100, nine, ten)}
    assert Timeline(geometry.project, simulate(geometry, 1).events).end_s == end_s > 400 + 8 * HOUR
    assert current.shown() is None
    assert len(read_recording(folder).actions) == 3
