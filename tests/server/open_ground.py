"""A site with nothing in the way, and an owner that answers for it: enough to run a model without Blender."""

import math
import time
from datetime import datetime
from pathlib import Path

from bridge.events import LoadPose, Pose, Waypoint
from bridge.federation import Answered, Asked, Failed, Published
from bridge.project import Box, Crane, Facility, Module, Pad, Project, Settings
from bridge.questions import LiftPath, Passage, Route, Trip
from bridge.recording import FORMAT_VERSION, Header
from bridge.replies import Reached
from simcore.server.models import load_model

OWN_MODEL = f"{Path(__file__).parents[2] / 'docs' / 'own_model.py'}:OneCrane"
PATIENCE_S = 60


def header(modules=5, seed=1):
    box = Box(0, 30, 0, 20, 6, 5)
    project = Project(
        settings=Settings(name="Open ground", start=datetime(2027, 6, 1), bounds_m=(-50, -50, 400, 50)),
        cranes=(Crane(id="C1", width_m=8, length_m=10, tail_swing_m=7, height_m=9, speed_kmh=1, start="P0"),),
        pads=tuple(Pad(id=f"P{n}", x_m=100.0 * n, y_m=0.0) for n in range(4)),
        modules=tuple(Module(id=f"M{n}", box=box, weight_t=80, pad=f"P{(n + 1) % 4}") for n in range(modules)),
        facilities=(Facility(id="Trailer", box=box),),
    )
    return Header(FORMAT_VERSION, project, seed)


class OpenGround:
    def __init__(self, header):
        self.pads = {pad.id: pad for pad in header.project.pads}
        self.events = []

    def observe(self, event):
        self.events.append(event)

    def ask(self, question, time_s):
        if not isinstance(question, Route):
            return LiftPath((LoadPose(0, 20, 0, 0), LoadPose(90, 30, len(self.events), 0)))
        start, goal = question.fleet[0].track[0], self.pads[question.pad].point
        end = Waypoint(time_s + round(math.dist(start.pose.point, goal) * 3.6), Pose(*goal, 0))
        return Passage(True, (Trip(question.crane, (start, end)),))


def in_process(header, script=()):
    """The events of the whole run, with no bridge."""
    site = OpenGround(header)
    load_model(OWN_MODEL)(header.project, header.seed, site, script).advance(None)
    return site.events


def until(condition, step=lambda: time.sleep(0.005)):
    deadline_s = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline_s, "it never happened"
        step()
    return result


def hear(member, last=(Reached, Failed), site=None):
    """What a member receives up to a message of the kind `last`. A `site` observes and answers on the way."""
    heard = []

    def listen():
        for notice in member.receive(0.05):
            heard.append(notice)
            if site and isinstance(notice, Published):
                site.events += notice.events
            elif site and isinstance(notice, Asked):
                member.send(Answered(site.ask(notice.question, notice.time_s)))

    until(lambda: heard and isinstance(heard[-1], last), listen)
    return heard


def events_of(heard):
    return [event for notice in heard if isinstance(notice, Published) for event in notice.events]
