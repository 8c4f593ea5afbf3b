import math
import random
from datetime import date, datetime, time, timedelta

import pytest

from bridge.project import Holiday, Project, Settings, Shift
from simcore.rules.calendar import Calendar

H = 3600
MONDAY = datetime(2027, 5, 3, 7)
WEEKDAYS = Shift((0, 1, 2, 3, 4), time(7), time(17))


def calendar(*shifts, holidays=(), start=MONDAY):
    settings = Settings(start=start, bounds_m=(0, 0, 1, 1))
    return Calendar(Project(settings=settings, shifts=shifts, holidays=tuple(map(Holiday, holidays))))


def test_without_shifts_work_never_stops():
    assert list(calendar().spans(5)) == [(5, math.inf)]
    assert (calendar().after_work(5, 1000 * H), calendar().next_window(5, 1000 * H)) == (5 + 1000 * H, 5)


def test_work_pauses_over_a_weekend_and_a_holiday():
    friday_noon = (4 * 24 + 5) * H
    done = calendar(WEEKDAYS, holidays=[date(2027, 5, 10)]).after_work(friday_noon, 7 * H)
    assert MONDAY + timedelta(seconds=done) == datetime(2027, 5, 11, 9)


def test_a_lift_that_would_pass_the_shifts_end_waits_for_the_morning():
    days = calendar(WEEKDAYS)
    assert (days.next_window(6 * H, 4 * H), days.next_window(6 * H + 1, 4 * H)) == (6 * H, 24 * H)


def test_a_lift_longer_than_any_shift_starts_with_one():
    assert [calendar(WEEKDAYS).next_window(t, 12 * H) for t in (0, 1)] == [0, 24 * H]


def test_a_night_shift_joins_the_day_and_belongs_to_the_day_that_it_starts_on():
    both = calendar(WEEKDAYS, Shift((0, 1), time(17), time(3)), holidays=[date(2027, 5, 4)])
    spans = both.spans(0)
    assert [next(spans), next(spans)] == [(0, 20 * H), (48 * H, 58 * H)]


@pytest.mark.parametrize("seed", range(30))
def test_it_agrees_with_marking_every_hour(seed):
    draw = random.Random(seed)
    shifts = [
        Shift(tuple(draw.sample(range(7), draw.randint(1, 7))), time(draw.randrange(24)), time(draw.randrange(24)))
        for _ in range(draw.randrange(4))
    ]
    holidays = [MONDAY.date() + timedelta(draw.randrange(20)) for _ in range(draw.randrange(4))]
    worked = set()
    for day in range(-1, 400):
        on = MONDAY.date() + timedelta(day)
        for shift in shifts or [Shift(tuple(range(7)), time(0), time(0))]:
            if on.weekday() in shift.days and on not in holidays:
                first = day * 24 + shift.start.hour - MONDAY.hour
                worked.update(range(first, first + ((shift.end.hour - shift.start.hour) % 24 or 24)))
    subject = calendar(*shifts, holidays=holidays)
    for _ in range(20):
        at, hours = draw.randrange(500), draw.randint(1, 30)
        later = sorted(hour for hour in worked if hour >= at)
        assert subject.next_working(at * H) == later[0] * H
        assert subject.after_work(at * H, hours * H) == (later[hours - 1] + 1) * H
        assert subject.working_s(at * H, (at + hours) * H) == sum(hour < at + hours for hour in later) * H
        whole = (hour for hour in later if worked.issuperset(range(hour, hour + hours)))
        overtime = (hour for hour in later if hour - 1 not in worked)
        expected = next(whole, None)
        assert subject.next_window(at * H, hours * H) == (next(overtime) if expected is None else expected) * H
