from dataclasses import replace

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view

from blender_addon import registration
from blender_addon.film.bake import bake
from blender_addon.film.captions import lines_of
from blender_addon.film.film_options import FilmOptions
from blender_addon.picture.stand_ins import StandIns, clear
from blender_addon.scene.files import save_site
from blender_addon.scene.read import objects_by_id, read_project
from bridge.errors import InputError
from bridge.events import Action, Event, Problem
from bridge.timeline import Timeline
from tests.staged import END_S, EVENTS, PROJECT

TIMELINE = Timeline(PROJECT, EVENTS)
BRIEF = FilmOptions(length_s=10, fps=10)


def evaluated(name):
    return bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get())


def seen():
    """Where each stand-in that shows is."""
    bpy.context.view_layer.update()
    objects = (obj for obj in bpy.context.scene.objects if obj.get("craneway_stand_in") and not obj.hide_render)
    return {obj.name: np.array(obj.matrix_world) for obj in objects}


def titles():
    objects = bpy.context.scene.objects
    return {obj.name[7:] for obj in objects if obj.name.startswith("Title: ") and not obj.hide_render}


def test_each_baked_frame_is_the_live_picture_at_its_time(site):
    baked = {}
    for frame, time_s in enumerate(bake(site, TIMELINE, BRIEF), 1):
        site.frame_set(frame)
        baked[time_s] = seen()
    picture = StandIns(site, PROJECT)
    for time_s, matrices in baked.items():
        picture.show(TIMELINE, time_s)
        live = seen()
        assert live.keys() == matrices.keys()
        assert all(np.allclose(live[name], matrices[name], atol=1e-3) for name in live)


def test_a_bake_plays_without_the_add_on(site, tmp_path):
    times = bake(site, TIMELINE, BRIEF)
    save_site(tmp_path / "baked.blend")
    registration.unregister()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "baked.blend"))
    bpy.context.scene.frame_set(21)
    assert 1000 < times[20] < 1400
    assert evaluated("C1: run").matrix_world.translation.x == pytest.approx(20 + (times[20] - 1000) / 4, abs=1e-3)


def test_a_route_is_drawn_as_far_as_its_crane_has_come(site):
    bake(site, TIMELINE, BRIEF)
    assert bpy.data.objects["C1: route to B"].hide_render
    for frame in (15, 30, 60):
        site.frame_set(frame)
        reach = [vertex.co.x for vertex in evaluated("C1: route to B").to_mesh().vertices]
        assert (min(reach), max(reach)) == pytest.approx((20, evaluated("C1: run").location.x), abs=0.05)
    site.frame_set(100)
    assert bpy.data.objects["C1: route to B"].hide_render


def test_the_titles_tell_the_date_the_count_and_what_is_going_on(site):
    bake(site, TIMELINE, BRIEF)
    site.frame_set(20)
    assert titles() == {"Yard", "C1", "3 May 2027", "0 of 1 module set", "C1 drives from A to B: 100 m"}
    site.frame_set(70)
    assert "C1 sets M1 from B: 80 t at 30 m" in titles()
    site.frame_set(100)
    assert {"4 May 2027", "1 of 1 module set", "Complete on 4 May 2027", "100 m driven in 1 crane move"} <= titles()


def test_a_film_of_part_of_a_run_sums_up_that_part():
    part = replace(BRIEF, until="2027-05-03 07:20")
    assert lines_of(TIMELINE, part.times(TIMELINE), part).summary[:3] == [
        "As of 3 May 2027",
        "0 of 1 module set",
        "50 m driven in 1 crane move",
    ]


def test_a_problem_is_captioned_for_long_enough_to_read():
    timeline = Timeline(PROJECT, [*EVENTS[:5], Event(1100, Problem("p", "C1 is shut in")), *EVENTS[5:]])
    assert lines_of(timeline, BRIEF.times(timeline), BRIEF).captions.count("3 May 2027: C1 is shut in") == 40


def test_a_caption_goes_when_the_films_date_has_left_it_behind():
    release = Event(END_S, Action(END_S, "select", "M1", intent="release"))
    timeline = Timeline(PROJECT, [*EVENTS, release, Event(60 * 86_400, EVENTS[-1].state)])
    steady = replace(BRIEF, skip_idle=False, slow_for_moves=False)
    lines = lines_of(timeline, steady.times(timeline), steady)
    shown_on = {date for date, caption in zip(lines.dates, lines.captions, strict=True) if caption}
    assert set(lines.captions) == {"", "4 May 2027: M1 released from its hold"}
    assert shown_on <= {f"{day} May 2027" for day in (4, 5, 6, 7)}


@pytest.mark.parametrize("camera", ["overview", "plan", "follow", "own"])
def test_each_camera_keeps_the_crane_and_the_titles_in_the_picture(site, camera):
    own = site.camera
    own.scale = 3, 3, 3
    bake(site, TIMELINE, replace(BRIEF, camera=camera))
    assert (site.camera == own) == (camera == "own")
    for frame in range(1, 90, 8):
        site.frame_set(frame)
        for name in ("C1: run", "C1: run: rope", "Title: Yard", "Title: C1"):
            x, y, depth = world_to_camera_view(site, site.camera, evaluated(name).matrix_world.translation)
            assert 0 < x < 1 and 0 < y < 1, (name, frame)
            assert site.camera.data.clip_start < depth < site.camera.data.clip_end


def test_clearing_a_bake_leaves_nothing_of_it(site):
    def state():
        kinds = (bpy.data.objects, bpy.data.meshes, bpy.data.curves, bpy.data.actions, bpy.data.cameras, bpy.data.fonts)
        return [len(kind) for kind in kinds], site.camera, site.frame_start, site.frame_end, site.render.fps

    site.frame_start, site.frame_end = 300, 400
    before = state()
    bake(site, TIMELINE, BRIEF)
    bake(site, TIMELINE, replace(BRIEF, camera="own"))
    clear(site)
    assert state() == before


def test_a_scene_with_no_camera_gets_one_for_the_film_alone(site):
    bpy.data.objects.remove(site.camera)
    bake(site, TIMELINE, BRIEF)
    with pytest.raises(InputError, match="no camera of its own"):
        bake(site, TIMELINE, replace(BRIEF, camera="own"))
    clear(site)
    assert site.camera is None


def test_old_keys_do_not_undo_a_drag(site):
    bake(site, TIMELINE, BRIEF)
    clear(site)
    objects_by_id(site)["Trailer"].location.x += 7
    site.frame_set(60)
    assert read_project(site).facilities[0].box.x_m == 27


def test_the_dates_choose_the_part_that_is_shown():
    assert FilmOptions(until="2027-05-03").times(TIMELINE)[[0, -1]].tolist() == [0, 17 * 3600 - 1]
    assert FilmOptions(since=" 2027-05-03 09:00").times(TIMELINE)[[0, -1]].tolist() == [7200, END_S]
    assert (len(FilmOptions().times(TIMELINE)), FilmOptions(width=641).size) == (120, (640, 360))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (FilmOptions(since="2028-01-01"), "lasts from 3 May 2027 to 4 May 2027"),
        (FilmOptions(until="3/5/27"), "write it like 2027-06-14"),
        (FilmOptions(camera="follow", crane="C9"), 'no crane "C9" to follow; the run has C1'),
        (FilmOptions(length_s=float("nan")), "length in seconds must be"),
        (FilmOptions(fps=0), "frame rate must be"),
        (FilmOptions(width=100_000), "width in pixels must be"),
    ],
)
def test_options_that_cannot_be_met_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        options.times(TIMELINE)
