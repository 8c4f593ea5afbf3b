"""Many runs of one site: what is kept of each, their statistics, and comparisons on paired seeds."""

from .comparison import write_comparison
from .folder import StudyFolder
from .replication import Replication, Task, replication_of
from .sampled import SampledTravel

__all__ = ["Replication", "SampledTravel", "StudyFolder", "Task", "replication_of", "write_comparison"]
