"""Work on a crane that pauses off shift, such as a set-up or a repair."""

import simpy

from bridge.events import Activity
from bridge.project import Duration

from .entities import CraneEntity, Task
from .works import Steps, Works


def do_task(works: Works, crane: CraneEntity, task: Task, duration: Duration, activity: Activity, why: str) -> Steps:
    """The task keys its own draw, so it takes as long whatever else has happened, and however `why` is worded."""
    yield from spend(works, crane, task, works.chance.seconds(duration, *task, crane.id), activity, why)


def spend(works: Works, crane: CraneEntity, task: Task, work_s: int, activity: Activity, why: str) -> Steps:
    """Do work that pauses off shift. After an interruption it goes on from where it was."""
    done_s, start_s = crane.work_done_s.pop(task, 0), works.now
    if work_s > done_s:
        crane.does(activity, why)
        crane.busy_until_s = works.calendar.after_work(start_s, work_s - done_s)
        try:
            yield works.until(crane.busy_until_s)
        except simpy.Interrupt:
            crane.work_done_s[task] = done_s + works.calendar.working_s(start_s, works.now)
            raise
        finally:
            crane.busy_until_s = None
        works.traffic.fire()
