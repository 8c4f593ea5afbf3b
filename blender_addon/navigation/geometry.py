"""A project together with the survey of its site. This is where the plan's ids become values that the survey knows."""

from copy import copy

from bridge.events import Stand
from bridge.project import Project

from .caches import Caches
from .survey.trees import Floats
from .survey.whole_site import Survey


class Geometry:
    """`shapes` and `grounds` give triangles by id, in site coordinates. A thing with none is taken as its box."""

    def __init__(
        self,
        project: Project,
        shapes: dict[str, Floats],
        grounds: dict[str, Floats] | None = None,
        caches: Caches | None = None,
    ) -> None:
        self.shapes, self.grounds = shapes, grounds or {}
        self.survey = Survey(project, self.shapes, self.grounds, caches or Caches())
        self._take_plan(project)

    def surveyed(self) -> "Geometry":
        for _ in self.survey.steps():
            pass
        return self

    def replanned(self, project: Project) -> "Geometry":
        """Return another plan for the same site, which needs no new survey.

        Its cranes, pads, dates and order may differ, and its facilities may stand elsewhere.
        """
        other = copy(self)
        other._take_plan(project)
        return other

    def _take_plan(self, project: Project) -> None:
        self.project = project
        self.cranes = {crane.id: project.rigged(crane.id) for crane in project.cranes}
        """Each as it comes on hire."""
        self.pads = {pad.id: pad for pad in project.pads}
        self.modules = {module.id: module for module in project.modules}

    def stand(self, crane: str, pad: str) -> Stand:
        return Stand(*self.pads[pad].point, self.pads[pad].heading_for(self.cranes[crane]))
