"""The work of a worker, wherever it runs. Import `bpy` first: it brings `mathutils`."""

import pickle
import zlib

from bridge.questions import Site
from bridge.timeline import Timeline
from simcore.model import Simulation
from simcore.study import Replication, SampledTravel, Task, replication_of

from ..navigation.geometry import Geometry
from ..run.direct import ObservedSite


class Replicator:
    """Makes the replications of one site. It surveys once, and they share the geometry and navigation's caches."""

    def __init__(self, packed: bytes) -> None:
        project, shapes, grounds, self._script = pickle.loads(zlib.decompress(packed))
        self._geometry = Geometry(project, shapes, grounds).surveyed()

    def replicate(self, task: Task) -> Replication:
        project = self._geometry.project
        timeline = Timeline(project)
        site: Site = ObservedSite(self._geometry, [timeline.observe])
        if task.sampled:
            site = SampledTravel(site, project, task.seed, task.sampled)
        Simulation(project, task.seed, site, self._script).advance(None)
        return replication_of(task, timeline)
