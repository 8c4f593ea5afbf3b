"""Cranes on the move: asking for the way, giving way, and stopping short."""

from collections.abc import Iterable
from dataclasses import replace

from bridge.events import LoadPose, Move
from bridge.questions import MakeRoom, Passage, Route, Trip, Whereabouts, WhoMustStop

from .chance import typical_s
from .entities import CraneEntity, Job, Obstruction
from .probe import Entity
from .works import Steps, Works


def fleet(works: Works, asker: CraneEntity | None = None, absent: Iterable[str] = ()) -> tuple[Whereabouts, ...]:
    """The cranes as the asker finds them. One that is off hire or torn down keeps its place, unless it is `absent`."""
    return tuple(
        Whereabouts(
            crane.id,
            crane.track(works.now),
            _would_give_way(works, crane, asker),
            typical_s(crane.row.set_up_h) if crane.set_up else 0,
            crane.busy_until_s if crane.is_lifting else None,
        )
        for crane in works.cranes.values()
        if crane.id not in absent
    )


def off_site(works: Works, but: CraneEntity | None = None) -> list[str]:
    return [crane.id for crane in works.cranes.values() if not crane.on_site and crane is not but]


def _would_give_way(works: Works, crane: CraneEntity, asker: CraneEntity | None) -> bool:
    """A crane with a job gives way only to an older job, and only while it waits. So no two wait for each other."""
    if crane is asker or crane.moves or crane.is_lifting or crane.repair_s is not None:
        return False
    if not (crane.on_site and crane.assembled):
        return False
    if not (crane.job and asker and asker.job):
        return True
    return crane.job.ticket > asker.job.ticket and crane.busy_until_s is None


def find_way(works: Works, crane: CraneEntity, job: Job) -> Steps:
    """Waits until the crane has moves that take it to the job's pad, or gives the job up if it never will."""
    while True:
        passage = works.ask(Route(crane.id, job.pad, fleet(works, crane)))
        if not passage.found and (away := off_site(works)) and not set(passage.wait_for).isdisjoint(away):
            passage = works.ask(Route(crane.id, job.pad, fleet(works, crane, away)))
        if passage.found:
            crane.pad, origin = job.pad, crane.pad
            return commit(works, passage, crane, origin)
        if all(works.cranes[other].is_free for other in passage.wait_for):
            return give_up(works, crane, passage.wait_for)
        yield from wait_for_way(works, crane, passage.wait_for)
        yield from wait_for_shift(works, crane)


def wait_for_way(works: Works, crane: CraneEntity, others: tuple[str, ...]) -> Steps:
    crane.waits_for = others
    crane.does("waiting for way", f"{', '.join(others)} in the way")
    try:
        yield works.traffic.wait()
    finally:
        crane.waits_for = ()


def wait_for_shift(works: Works, crane: CraneEntity) -> Steps:
    if (start_s := works.calendar.next_working(works.now)) > works.now:
        crane.does("off shift")
        yield works.until(start_s)


def give_up(works: Works, crane: CraneEntity, others: tuple[str, ...]) -> None:
    """The crane's pad is not tried again until something has changed."""
    assert crane.job
    names, s = " and ".join(others), "s" * (len(others) == 1)
    cause = Obstruction(f"{names} stand{s} in the way and cannot give way", others) if others else None
    works.barred[crane.id, crane.job.pad] = cause
    works.relieve(crane)


def make_room(
    works: Works, thing: str, asker: CraneEntity | None = None, path: tuple[LoadPose, ...] = ()
) -> tuple[str, ...]:
    """Sends off whoever will go, and returns the cranes that are still in the thing's place or in its lift's way."""
    keep, pad = (asker.id, asker.pad) if asker else ("", "")
    passage = works.ask(MakeRoom(thing, fleet(works, asker, off_site(works, but=asker)), keep, pad, path))
    commit(works, passage)
    return passage.wait_for


def commit(works: Works, passage: Passage, asker: CraneEntity | None = None, origin: str = "") -> None:
    """Turns the trips into moves. All but the asker's are cranes giving way."""
    for trip in passage.trips:
        crane = works.cranes[trip.crane]
        if len(trip.waypoints) < 2:
            continue
        if crane is asker:
            _set_out(works, crane, trip, origin)
        else:
            _add_move(works, crane, Move("", crane.id, crane.pad, "", trip.waypoints, "give way"))
            crane.pad = ""
            works.relieve(crane)


def _set_out(works: Works, crane: CraneEntity, trip: Trip, origin: str) -> None:
    assert crane.job and crane.job.purpose != "rebuild"
    if (halted := crane.halted) and halted.state.destination == crane.job.pad:
        done = halted.state.waypoints
        halted.change(waypoints=done + trip.waypoints[trip.waypoints[0] == done[-1] :])
        crane.moves.append(halted)
        crane.halted = None
    else:
        _add_move(works, crane, Move("", crane.id, origin, crane.job.pad, trip.waypoints, crane.job.purpose))


def _add_move(works: Works, crane: CraneEntity, move: Move) -> None:
    crane.halted = None
    crane.moves.append(works.probe.watch(Entity(replace(move, id=f"M{next(works.move_numbers)}"))))


def drive(works: Works, crane: CraneEntity) -> Steps:
    """Makes the moves that the crane has promised."""
    while crane.moves:
        move = crane.moves[0].state
        track = crane.track(works.now)
        if len(track) > 1 and track[1].pose == track[0].pose:
            crane.does("waiting for way", "letting another crane pass")
            yield works.until(track[1].time_s)
        crane.set_up = False
        crane.work_done_s.clear()
        crane.does("travelling", f"to {move.destination}" if move.destination else "out of the way")
        yield works.until(move.end_s)
        crane.moves.pop(0)
        crane.change(activity="idle", why="", pose=move.waypoints[-1].pose)
        works.barred = {key: cause for key, cause in works.barred.items() if cause or key[0] != crane.id}
        works.changed()


def stop_outdated(works: Works, stopped: CraneEntity | None = None) -> None:
    """Halts the cranes whose routes no longer hold, or are no longer the best. Each then asks its way anew."""
    if any(crane.moves for crane in works.cranes.values()):
        question = WhoMustStop(fleet(works, absent=off_site(works)), (stopped.id,) if stopped else ())
        for id in works.ask(question).ids:
            works.cranes[id].halt(works.now)
            works.rouse(works.cranes[id])
        works.changed()
