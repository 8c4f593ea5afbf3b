import pytest


@pytest.fixture
def planner(scene, tmp_path, capsys, monkeypatch):
    """A fault that the live run turned into a message still fails the test, by its traceback."""
    from blender_addon.live import current
    from blender_addon.ui import run_clock
    from tests.live.planner import Planner

    monkeypatch.setattr(run_clock, "has_window", lambda: True)  # the planner turns the clock, as a timer would
    yield Planner(tmp_path / "runs")
    current.reset()
    assert "Traceback" not in (printed := capsys.readouterr().err), printed
