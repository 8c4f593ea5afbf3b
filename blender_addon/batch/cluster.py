"""Workers on a Dask cluster. Each needs Craneway installed, and nothing else: the site travels with the tasks."""

import threading
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from bridge.errors import InputError
from simcore.study import Replication, Task

from . import RELEASE

if TYPE_CHECKING:
    from .replicate import Replicator

_CONNECT_S = 10
_one_at_a_time = threading.Lock()
"""Keeps a worker to one run at a time, because its threads share one geometry, which is not thread-safe."""


class ClusterWorkers:
    """Workers on a Dask cluster. The scheduler keeps the site, so it can give a lost worker's tasks to others."""

    def __init__(self, packed: bytes, address: str) -> None:
        try:
            from distributed import Client, as_completed
        except ImportError:
            raise InputError("A study on a cluster needs Dask: pip install 'craneway[cluster]'") from None
        try:
            self._client = Client(address, timeout=_CONNECT_S, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
        self._address = address
        self._site = self._client.submit(bytes, packed)
        self._running = as_completed(loop=self._client.loop)

    def submit(self, tasks: Iterable[Task]) -> None:
        self._running.update(self._client.map(_replicate, list(tasks), pure=False, packed=self._site, release=RELEASE))

    def poll(self) -> Iterator[Replication]:
        for future in self._running.next_batch(block=False):
            if future.cancelled():
                raise InputError(f"The Dask scheduler at {self._address} was lost. Run the study again to resume it")
            outcome = future.result()
            if not isinstance(outcome, Replication):
                raise InputError(*outcome)
            yield outcome

    def close(self) -> None:
        self._client.close()


def _replicate(task: Task, packed: bytes, release: str) -> Replication | tuple[str, ...]:
    if release != RELEASE:
        return (f"A worker of the cluster has Craneway {RELEASE}, and this is {release}",)
    with _one_at_a_time:
        try:
            return _replicator(packed).replicate(task)
        except InputError as error:
            return error.faults


@lru_cache(maxsize=1)
def _replicator(packed: bytes) -> "Replicator":
    import bpy  # noqa: F401  (here, as the scheduler imports this module too and has no use for Blender)

    from .replicate import Replicator

    return Replicator(packed)
