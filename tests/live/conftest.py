import pytest


@pytest.fixture
def planner(scene, tmp_path, capsys):
    """A fault that the live run turned into a message still fails the test, by its traceback."""
    from blender_addon.live import current
    from tests.live.planner import Planner

    yield Planner(tmp_path / "runs")
    current.reset()
    assert "Traceback" not in (printed := capsys.readouterr().err), printed
