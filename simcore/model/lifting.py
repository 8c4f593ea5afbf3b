"""A lift, from the moment that the crane is rigged on its pad."""

from bridge.events import Lift, Problem
from bridge.questions import ClearLift, LiftPath

from ..rules.chance import typical_s
from ..rules.options import Option, Rating
from ..rules.windows import next_window
from .driving import make_room, wait_for_way
from .entities import CraneEntity, ModuleEntity
from .foresight import Foresight
from .obstructions import Obstruction
from .probe import Entity
from .works import Steps, Works


def lift(works: Works, foresight: Foresight, crane: CraneEntity, option: Option) -> Steps:
    """Wait until shift, wind, crew and room are all there at once. Give the job up if the lift is no longer clear."""
    module = works.modules[option.module]
    length_s = works.chance.seconds(module.row.lift_h or works.project.settings.lift_h, "lift", module.id)
    while (clear := check(works, option, works.now + length_s)).path:
        rating = works.options.rate(module.row, crane.row, option.boom_m, [pose.radius_m for pose in clear.path])
        start_s = _next_window(works, option, rating, length_s)
        if start_s is None:
            break
        module.soonest_end_s = start_s + length_s
        if foresight.harm(option, start_s + length_s):
            break
        if start_s > works.now:
            yield from _wait_for_window(works, crane, option, rating, length_s, start_s)
        elif not _has_crew(works):
            crane.does("waiting for crew", module.id)
            yield works.traffic.wait()
        elif others := make_room(works, module.id, crane, clear.path, _gone_by_s(works, crane, length_s)):
            if crane.moves:  # it backs out to let them leave, and keeps its job
                return
            yield from wait_for_way(works, crane, others)
        else:
            yield from _hoist(works, crane, module, _lift(works, option, rating, length_s, clear))
            break
    works.take_job_from(crane)


def path_of(works: Works, option: Option, end_s: int) -> LiftPath:
    """Ask whether the lift is clear, with time to leave the pad after it."""
    lift = option.crane, option.boom_m, option.pad, option.module
    return works.ask(ClearLift(*lift, works.with_notice(end_s), option.range_m))


def check(works: Works, option: Option, end_s: int) -> LiftPath:
    """Return the lift's path. If it has none, it is not tried again on this layout."""
    clear = path_of(works, option, end_s)
    if not clear.path:
        works.obstructions.report_lift(option, Obstruction(clear.reason, clear.blockers))
    return clear


def _gone_by_s(works: Works, crane: CraneEntity, length_s: int) -> int:
    """Return when the crane can have left after this lift. One that may break down is allowed a usual repair."""
    repair_s = typical_s(crane.row.repair_h) if crane.row.failure_h.strip() else 0
    return works.with_notice(works.calendar.after_work(works.now + length_s, repair_s))


def _next_window(works: Works, option: Option, rating: Rating, length_s: int) -> int | None:
    """Return the first start from which shift and wind both hold to the release."""
    earliest_s = max(works.now, works.wind_stop_until_s)
    if (start_s := next_window(works.calendar, works.wind, earliest_s, length_s, rating.mean_limit_ms)) is not None:
        return start_s
    reason = f"the wind never stays under {rating.gust_limit_ms:g} m/s at the boom tip for {length_s / 3600:.1f} h"
    works.obstructions.report_lift(option, Obstruction(reason, cause="wind"))
    return None


def _wait_for_window(
    works: Works, crane: CraneEntity, option: Option, rating: Rating, length_s: int, start_s: int
) -> Steps:
    """Time that the calendar alone would have cost is not blamed on the weather."""
    in_shift_s = works.calendar.next_window(works.now, length_s)
    if in_shift_s > works.now:
        crane.does("idle", f"too little of the shift is left for {option.module}")
        yield works.until(in_shift_s)
    if start_s > works.now:
        crane.does("waiting for weather", f"{option.module} needs gusts under {rating.gust_limit_ms:g} m/s")
        yield works.until(start_s)


def _has_crew(works: Works) -> bool:
    crews = works.project.settings.crews
    return not crews or sum(crane.is_lifting for crane in works.cranes.values()) < crews


def _lift(works: Works, option: Option, rating: Rating, length_s: int, clear: LiftPath) -> Lift:
    return Lift(
        option.crane,
        option.pad,
        works.now,
        works.now + length_s,
        clear.path,
        rating.radius_m,
        rating.gross_t,
        rating.utilisation_pct,
        (rating.utilisation_pct or 0) >= works.project.settings.critical_pct,
        clear.clearance_m,
        clear.nearest,
        rating.gust_limit_ms,
        option.boom_m,
        clear.passes_over,
        clear.lands_beside,
    )


def _hoist(works: Works, crane: CraneEntity, module: ModuleEntity, lift: Lift) -> Steps:
    """Nothing interrupts this: a load never waits in mid-air."""
    del works.to_come[module.id]
    crane.on_hook, crane.busy_until_s = module.id, lift.end_s
    crane.does("lifting", module.id)
    module.change(stage="lifting", lift=lift)
    works.hook_ons.fire()
    yield works.until(lift.end_s)
    module.change(stage="set")
    if module.row.set_by and works.now > (due_s := works.project.seconds(module.row.set_by)):
        message = (
            f"{module.id} was to be set by {works.project.day(due_s)}, and is {(works.now - due_s) / 3600:,.1f} h late"
        )
        works.probe.watch(Entity(Problem(f"late {module.id}", message, "warning", module.id)))
    crane.on_hook, crane.busy_until_s = "", None
    crane.does("idle")
    works.obstructions.forget_cranes()
    crane.life_s -= lift.end_s - lift.start_s
    if crane.life_s <= 0 and crane.repair_s is None:
        crane.repair_s = repair_s(works, crane)


def repair_s(works: Works, crane: CraneEntity) -> int:
    return works.chance.seconds(crane.row.repair_h, "repair", crane.id, crane.breakdowns)
