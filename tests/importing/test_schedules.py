from datetime import date, datetime, time

import pytest

from bridge.errors import InputError
from bridge.project import Holiday, Shift
from simcore.importers import Choices, read_inputs
from tests.importing.forms import write_msproject, write_xer

STARTS = {code: f"2027-05-{day:02}T07:00:00" for day, code in enumerate(("A", "B", "C", "bolt", "grout"), 3)}


@pytest.fixture
def site(tmp_path):
    """M1, M2 and M3 have activities. The planner has typed that M3 waits for M4, which has none."""
    rows = ["M1,A,", "M2,b,", "M3,C,M4", "M4,,"]
    header = "id,activity,after,x_m,y_m,length_m,width_m,height_m,weight_t"
    (path := tmp_path / "modules.csv").write_text("\n".join([header, *(f"{row},0,0,5,5,5,10" for row in rows)]))
    return read_inputs([path], None, Choices()).project


@pytest.fixture(params=[(write_xer, "plan.xer"), (write_msproject, "plan.xml")], ids=["P6", "MS Project"])
def read(request, tmp_path):
    write, name = request.param
    return lambda project, links, starts=STARTS: read_inputs(
        [write(tmp_path / name, starts, links)], project, Choices()
    )


def after(outcome):
    return {module.id: module.after for module in outcome.project.modules if module.after}


def test_links_are_followed_through_other_activities_to_the_nearest_module(site, read):
    links = [("A", "bolt", "FS", 0), ("bolt", "grout", "FS", 0), ("grout", "B", "FS", 0), ("B", "C", "FS", 0)]
    outcome = read(site, links)
    assert after(outcome) == {"M2": ("M1",), "M3": ("M4", "M2")}
    assert [module.delivery for module in outcome.project.modules] == [
        *(datetime(2027, 5, d, 7) for d in (3, 4, 5)),
        None,
    ]
    assert outcome.project.settings.start == datetime(2027, 5, 3, 7)
    assert not outcome.account.warnings


def test_other_links_and_lags_are_named(site, read):
    outcome = read(site, [("A", "B", "SS", 0), ("B", "C", "FS", 16), ("C", "grout", "FF", 0)])
    assert after(outcome) == {"M3": ("M4", "M2")}
    unused, lags = outcome.account.warnings
    assert unused.endswith(("A to B (SS)", "101 to 102 (SS)"))
    assert lags.endswith("(FS +16 h)")
    assert any("1 links were not used" in note for note in outcome.account.notes)


def test_a_revised_schedule_replaces_its_own_links_and_keeps_the_planners(site, read):
    first = read(site, [("A", "B", "FS", 0), ("A", "C", "FS", 0)]).project
    assert after(read(first, [("B", "A", "FS", 0)])) == {"M1": ("M2",), "M3": ("M4",)}


def test_a_module_whose_activity_is_absent_is_named(site, read):
    assert "lacks the activities of these modules: M3 (C)" in read(site, [], {"A": "", "B": ""}).account.warnings[0]


def test_a_circle_of_activities_is_refused(site, read):
    with pytest.raises(InputError, match="wait for each other"):
        read(site, [("bolt", "grout", "FS", 0), ("grout", "bolt", "FS", 0)])


def test_a_summarys_links_bind_what_it_holds(site, tmp_path):
    starts = dict.fromkeys(["A", "Level 2", ">B", ">bolt", "C"], "")
    path = write_msproject(tmp_path / "plan.xml", starts, [("A", "Level 2", "FS", 0), ("Level 2", "C", "FS", 0)])
    assert after(read_inputs([path], site, Choices())) == {"M2": ("M1",), "M3": ("M4", "M1", "M2")}


def test_a_p6_calendar_gives_shifts_and_holidays(site, tmp_path):
    day = "(0||{}()(\x7f\x7f  (0||0(s|07:00|f|17:30)())))"
    week = f"(0||DaysOfWeek()((0||1()()){day.format(2)}{day.format(7)}))"
    exceptions = "(0||Exceptions()((0||0(d|46531)())(0||1(d|46532)((0||0(s|8:00|f|12:00)())))))"
    path = write_xer(tmp_path / "plan.xer", STARTS, [], f"(0||CalendarData()({week}{exceptions}))")
    outcome = read_inputs([path], site, Choices())
    assert outcome.project.shifts == (Shift((0, 5), time(7), time(17, 30)),)
    assert outcome.project.holidays == (Holiday(date(2027, 5, 24)),)
    assert any("1 exceptions with special hours" in note for note in outcome.account.notes)


def test_a_microsoft_project_calendar_gives_shifts_and_holidays(site, tmp_path):
    def exception(name, first, last, rule):
        period = f"<FromDate>{first}T00:00:00</FromDate><ToDate>{last}T23:59:00</ToDate>"
        return f"<Exception><Name>{name}</Name><TimePeriod>{period}</TimePeriod>{rule}</Exception>"

    hours = (
        "<WorkingTimes><WorkingTime><FromTime>19:00:00</FromTime><ToTime>00:00:00</ToTime></WorkingTime></WorkingTimes>"
    )
    calendar = (
        f"<WeekDays><WeekDay><DayType>1</DayType><DayWorking>1</DayWorking>{hours}</WeekDay></WeekDays><Exceptions>"
        + exception("Shutdown", "2027-08-02", "2027-08-03", "<Type>1</Type>")
        + exception("New Year", "2027-01-01", "2028-01-01", "<Type>2</Type><Month>0</Month><MonthDay>1</MonthDay>")
        + exception("Every other Friday", "2027-01-01", "2027-12-31", "<Type>6</Type><Period>2</Period>")
        + "</Exceptions>"
    )
    project = read_inputs([write_msproject(tmp_path / "plan.xml", STARTS, [], calendar)], site, Choices()).project
    assert project.shifts == (Shift((6,), time(19), time(0)),)
    assert [str(holiday.date) for holiday in project.holidays] == [
        "2027-01-01",
        "2027-08-02",
        "2027-08-03",
        "2028-01-01",
    ]


def test_a_p6_file_that_is_cut_short_is_refused(site, tmp_path):
    path = write_xer(tmp_path / "plan.xer", STARTS, [("A", "B", "FS", 0)])
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="cut short"):
        read_inputs([path], site, Choices())
