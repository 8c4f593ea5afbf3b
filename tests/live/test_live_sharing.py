"""Following another's run, and running on a server. Everything stays on the loopback."""

from contextlib import closing

import bpy
import pytest

from blender_addon.live import current
from blender_addon.run.owner import OwnerConnection
from blender_addon.run.reading import read_geometry
from blender_addon.ui.run_options import options
from bridge.events import Action
from tests.command import started
from tests.live.planner import ops
from tests.sites import HOUR


@pytest.fixture
def owner(planner, scene, tmp_path):
    """The other Blender's side of a run that is 100 s old."""
    planner.build()
    with closing(OwnerConnection(read_geometry(scene).surveyed(), 1, tmp_path)) as owner:
        owner.grant(100)
        owner.pump(60)
        options().invitation = str(owner.invitation)
        yield owner


def test_a_follower_joins_late_sees_the_owners_actions_and_stays_to_the_end(planner, owner):
    ops.follow()
    planner.wait(lambda: planner.run and planner.run.time_s == 100, 0.1)
    assert planner.place_of("C1") == (140, 60)
    assert not ops.act.poll()
    planner.drop("Trailer", 50, 50)
    assert planner.place_of("Trailer") == (140, 15)

    owner.act(Action(HOUR, "move", "Trailer", x_m=100, y_m=100))
    owner.pump(60)
    planner.wait(lambda: planner.place_of("Trailer") == (100, 100), 0.1)
    owner.grant(None)
    owner.pump(60)
    owner.close()
    planner.wait(lambda: planner.run.is_over, 0.1)
    assert (planner.run.timeline.status, planner.run.time_s) == ("complete", owner.timeline.end_s)
    assert planner.told == ""


def test_a_follower_is_told_when_the_run_is_lost_and_keeps_what_it_saw(planner, owner):
    ops.follow()
    planner.wait(lambda: planner.run and planner.run.time_s == 100, 0.1)
    owner.close()
    planner.wait(lambda: planner.run.is_over, 0.1)
    assert (planner.told, planner.place_of("C1")) == ("The simulation has stopped", (140, 60))


def test_run_there_uses_the_server_for_the_run_and_for_its_branch(planner):
    planner.build()
    with started("serve") as server:
        options().invitation = server.stdout.readline().strip()
        run = planner.start(None, remote=True)
        assert run.owner.child is None
        planner.finish()
        run.seek(30)
        planner.tick()
        planner.drop("Trailer", 140, 60)
        assert run.owner.child is None
        planner.finish()
    assert planner.done() == [("move", "Trailer")]
    planner.assert_replays()


def test_other_machines_need_online_access(planner, owner):
    assert not bpy.app.online_access
    options().invitation = options().invitation.replace("127.0.0.1", "127.1")  # the same server, by a name not known
    for button in (ops.follow, lambda: ops.run(remote=True)):
        with pytest.raises(RuntimeError, match="Allow Online Access"):
            button()
    options().share_widely = True
    with pytest.raises(RuntimeError, match="Allow Online Access"):
        ops.run()
    options().invitation = "craneway"
    with pytest.raises(RuntimeError, match="not an invitation"):
        ops.follow()
    assert (current.state.task, planner.folders()) == (None, [])
