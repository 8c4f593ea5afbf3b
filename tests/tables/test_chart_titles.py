"""A chart's title says which jib or superlift it is for."""

import openpyxl
import pytest

from simcore.plausibility import doubts
from simcore.tables import merge, read_tables

CRANES = [
    ["id", "width_m", "length_m", "tail_swing_m", "height_m", "speed_kmh", "chart", "boom_m"],
    ["C1", 9, 10, 7, 60, 1, "Main", 48],
]


def chart(title, *booms):
    return [[title], ["Capacities in t"], ["Radius (m)", *booms], [10, *[300] * len(booms)], [14, *[200] * len(booms)]]


@pytest.fixture
def read(tmp_path):
    def read(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "crane.xlsx")
        reading = read_tables([tmp_path / "crane.xlsx"])
        project = merge(None, reading)[0]
        return project, "\n".join([*reading.warnings, *doubts(project)])

    return read


@pytest.mark.parametrize(
    ("title", "figures"),
    [
        ("Superlift 200 t at 15 m", {"superlift_t": 200, "superlift_radius_m": 15, "jib_m": 0}),
        ("With 200 t superlift, radius 13,5 m", {"superlift_t": 200, "superlift_radius_m": 13.5}),
        ("Super-lift counterweight: 440,000 lb @ 50 ft", {"superlift_t": 199.58, "superlift_radius_m": 15.24}),
        ("12 m fixed jib, offset 20°, no superlift", {"jib_m": 12, "jib_offset_deg": 20, "superlift_t": 0}),
        ("Luffing jib 36 m, boom angle 87 deg", {"jib_m": 36, "boom_angle_deg": 87, "jib_kind": "luffing"}),
    ],
)
def test_a_title_in_full_makes_a_configuration_of_the_workbooks_crane(read, title, figures):
    project, warnings = read(cranes=CRANES, Main=chart("Main boom", 48, 60), Other=chart(title, 60))
    (made,) = project.configurations
    assert (made.id, made.chart, made.boom_m, made.cranes) == ("Other", "Other", 60, ("C1",))
    assert {name: getattr(made, name) for name in figures} == pytest.approx(figures, abs=0.01)
    assert "it has its crane's weights" in warnings


def test_each_boom_length_is_a_configuration_and_none_is_used_until_it_has_a_crane(read):
    project, warnings = read(SL=chart("Superlift 200 t at 15 m", 48, 60))
    assert [(row.id, row.boom_m, row.cranes) for row in project.configurations] == [
        ("SL 48 m", 48, ()),
        ("SL 60 m", 60, ()),
    ]
    assert "names no crane" in warnings


def test_a_title_that_lacks_a_figure_is_named(read):
    project, warnings = read(SL=chart("With superlift 200 t", 48))
    assert not project.configurations
    assert "without superlift_radius_m" in warnings


def test_a_crane_is_warned_off_a_chart_for_what_it_lacks(read):
    assert "without that one's jib or superlift" in read(cranes=CRANES, Main=chart("Superlift 200 t at 15 m", 48))[1]


def test_the_planners_own_row_wins(read):
    own = [["id", "cranes", "chart", "superlift_t", "superlift_radius_m"], ["Big", "C1", "SL", 150, 13]]
    sheets = {"Main": chart("Main", 48), "SL": chart("Superlift 200 t at 15 m", 48)}
    assert [row.id for row in read(cranes=CRANES, configurations=own, **sheets)[0].configurations] == ["Big"]
