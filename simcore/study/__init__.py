"""Many runs of one site: what is kept of each, their statistics, and comparisons on paired seeds."""

from .comparison import write_comparison
from .folder import MOST_REPLICATIONS, SAMPLED_SEEDS, StudyFolder
from .replication import Replication, Task, replication_of
from .sampled import SampledTravel
from .wording import headlines

__all__ = [
    "MOST_REPLICATIONS",
    "SAMPLED_SEEDS",
    "Replication",
    "SampledTravel",
    "StudyFolder",
    "Task",
    "headlines",
    "replication_of",
    "write_comparison",
]
