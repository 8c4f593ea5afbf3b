"""A cache changes how soon an answer comes, never what it is."""

from dataclasses import replace

from bridge.events import Event, PlaceState, Pose
from bridge.questions import Reach
from tests.sites import CLOSER, courtyard, module, trailer

from blender_addon.navigation.geometry import Geometry  # isort: skip
from blender_addon.navigation.answers import SurveyedSite


def test_a_long_drag_does_not_change_which_modules_threaten_a_way():
    project = courtyard(module("Closer", CLOSER), facilities=[trailer(100, 110)])
    geometry, crane = Geometry(project, {}).surveyed(), project.cranes[0]
    site, question = SurveyedSite(geometry), Reach("C1", Pose(40, 60, 0), "B")
    first = site.ask(question, 0)
    dragging = SurveyedSite(geometry)
    for step in range(300):
        dragged = replace(project.facilities[0].box, x_m=100 + step / 10)
        geometry.access(crane).footprints(geometry.survey.solid("Trailer", dragged))
    dragging.observe(Event(0, PlaceState("Trailer", "present", dragged)))
    assert first.threats == site.ask(question, 0).threats == dragging.ask(question, 0).threats == ("Closer",)
