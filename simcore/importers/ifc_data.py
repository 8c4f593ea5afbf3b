"""What an IFC model says about its assemblies, groups and elements: names, weights and task dates."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

from simcore.tables import units

from .findings import Findings, listed
from .schedule import Activity, Link, Schedule, predecessors

_WEIGHTS = ("liftweight", "assemblycastunitweight", "totalweight", "grossweight", "weight", "netweight", "mass")
"""Where an element has several of these properties, the earlier counts."""
_MARKS = ("assemblycastunitmark", "assemblymark", "mark")
_KINDS = {"START_START": "SS", "FINISH_FINISH": "FF", "START_FINISH": "SF"}
_DISAGREE = 1.25


def names_of(element: Any) -> list[str]:
    marks = []
    if element.is_a("IfcElementAssembly"):
        marks = [value for _, value, _ in _properties(element, _MARKS)]
    return [str(name).strip() for name in (element.Name, getattr(element, "Tag", None), *marks) if name]


def members(element: Any) -> list[Any]:
    """Itself, and everything that it is made of or groups."""
    found, unvisited = {}, [element]
    while unvisited:
        if (each := unvisited.pop()).id() not in found:
            found[each.id()] = each
            unvisited += _parts(each)
    return [found[key] for key in sorted(found)]


def module_columns(model: Any, modules: Mapping[str, Any], where: str, found: Findings) -> dict[str, dict[str, Any]]:
    """The weight, delivery and predecessors that the model gives each of these elements, by id."""
    columns: dict[str, dict[str, Any]] = {id: {} for id in modules}
    for id, weight_t in _weights(model, modules, where, found).items():
        columns[id]["weight_t"] = weight_t
    tasks = {id: task for id, element in modules.items() if (task := _task(element))}
    if tasks:
        schedule = _schedule(model, where)
        found.notes.append(f"{schedule.account()}; {len(tasks):,} modules have a task")
        by_key = {activity.key: activity for activity in schedule.activities}
        activities = {id: by_key[task.GlobalId] for id, task in tasks.items()}
        for id, after in predecessors(schedule, activities, found).items():
            code = getattr(tasks[id], "Identification", None)
            values = {"delivery": activities[id].start, "after": tuple(after), "activity": code}
            columns[id] |= {name: value for name, value in values.items() if value}
    return columns


def _parts(element: Any) -> list[Any]:
    relations = (*getattr(element, "IsDecomposedBy", ()), *getattr(element, "IsGroupedBy", ()))
    return [part for relation in relations for part in relation.RelatedObjects]


def _properties(element: Any, wanted: tuple[str, ...]) -> Iterator[tuple[str, Any, Any]]:
    """The plain name of each wanted property, its value, and its own unit if it has one."""
    for relation in getattr(element, "IsDefinedBy", ()):
        group = getattr(relation, "RelatingPropertyDefinition", None)
        for each in getattr(group, "HasProperties", None) or getattr(group, "Quantities", None) or ():
            if (name := re.sub(r"[\W_]", "", (each[0] or "").lower())) not in wanted:  # by position is much faster
                continue
            value = each.NominalValue if each.is_a("IfcPropertySingleValue") else None
            value = each.WeightValue if each.is_a("IfcQuantityWeight") else value and value.wrappedValue
            if value:
                yield name, value, each.Unit


def _tonnes(unit: Any) -> float | None:
    """The size of a unit of mass."""
    if unit is None or getattr(unit, "UnitType", "") != "MASSUNIT":
        return None
    if unit.is_a("IfcSIUnit"):
        return {None: 1e-6, "KILO": 1e-3, "MEGA": 1.0}.get(unit.Prefix)
    if units.measures(unit.Name or "", "t"):
        with suppress(ValueError):
            return units.size(unit.Name, "t")
    factor: Any = getattr(unit, "ConversionFactor", None)
    base = factor and _tonnes(factor.UnitComponent)
    return base * factor.ValueComponent.wrappedValue if base else None


def _weights(model: Any, modules: Mapping[str, Any], where: str, found: Findings) -> dict[str, float]:
    """The greater of a module's own weight and the sum of its parts', since exporters get either wrong."""
    sizes = (_tonnes(unit) for each in model.by_type("IfcUnitAssignment") for unit in each.Units)
    usual_t = next(filter(None, sizes), None)
    unitless = set()

    def own_t(element: Any) -> float:
        stated = {
            name: (value, unit)
            for name, value, unit in _properties(element, _WEIGHTS)
            if isinstance(value, int | float)
        }
        value, unit = next((stated[name] for name in _WEIGHTS if name in stated), (0, None))
        if value and not (_tonnes(unit) or usual_t):
            unitless.add(element.id())
        return value * (_tonnes(unit) or usual_t or 0.001)

    weights, doubts = {}, []
    for id, element in modules.items():
        leaves = [part for part in members(element) if part != element and not _parts(part)]
        stated_t, summed_t = own_t(element), sum(map(own_t, leaves))
        if stated_t and summed_t > stated_t * _DISAGREE:
            doubts.append(f"{id} ({stated_t:.3g} t stated, {summed_t:.3g} t in parts)")
        if max(stated_t, summed_t) > 0:
            weights[id] = round(max(stated_t, summed_t), 6)
    if doubts:
        found.warnings.append(f"{where}: used the parts' weight where it is far above the stated: {listed(doubts, 4)}")
    if unitless:
        found.warnings.append(f"{where} states no unit of mass, so its weights were taken as kilograms")
    return weights


def _task(element: Any) -> Any:
    """The task that builds it. If only its parts have tasks, the last to start: it is not whole before that."""
    tasks = _tasks_of(element) or [task for part in members(element) for task in _tasks_of(part)]
    return max(tasks, key=lambda task: (_moment(task, "Start") or datetime.min, task.id()), default=None)


def _tasks_of(element: Any) -> list[Any]:
    outputs = [each for relation in getattr(element, "ReferencedBy", ()) for each in relation.RelatedObjects]
    inputs = [getattr(relation, "RelatingProcess", None) for relation in getattr(element, "HasAssignments", ())]
    tasks = [each for each in (*outputs, *inputs) if each and each.is_a("IfcTask")]
    undoing = ("DEMOLITION", "DISMANTLE", "REMOVAL", "DISPOSAL")
    return [task for task in tasks if getattr(task, "PredefinedType", None) not in undoing]


def _moment(task: Any, end: str) -> datetime | None:
    times = getattr(task, "TaskTime", None)  # IFC2X3 has none
    for text in filter(None, (getattr(times, kind + end, None) for kind in ("Actual", "Schedule", "Early"))):
        with suppress(ValueError):
            return datetime.fromisoformat(text).replace(tzinfo=None)
    return None


def _schedule(model: Any, where: str) -> Schedule:
    activities = [
        Activity(task.GlobalId, {"Name": task.Name or task.GlobalId}, _moment(task, "Start"), _moment(task, "Finish"))
        for task in model.by_type("IfcTask")
    ]
    links = [
        Link(
            each.RelatingProcess.GlobalId,
            each.RelatedProcess.GlobalId,
            _KINDS.get(each.SequenceType, "FS"),
            _lag_h(each),
        )
        for each in model.by_type("IfcRelSequence")
        if each.RelatingProcess and each.RelatedProcess
    ]
    nests = [
        each for each in model.by_type("IfcRelNests") if each.RelatingObject and each.RelatingObject.is_a("IfcTask")
    ]
    summaries = {task.GlobalId: each.RelatingObject.GlobalId for each in nests for task in each.RelatedObjects}
    return Schedule(where, activities, links, summaries=summaries)


def _lag_h(sequence: Any) -> float:
    """From an ISO 8601 duration. A lag is only reported, so a month may count as 30 days."""
    text = str(getattr(getattr(sequence.TimeLag, "LagValue", None), "wrappedValue", ""))
    days, _, clock = text.partition("T")
    hours = 0.0
    for part, sizes in ((days, {"Y": 8760, "M": 720, "W": 168, "D": 24}), (clock, {"H": 1, "M": 1 / 60})):
        hours += sum(float(count) * sizes.get(unit, 0) for count, unit in re.findall(r"(\d+\.?\d*)([A-Z])", part))
    return -hours if text.startswith("-") else hours
