from dataclasses import replace
from datetime import datetime, time

import pytest

from bridge.project import Box, ChartCell, Crane, Facility, Module, Pad, PowerLine, Project, Settings, Shift, WindRecord
from simcore.validate import faults, missing

BOX, MAY, JUNE = Box(0, 0, 0, 5, 5, 5), datetime(2027, 5, 3), datetime(2027, 6, 1)
SITE = Project(
    settings=Settings(start=MAY, bounds_m=(0, 0, 100, 100)),
    cranes=(Crane(id="C1", width_m=9, length_m=10, tail_swing_m=7, height_m=9, speed_kmh=1, start="P1"),),
    pads=(Pad(id="P1", x_m=0, y_m=0),),
    modules=(Module(id="M1", box=BOX, weight_t=5), Module(id="M2", box=BOX, weight_t=5, after=("M1",))),
    facilities=(Facility(id="F1", box=BOX),),
    lines=(PowerLine(id="L1", points=((0, 0, 9), (9, 0, 9)), voltage_kv=25),),
    charts=(ChartCell("X", 60, 12, 100),),
    shifts=(Shift((0,), time(7), time(17)),),
    wind=WindRecord("", MAY, (3.0,)),
)


def changed(table, **values):
    rows = getattr(SITE, table)
    new = (replace(rows[0], **values), *rows[1:]) if isinstance(rows, tuple) else replace(rows, **values)
    return replace(SITE, **{table: new})


def test_a_sound_site_has_no_faults_and_lacks_nothing():
    assert faults(SITE) == missing(SITE) == []


@pytest.mark.parametrize(
    ("project", "fault"),
    [
        (changed("settings", bounds_m=(0, 100, 0, 100)), "Site, bounds_m: enclose nothing"),
        (changed("settings", bounds_m=(0, 0, 3e5, 1e5)), "Site, bounds_m: 300,000 m by 100,000 m is past the limit"),
        (changed("settings", bounds_m=(0, 0, 2e4, 2e4)), "Site, cell_m: 20,000 m by 20,000 m makes over"),
        (changed("settings", start=datetime(27, 5, 3)), "Site, start: 0027-05-03T00:00:00 must be a local time"),
        (changed("settings", start=JUNE, status_date=MAY), "Site, status_date: 2027-05-03 00:00:00 is before"),
        (changed("cranes", start="P9"), 'Crane C1, start: there is no pad "P9"'),
        (changed("cranes", speed_kmh=0), "Crane C1, speed_kmh: 0 is below the least allowed"),
        (changed("cranes", kind="tower"), 'Crane C1, kind: "tower" must be crawler or outrigger'),
        (changed("cranes", chart="X", boom_m=72), 'Crane C1, boom_m: load chart "X" has booms of 60 m, not 72 m'),
        (changed("cranes", failure_h="0"), "Crane C1, failure_h: it would never work"),
        (changed("cranes", colour="red"), 'Crane C1, colour: "red" must be written as #rrggbb'),
        (changed("pads", pick_x_m=3), "Pad P1, pick_y_m: a pick point needs both X and Y"),
        (changed("modules", weight_t=float("nan")), "Module M1, weight_t: nan is not a finite number"),
        (changed("modules", box=replace(BOX, width_m=-1)), "Module M1, width_m: must not be negative"),
        (changed("modules", after=("M2",)), "Module M1, after: it waits for itself: M1 after M2 after M1"),
        (changed("modules", lift_h="long"), 'Module M1, lift_h: "long" is not a duration'),
        (changed("modules", set_on=MAY), "Module M1, set_on: it is really set, but the site has no status date"),
        (changed("facilities", id="M2"), 'Facility M2, id: "M2" is already the id of one of the modules'),
        (changed("facilities", since=JUNE, until=MAY), "Facility F1, until: it leaves on 2027-05-03"),
        (changed("lines", voltage_kv=None), "Power line L1, voltage_kv: give its voltage or its clearance"),
        (changed("charts", radius_m=0), "Load chart X, radius_m: must be above 0"),
        (replace(SITE, charts=SITE.charts * 2), "Load chart X, radius_m: a 60 m boom at 12 m is given twice"),
        (changed("shifts", days=()), "Shift from 07:00, days: a shift needs one or more days"),
        (changed("wind", wind_ms=(None,)), "Weather, wind_ms: every hour of the wind record is missing"),
        (replace(SITE, cranes=SITE.cranes * 201), "Cranes: 201 rows are more than the limit of 200"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_each_fault_is_told_once_and_names_its_thing(project, fault):
    assert [found[: len(fault)] for found in faults(project)] == [fault]


def test_what_a_run_needs_is_listed():
    bare = replace(changed("modules", weight_t=0), cranes=(), pads=(), wind=None)
    needs = missing(replace(bare, settings=replace(SITE.settings, weather="generated")))
    for need, word in zip(needs, ("no crane", "no pad", "wind record", "no weight: give one to M1"), strict=True):
        assert word in need
