import shutil

import pytest

from blender_addon.packaging import application
from bridge.errors import InputError
from tests.command import craneway
from tests.window.driver import Window


@pytest.fixture(scope="session")
def blender_program():
    for tool in ("Xvfb", "xdotool", "import"):
        if not shutil.which(tool):
            pytest.skip("The window tests need Xvfb, xdotool and ImageMagick")
    try:
        return application.find_program()
    except InputError:
        pytest.skip("The window tests need Blender: name its program in CRANEWAY_BLENDER")


@pytest.fixture(scope="session")
def installed(blender_program, tmp_path_factory):
    """The home of a clean Blender, in which nothing but the built zip has been installed."""
    archive, home = tmp_path_factory.mktemp("built") / "craneway.zip", tmp_path_factory.mktemp("blender")
    built = craneway("build", "--this-platform", "-o", archive, timeout=600)
    assert built.returncode == 0, built.stderr
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BLENDER_USER_RESOURCES", str(home))
        application.install_zip(blender_program, archive)
    return home


@pytest.fixture
def open_window(blender_program, installed):
    """`open_window(site)` starts Blender on a .blend, or on its default scene. A traceback in it fails the test."""
    window = Window(installed)
    yield lambda site=None: window.start(blender_program, site)
    window.stop()
    assert "Traceback" not in window.log, window.log
