"""A lift, from the moment that the crane is rigged on its pad."""

from bridge.events import Lift
from bridge.questions import ClearLift, LiftPath

from ..weather import HORIZON_S
from .driving import make_room, wait_for_way
from .entities import CraneEntity, ModuleEntity, Obstruction
from .foresight import Foresight
from .options import Option
from .places import NOTICE_S
from .works import Steps, Works


def lift(works: Works, foresight: Foresight, crane: CraneEntity, option: Option) -> Steps:
    """Waits until shift, wind, crew and room are all there at once. Gives the job up if the lift is no longer clear."""
    module = works.modules[option.module]
    length_s = works.chance.seconds(module.row.lift_h or works.project.settings.lift_h, "lift", module.id)
    while (start_s := _next_window(works, option, length_s)) is not None:
        if start_s > works.now:
            yield from _wait_for_window(works, crane, option, length_s, start_s)
        elif not _has_crew(works):
            crane.does("waiting for crew", module.id)
            yield works.traffic.wait()
        elif not (clear := check(works, option, works.now + length_s)).path or foresight.harm(option):
            break
        elif others := make_room(works, module.id, crane, clear.path):
            yield from wait_for_way(works, crane, others)
        else:
            yield from _hoist(works, crane, module, _lift(works, option, length_s, clear))
            break
    works.relieve(crane)


def check(works: Works, option: Option, end_s: int) -> LiftPath:
    """Whether the lift is clear, with time to leave the pad after. If not, it is not tried again on this layout."""
    clear = works.ask(ClearLift(option.crane, option.boom_m, option.pad, option.module, end_s + NOTICE_S))
    if not clear.path:
        works.unclear[option] = Obstruction(clear.reason, clear.blockers)
    return clear


def _next_window(works: Works, option: Option, length_s: int) -> int | None:
    """The first start from which shift and wind both hold to the release."""
    start_s: int | None = max(works.now, works.wind_stop_until_s)
    while start_s is not None and start_s < works.now + HORIZON_S:
        in_shift_s = works.calendar.next_window(start_s, length_s)
        if (start_s := works.wind.next_window(in_shift_s, length_s, option.mean_limit_ms)) == in_shift_s:
            return start_s
    works.unclear[option] = Obstruction(
        f"the wind never stays under {option.gust_limit_ms:g} m/s at the boom tip for {length_s / 3600:.1f} h"
    )
    return None


def _wait_for_window(works: Works, crane: CraneEntity, option: Option, length_s: int, start_s: int) -> Steps:
    """Time that the calendar alone would have cost is not blamed on the weather."""
    in_shift_s = works.calendar.next_window(works.now, length_s)
    if in_shift_s > works.now:
        crane.does("idle", f"too little of the shift is left for {option.module}")
        yield works.until(in_shift_s)
    if start_s > works.now:
        crane.does("waiting for weather", f"{option.module} needs gusts under {option.gust_limit_ms:g} m/s")
        yield works.until(start_s)


def _has_crew(works: Works) -> bool:
    crews = works.project.settings.crews
    return not crews or sum(crane.is_lifting for crane in works.cranes.values()) < crews


def _lift(works: Works, option: Option, length_s: int, clear: LiftPath) -> Lift:
    return Lift(
        option.crane,
        option.pad,
        works.now,
        works.now + length_s,
        clear.path,
        option.radius_m,
        option.gross_t,
        option.utilisation_pct,
        (option.utilisation_pct or 0) >= works.project.settings.critical_pct,
        clear.clearance_m,
        clear.nearest,
        option.gust_limit_ms,
    )


def _hoist(works: Works, crane: CraneEntity, module: ModuleEntity, lift: Lift) -> Steps:
    """Nothing interrupts this: a load never waits in mid-air."""
    del works.to_come[module.id]
    crane.busy_until_s = lift.end_s
    crane.does("lifting", module.id)
    module.change(stage="lifting", lift=lift)
    yield works.until(lift.end_s)
    module.change(stage="set")
    crane.busy_until_s = None
    crane.does("idle")
    works.barred = {key: cause for key, cause in works.barred.items() if not cause}
    crane.life_s -= lift.end_s - lift.start_s
    if crane.life_s <= 0 and crane.repair_s is None:
        crane.repair_s = repair_s(works, crane)


def repair_s(works: Works, crane: CraneEntity) -> int:
    return works.chance.seconds(crane.row.repair_h, "repair", crane.id, crane.breakdowns)
