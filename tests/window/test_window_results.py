import json
from pathlib import Path

import pytest

from bridge.codec import encode
from tests.command import craneway
from tests.results.yard import table
from tests.studies import avenue

pytestmark = pytest.mark.window


def test_a_study_leaves_blender_free_and_its_runs_open(open_window, tmp_path):
    window, site = open_window(), tmp_path / "avenue.blend"
    # The site is built in the window, whose Blender may be too old to open a file of the bpy module's.
    window.run(f"import bridge.codec, bridge.project; text = {encode(avenue.project())!r}")
    window.run("add_on('scene.build').build_site(bridge.codec.decode(text, bridge.project.Project), bpy.context.scene)")
    window.run(f"bpy.ops.wm.save_as_mainfile(filepath={str(site)!r}); None")
    window.run("state = add_on('ui.study_panel').state; bpy.context.window_manager.craneway_study_runs = 6")
    assert window.run("bpy.ops.craneway.study(); state.study.done") == 0
    window.run("bpy.ops.craneway.cancel_study(); bpy.ops.craneway.study()")
    window.until("state.study is None", 180)
    assert window.run("state.message") == ""
    folder = Path(window.run("str(state.folder)"))
    assert craneway("study", site, "-n", 6, "--sampled", 0, "-o", tmp_path / "headless").returncode == 0
    assert table(folder / "replications.csv") == table(tmp_path / "headless" / "replications.csv")

    p80 = json.loads((folder / "summary.json").read_text())["finish"]["p80"]
    window.run(f"bpy.ops.craneway.open_replication(seed={p80['seed']}); shown = add_on('live.current').shown")
    window.run("bpy.context.window_manager.craneway_run.slow_for_moves = False")
    window.run("bpy.context.window_manager.craneway_run.hours_per_s = 100")
    window.until("bool(shown() and shown().timeline.status == 'complete')", 300)
    assert window.run("shown().project.moment(shown().timeline.end_s).isoformat()") == p80["value"]

    window.run("with bpy.context.temp_override(**viewport()): bpy.ops.craneway.jump(kind='LIFTS', index=0)")
    module, lift = "next(iter(shown().timeline.lifts))", "next(iter(shown().timeline.lifts.values()))"
    assert window.run(f"{lift}.start_s < shown().time_s < {lift}.end_s")
    box = next(row.box for row in avenue.project().modules if row.id == window.run(module))
    looks_at = window.run("list(viewport()['area'].spaces.active.region_3d.view_location)")
    assert looks_at[:2] == pytest.approx([box.x_m, box.y_m], abs=30)

    window.run(f"bpy.ops.craneway.act(target={avenue.project().cranes[0].id!r}, intent='break down', value='200')")
    window.until("len(shown().timeline.actions) == 1", 60)
    window.run("bpy.context.window_manager.craneway_study_runs = 2; bpy.ops.craneway.compare()")
    window.until("state.study is None", 180)
    assert window.run("list(state.summary['plans'])") == ["earlier run", "this run"]
    assert (Path(window.run("str(state.folder)")) / "report.html").exists()
