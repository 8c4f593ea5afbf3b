"""Microsoft Project XML."""

from datetime import date, datetime, timedelta
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from bridge.errors import InputError
from simcore.tables import dates
from simcore.tables.sheets import read_bytes

from .schedule import Activity, Hours, Link, Schedule, WorkCalendar

NAMESPACE = "http://schemas.microsoft.com/project"
_KINDS = {"0": "FF", "1": "FS", "2": "SF", "3": "SS"}
_CODES = {"UID": "Unique ID", "ID": "ID", "WBS": "WBS", "Name": "Name"}
_LONGEST_BREAK_DAYS = 366


def read_msproject(path: Path) -> Schedule:
    """Raises `InputError`."""
    root = _document(path)
    fields = {
        each.findtext("FieldID"): each.findtext("Alias") or each.findtext("FieldName") or "custom field"
        for each in root.iterfind("ExtendedAttributes/ExtendedAttribute")
    }
    activities, links, summaries, faults = [], [], {}, []
    outline: list[tuple[int, str]] = []
    for task in (task for task in root.iterfind("Tasks/Task") if not _is(task, "IsNull")):
        key = task.findtext("UID", "")
        try:
            level = int(task.findtext("OutlineLevel") or 1)
            outline = [(above, summary) for above, summary in outline if above < level]
            if outline and outline[-1][0] > 0:  # level 0 is the project itself
                summaries[key] = outline[-1][1]
            if _is(task, "Summary"):
                outline.append((level, key))
            elif task.findtext("Active") in ("0", "false"):
                continue
            else:
                activities.append(_activity(task, fields))
            links += [_link(link, key) for link in task.iterfind("PredecessorLink")]
        except (ValueError, OverflowError) as error:
            faults.append(f"{path.name}, task {task.findtext('ID', key)}: {error}")
    elements = {each.findtext("UID", ""): each for each in root.iterfind("Calendars/Calendar")}
    calendars = {}
    for key, element in elements.items():
        try:
            calendars[key] = _calendar(element, elements.get(element.findtext("BaseCalendarUID", "none")))
        except (ValueError, OverflowError) as error:
            faults.append(f'{path.name}, calendar "{element.findtext("Name", key)}": {error}')
    if faults or not activities:
        raise InputError(*faults or [f"{path.name} holds no tasks"])
    return Schedule(path.name, activities, links, calendars, root.findtext("CalendarUID", ""), summaries)


def _document(path: Path) -> Element:
    try:
        root = fromstring(read_bytes(path).lstrip())
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"{path.name} is not valid XML: {error}") from None
    if "APIBusinessObjects" in root.tag:
        raise InputError(f"{path.name} is Primavera's own XML: export the project from P6 as XER instead")
    if root.tag not in (f"{{{NAMESPACE}}}Project", "Project"):
        raise InputError(f"{path.name} is XML, but not from Microsoft Project")
    for element in root.iter():
        element.tag, element.text = element.tag.rpartition("}")[2], (element.text or "").strip()
    return root


def _is(element: Element, flag: str) -> bool:
    return element.findtext(flag) in ("1", "true")


def _moment(element: Element, name: str) -> datetime | None:
    text = element.findtext(name)
    return dates.moment(text, "").replace(tzinfo=None) if text else None


def _activity(task: Element, fields: dict[str | None, str]) -> Activity:
    codes = {name: code for tag, name in _CODES.items() if (code := task.findtext(tag))}
    for each in task.iterfind("ExtendedAttribute"):
        if value := each.findtext("Value"):
            codes.setdefault(fields.get(each.findtext("FieldID"), "custom field"), value)
    calendar = task.findtext("CalendarUID", "")
    return Activity(task.findtext("UID", ""), codes, _moment(task, "Start"), _moment(task, "Finish"), calendar)


def _link(link: Element, key: str) -> Link:
    if (kind := link.findtext("Type") or "1") not in _KINDS:
        raise ValueError(f'"{kind}" is not a type of link')
    lag_h = float(link.findtext("LinkLag") or 0) / 600  # it is in tenths of a minute
    return Link(link.findtext("PredecessorUID", ""), key, _KINDS[kind], lag_h)


def _hours(day: Element) -> Hours:
    times = day.iterfind("WorkingTimes/WorkingTime") if _is(day, "DayWorking") else ()
    return tuple((dates.clock(each.findtext("FromTime")), dates.clock(each.findtext("ToTime"))) for each in times)


def _calendar(element: Element, base: Element | None) -> WorkCalendar:
    week: dict[int, Hours] = {}
    holidays: dict[date, str] = {}
    odd = 0
    for calendar in (element,) if base is None else (base, element):
        days = calendar.findall("WeekDays/WeekDay")
        # Its 1 is Sunday. Day 0 is how older versions write an exception, and newer ones write both ways.
        week |= {(number - 2) % 7: _hours(day) for day in days if (number := int(day.findtext("DayType") or 0))}
        older = [day for day in days if day.findtext("DayType") == "0"]
        for exception in calendar.findall("Exceptions/Exception") or older:
            if span := _days_off(exception):
                holidays |= dict.fromkeys(span, exception.findtext("Name", ""))
            else:
                odd += 1
    return WorkCalendar(element.findtext("Name", ""), week, holidays, odd)


def _days_off(exception: Element) -> list[date]:
    """Empty if the days are worked, or if they repeat by a rule other than a date in each year."""
    first, last = _moment(exception, "TimePeriod/FromDate"), _moment(exception, "TimePeriod/ToDate")
    if first is None or last is None or _is(exception, "DayWorking"):
        return []
    count, repeat = (last.date() - first.date()).days + 1, exception.findtext("Type", "1")
    if repeat == "2":
        month, day = int(exception.findtext("Month") or 0) + 1, int(exception.findtext("MonthDay") or 1)
        yearly = (date(year, month, 1) + timedelta(day - 1) for year in range(first.year, last.year + 1))
        return [each for each in yearly if first.date() <= each <= last.date() and each.month == month]
    is_daily = repeat in ("1", "7") and exception.findtext("Period", "1") == "1"
    if count == 1 or (is_daily and count <= _LONGEST_BREAK_DAYS):
        return [first.date() + timedelta(day) for day in range(count)]
    return []
