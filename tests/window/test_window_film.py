"""Bake and Render Animation in the Blender application, which renders with a second copy of itself."""

import pytest

from bridge.recording import FORMAT_VERSION, Header, Recorder
from tests.staged import EVENTS, PROJECT

pytestmark = pytest.mark.window


def test_a_saved_run_is_baked_and_rendered(open_window, tmp_path):
    recorder = Recorder(tmp_path, Header(FORMAT_VERSION, PROJECT, 1))
    for event in EVENTS:
        recorder.observe(event)
    recorder.close()
    window = open_window()
    window.run(
        f"import pathlib, bridge.recording; run = bridge.recording.read_recording(pathlib.Path({str(tmp_path)!r}))"
    )
    window.run("add_on('scene.build').build_site(run.header.project, bpy.context.scene)")
    window.run(f"bpy.ops.craneway.open_run(directory={str(tmp_path)!r})")
    window.until("bpy.ops.craneway.bake.poll()", 30)
    window.run("film = bpy.context.scene.craneway_film; film.length_s, film.fps, film.width = 1, 4, 160")
    window.run("bpy.ops.craneway.bake(); bpy.context.scene.frame_set(3)")
    assert window.run("list(bpy.data.objects['C1: run'].matrix_world.translation)") == [120, 50, 0]
    window.run("bpy.ops.craneway.render_animation()")
    window.until("not bpy.ops.craneway.cancel_render.poll()", 120)
    assert window.run(f"bpy.data.movieclips.load({str(tmp_path / 'film.mp4')!r}).frame_duration") == 4
