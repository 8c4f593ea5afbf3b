import pytest

from blender_addon.scene.build import build_site
from blender_addon.scene.files import save_site
from bridge.recording import FORMAT_VERSION, Header, Recorder
from tests.staged import EVENTS, PROJECT


@pytest.fixture
def site(scene):
    build_site(PROJECT, scene)
    return scene


@pytest.fixture
def run(site, tmp_path):
    """A run folder, under a name that Blender would take for a frame number and a template."""
    folder = tmp_path / "run #1 {é}"
    save_site(folder / "site.blend")
    recorder = Recorder(folder, Header(FORMAT_VERSION, PROJECT, 1))
    for event in EVENTS:
        recorder.observe(event)
    recorder.close()
    return folder
