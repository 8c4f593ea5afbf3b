import numpy as np
import pytest

from blender_addon.picture.pacing import Pace, advance, film_times
from bridge.timeline import Timeline
from tests.staged import END_S, EVENTS, PROJECT

TIMELINE = Timeline(PROJECT, EVENTS)


@pytest.mark.parametrize(
    ("pace", "time_s", "viewing_s", "next_event_s", "expected_s"),
    [
        (Pace(1000, False, False), 0, 3, 500, 3000),
        (Pace(1000, False, True, 100), 0, 3, None, 1200),
        (Pace(1000, True, True, 100), 0, 3, None, 1300),
        (Pace(1000, True, True, 100), 1300, 3, None, 12_000),
        (Pace(1000, True, False), 0, 1, None, 10_600),
        (Pace(1000, True, True, 100), 2000, 1, 8000, 8000),
        (Pace(50, True, True, 100), 1000, 2, None, 1100),
        (Pace(1000), 20_000, 1, None, END_S + 1000),
        (Pace(1000), 500, 1, 500, 500),
    ],
)
def test_the_live_clock(pace, time_s, viewing_s, next_event_s, expected_s):
    assert advance(pace, TIMELINE, time_s, viewing_s, next_event_s) == pytest.approx(expected_s)


def test_a_film_gives_half_its_frames_to_moves_and_few_to_waiting():
    times = film_times(TIMELINE, 0, END_S, 1000)
    assert (times[0], times[-1]) == (0, END_S) and (np.diff(times) > 0).all()
    assert ((times > 1000) & (times < 1400)).sum() == pytest.approx(517, abs=2)
    assert (times > 20_000).sum() < 50


def test_a_film_at_a_constant_ratio_or_of_a_quiet_time_is_even():
    assert film_times(TIMELINE, 0, END_S, 11, False, False) == pytest.approx(np.linspace(0, END_S, 11))
    assert film_times(TIMELINE, 40_000, 50_000, 3) == pytest.approx([40_000, 45_000, 50_000])
    assert film_times(TIMELINE, 5, 5, 2).tolist() == [5, 5]
