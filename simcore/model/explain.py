"""Problems in the planner's words: the crane, the date, the blockers and what would help."""

from collections.abc import Iterable
from dataclasses import replace

from bridge.events import Action, Choice, Problem
from bridge.questions import ProposePads, WhatBlocks

from .entities import CraneEntity, ModuleEntity, Obstruction
from .foresight import Foresight, Harm
from .options import Option
from .ways import spot
from .works import Works

_CANDIDATES_TOLD = 12
_RADII_PROPOSED = 4


def no_way(works: Works, foresight: Foresight, crane: CraneEntity, pad: str, name: str, module: str = "") -> Problem:
    cause = works.barred.get((crane.id, pad)) or _blockage(works, WhatBlocks(crane.id, crane.last_pose, pad))
    for_module = f" for {module}" if module else ""
    message = f"{crane.id} cannot reach {name}{for_module} on {works.project.day(works.now)}: {cause.reason}"
    problem = Problem("", message, subject=crane.id, blockers=cause.blockers, crane=crane.id)
    if cause.blockers and all(id in works.leaving for id in cause.blockers):
        return _passing(works, problem)
    remedies, choices = _clearing(works, cause.blockers), _removals(works, cause.blockers)
    if set_too_soon := [id for id in cause.blockers if id in works.modules]:
        remedies.append(f"Set {' and '.join(set_too_soon)} later")
    if foresight.ways.reaches(crane.id, pad, pad) and spot(crane) != pad:
        remedies.append(f"Tear {crane.id} down and rebuild it on {pad}{_teardown_price(works, crane)}")
        choices.append(_choice(works, f"Tear {crane.id} down and rebuild it on {pad}", crane.id, "tear down", pad))
    return replace(problem, remedies=tuple(remedies), choices=tuple(choices))


def trap(works: Works, foresight: Foresight, option: Option, harm: Harm, unavoidable: bool) -> Problem:
    lost = f"{harm.pad}, which it needs for {harm.module}" if harm.module else harm.pad
    if not harm.module and harm.pad == works.cranes[harm.crane].row.exit:
        lost = f"its exit, {harm.pad}"
    day = works.project.day(works.now)
    message = f"Setting {option.module} from {option.pad} on {day} would cut {harm.crane} off from {lost}"
    problem = Problem("", f"{message}, so it is put off", "note", option.module, (option.module,), crane=harm.crane)
    if not unavoidable:
        return problem
    question = WhatBlocks(harm.crane, foresight.ways.pose_at(harm.start), harm.pad, tuple(sorted(harm.modules)))
    cause, price = _blockage(works, question), _teardown_price(works, works.cranes[harm.crane])
    anyway = _choice(works, f"Set {option.module} anyway", option.module, "set anyway")
    return replace(
        problem,
        message=f"{message}: {cause.reason}",
        severity="stop",
        blockers=cause.blockers,
        remedies=(
            *_clearing(works, cause.blockers),
            f"Set {option.module} later, or from another pad",
            f"Allow teardown: {harm.crane} is stripped and rebuilt{price}",
        ),
        choices=(*_removals(works, cause.blockers), anyway),
        proposed_pads=_proposals(works, works.modules[option.module]) if harm.crane == option.crane else (),
    )


