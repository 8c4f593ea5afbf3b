"""A crane's process. Whatever interrupts it has already changed its state, so it just starts again from there."""

import math

import simpy

from bridge.events import Activity
from bridge.project import Duration

from .driving import drive, find_way, make_room, wait_for_shift, wait_for_way
from .entities import CraneEntity, Job
from .foresight import Foresight
from .lifting import lift
from .options import Option
from .works import Steps, Works


def work(works: Works, foresight: Foresight, crane: CraneEntity) -> Steps:
    while not crane.departed:
        try:
            if not crane.assembled:
                yield from _mobilise(works, crane)
            elif crane.repair_s is not None:
                yield from _be_repaired(works, crane, crane.repair_s)
            elif crane.moves:
                yield from drive(works, crane)
            elif not (job := crane.job):
                yield works.env.event()  # until it is roused
            elif job.purpose == "rebuild":
                yield from _be_rebuilt(works, crane, job)
            elif crane.pad != job.pad:
                if not (crane.halted and crane.halted.state.end_s == works.now):
                    yield from wait_for_shift(works, crane)
                yield from find_way(works, crane, job)
            elif job.option:
                yield from _rig(works, crane, job.option)
                yield from lift(works, foresight, crane, job.option)
            else:
                _arrive(works, crane, job)
        except simpy.Interrupt:
            crane.roused = False


def _mobilise(works: Works, crane: CraneEntity) -> Steps:
    row, project = crane.row, works.project
    on_hire_s = project.seconds(row.on_hire) if row.on_hire else 0
    if not crane.on_site:
        if on_hire_s > works.now:
            yield works.until(on_hire_s)
        if works.now > project.begin_s or any(
            other.on_site and other.pad == crane.pad for other in works.cranes.values()
        ):
            yield from _come_on_site(works, crane)
        crane.on_site = True
    if on_hire_s >= project.begin_s:
        yield from _task(works, crane, "rigging", "assembly", row.assembly_h)
    crane.assembled, crane.set_up = True, bool(project.settings.status_date and row.status_pad)
    crane.life_s = life_s(works, crane)
    crane.does("idle")
    works.changed()


def life_s(works: Works, crane: CraneEntity) -> float:
    """Lifting time from one breakdown to the next."""
    failure_h = crane.row.failure_h
    return works.chance.seconds(failure_h, "failure", crane.id, crane.breakdowns) if failure_h.strip() else math.inf


def _come_on_site(works: Works, crane: CraneEntity) -> Steps:
    while others := make_room(works, crane.id, crane):
        if crane.state.activity == "torn down":
            yield works.traffic.wait()
        else:
            yield from wait_for_way(works, crane, others)


def _rig(works: Works, crane: CraneEntity, option: Option) -> Steps:
    if not crane.set_up:
        yield from _task(works, crane, "rigging", f"set-up on {crane.pad}", crane.row.set_up_h)
        crane.set_up = True
    rigging = works.modules[option.module].row.rigging
    if rigging and crane.rigging not in ("", rigging):
        change_h = works.project.settings.rigging_change_h
        yield from _task(works, crane, "rigging", f"change to {rigging} for {option.module}", change_h)
    crane.rigging = rigging or crane.rigging


def _task(works: Works, crane: CraneEntity, activity: Activity, name: str, duration: Duration) -> Steps:
    """A task's name keys its draw, so it takes as long whatever else has happened in the run."""
    yield from _spend(works, crane, activity, name, works.chance.seconds(duration, name, crane.id))


def _spend(works: Works, crane: CraneEntity, activity: Activity, name: str, work_s: int) -> Steps:
    """Work that pauses off shift. After an interruption it goes on from where it was."""
    done_s, start_s = crane.work_done_s.pop(name, 0), works.now
    if work_s > done_s:
        crane.does(activity, name)
        crane.busy_until_s = works.calendar.after_work(start_s, work_s - done_s)
        try:
            yield works.until(crane.busy_until_s)
        except simpy.Interrupt:
            crane.work_done_s[name] = done_s + works.calendar.working_s(start_s, works.now)
            raise
        finally:
            crane.busy_until_s = None
        works.traffic.fire()


def _be_repaired(works: Works, crane: CraneEntity, repair_s: int) -> Steps:
    yield from _spend(works, crane, "broken down", f"repair {crane.breakdowns + 1}", repair_s)
    crane.repair_s = None
    crane.breakdowns += 1
    crane.life_s = life_s(works, crane)
    crane.does("idle")
    works.changed()


def _be_rebuilt(works: Works, crane: CraneEntity, job: Job) -> Steps:
    """It is stripped where it stands, carted to the pad and put together there."""
    crane.on_site = False
    crane.does("torn down", f"to be rebuilt on {job.pad}")
    works.changed()
    yield from _task(works, crane, "torn down", f"to be rebuilt on {job.pad}", crane.row.teardown_h)
    crane.pad = job.pad
    yield from _come_on_site(works, crane)
    crane.on_site, crane.set_up, crane.halted, crane.job = True, False, None, None
    crane.change(activity="idle", why="", pose=works.pose_on(job.pad, crane.state.pose.heading_deg))
    works.layout_changed(crane.id)


def _arrive(works: Works, crane: CraneEntity, job: Job) -> None:
    if job.purpose == "exit":
        crane.departed, crane.on_site = True, False
        crane.does("off hire", f"left by {job.pad}")
    works.relieve(crane)
