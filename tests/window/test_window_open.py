"""`craneway open`, on a Blender that has never seen Craneway."""

import json
import os
import shutil
from importlib.resources import files

import pytest

from blender_addon.packaging import application, extension
from tests.command import craneway
from tests.window.driver import Screen

pytestmark = pytest.mark.window

REPORT_AND_QUIT = """
import json, os, pathlib, bpy

def report():
    area = next(area for area in bpy.context.window_manager.windows[0].screen.areas if area.type == "VIEW_3D")
    if not any(region.active_panel_category == "Craneway" for region in area.regions if region.type == "UI"):
        return 0.2
    modules = sum(obj.craneway.role == "module" for obj in bpy.context.scene.objects)
    pathlib.Path(__file__).with_suffix(".json").write_text(json.dumps([bpy.data.filepath, modules]))
    os._exit(0)

def register():
    bpy.app.timers.register(report, persistent=True)
"""


def test_it_installs_once_opens_the_demo_or_a_site_and_updates(blender_program, tmp_path, monkeypatch):
    script, site = tmp_path / "home/scripts/startup/report.py", tmp_path / "my site é.blend"
    script.parent.mkdir(parents=True)
    script.write_text(REPORT_AND_QUIT)
    shutil.copy(files("craneway_assets") / "site.blend", site)
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(tmp_path / "home"))
    screen = Screen()
    try:
        for words, is_installing, opened in (((), True, ["", 143]), ((site,), False, [str(site), 143])):
            done = craneway("open", *words, env=os.environ | {"DISPLAY": screen.display}, timeout=600)
            assert (done.returncode, "Installing" in done.stdout) == (0, is_installing), done.stderr
            assert json.loads(script.with_suffix(".json").read_text()) == opened
        site.write_bytes(b"BLENDER17-01v0900" + bytes(64))
        done = craneway("open", site, env=os.environ | {"DISPLAY": screen.display})
        assert (done.returncode, "was saved by a newer Blender" in done.stderr) == (2, True), done.stderr
    finally:
        screen.process.terminate()
        screen.process.communicate()

    newer = extension._core_contents() | {"simcore/newer.py": b""}
    monkeypatch.setattr(extension, "_core_contents", lambda: newer)
    blender = application.describe(blender_program)
    assert not blender.is_up_to_date
    application.install(blender)
    assert application.describe(blender_program).is_up_to_date
    assert list(tmp_path.rglob("simcore/newer.py"))