def no_lift(works: Works, module: ModuleEntity) -> Problem:
    causes = [(option, works.unclear[option]) for option in module.options if option in works.unclear]
    reasons = [(option.crane, option.pad, cause.reason) for option, cause in causes]
    reasons += [(id, "", "has left the site") for id in sorted(module.cranes) if works.cranes[id].departed]
    told = _by_reason([*reasons, *works.options.ruled_out(module.row)])
    more = f"; and {len(told) - _CANDIDATES_TOLD} more" * (len(told) > _CANDIDATES_TOLD)
    message = (
        f"{module.id} cannot be lifted on {works.project.day(works.now)}: {'; '.join(told[:_CANDIDATES_TOLD])}{more}"
    )
    blockers = tuple(dict.fromkeys(id for _, cause in causes for id in cause.blockers))
    problem = Problem("", message, subject=module.id, blockers=blockers)
    for _, cause in causes:
        if cause.blockers and all(id in works.leaving for id in cause.blockers):
            return _passing(works, replace(problem, blockers=cause.blockers))
    remedies = _clearing(works, blockers)
    remedies += [f"Set {module.id} before {id}" for id in blockers if id in works.modules]
    proposed = () if not works.facilities.isdisjoint(blockers) else _proposals(works, module)
    remedies += [f"Add a pad at {x_m:.1f}, {y_m:.1f}" for x_m, y_m in proposed]
    remedies = remedies or ["Use a crane with a larger chart or a longer boom, or lighten the module"]
    return replace(problem, remedies=tuple(remedies), choices=tuple(_removals(works, blockers)), proposed_pads=proposed)


def held(works: Works, module: ModuleEntity) -> Problem:
    release = _choice(works, f"Release {module.id}", module.id, "release")
    return Problem(
        "", f"{module.id} is held, and nothing else can be done", "stop", module.id, (), (release.label,), (release,)
    )


def no_room(works: Works, crane: CraneEntity) -> Problem:
    others = " and ".join(crane.waits_for)
    message = f"{crane.id} cannot come on site on {works.project.day(works.now)}: {others} cannot leave {crane.pad}"
    return Problem("", message, "stop", crane.id, crane.waits_for, (f"Give {crane.id} another start pad",))


def _blockage(works: Works, question: WhatBlocks) -> Obstruction:
    blockage = works.ask(question)
    return Obstruction(
        blockage.reason or "something that is due before it would arrive closes the way", blockage.blockers
    )


def _passing(works: Works, problem: Problem) -> Problem:
    """Its blockers leave by themselves."""
    day = works.project.day(max(works.leaving[id] for id in problem.blockers))
    remedies = (f"Wait until {day}", *_clearing(works, problem.blockers))
    return replace(problem, severity="warning", remedies=remedies, choices=tuple(_removals(works, problem.blockers)))


def _clearing(works: Works, blockers: Iterable[str]) -> list[str]:
    return [f"Move {id}" for id in blockers if id in works.facilities]


def _removals(works: Works, blockers: Iterable[str]) -> list[Choice]:
    return [Choice(f"Remove {id}", Action(works.now, "remove", id)) for id in blockers if id in works.facilities]


def _choice(works: Works, label: str, target: str, intent: str, value: str = "") -> Choice:
    return Choice(label, Action(works.now, "select", target, intent=intent, value=value))


def _teardown_price(works: Works, crane: CraneEntity) -> str:
    cost = crane.row.teardown_cost
    return f", for {cost:,.0f} {works.project.settings.currency}" if cost else ""


def _by_reason(reasons: Iterable[tuple[str, str, str]]) -> list[str]:
    """Cranes that fail alike share an entry: "C1, C2 from P4: 112% of chart at 26 m"."""
    cranes: dict[tuple[str, str], list[str]] = {}
    for crane, pad, reason in reasons:
        cranes.setdefault((pad, reason), []).append(crane)
    return [f"{', '.join(ids)}{f' from {pad}:' if pad else ''} {reason}" for (pad, reason), ids in cranes.items()]


def _proposals(works: Works, module: ModuleEntity) -> tuple[tuple[float, float], ...]:
    """Places for a pad, for the first crane that has any."""
    for row in works.options.cranes(module.row):
        crane, chart, radii_m = (
            works.cranes[row.id],
            works.options.charts[row.id],
            works.options.radii_m(module.row, row),
        )
        if chart and radii_m and not crane.departed:
            spread = radii_m[:: -max(len(radii_m) // _RADII_PROPOSED, 1)]
            if points := works.ask(ProposePads(row.id, chart.boom_m, crane.last_pose, module.id, spread)).points:
                return points
    return ()
