"""The main loop of a worker process. It reads tasks from standard input, so it ends when its parent does."""

import sys
from dataclasses import dataclass
from pathlib import Path

import bpy  # noqa: F401  (it brings mathutils)

from bridge.codec import decode, encode
from bridge.errors import InputError
from simcore.study import Replication, Task

from .replicate import Replicator


@dataclass(frozen=True)
class WorkerReply:
    """A replication, or what is wrong with the site."""

    replication: Replication | None = None
    faults: tuple[str, ...] = ()


def work(packed: str, outcomes: str) -> None:
    """Run each task from standard input on the site in the file `packed`, and append the replies to the file
    `outcomes`.

    Standard output cannot carry the replies, because Blender writes there too.
    """
    with Path(outcomes).open("a", encoding="utf-8", newline="\n", buffering=1) as file:
        try:
            replicator = Replicator(Path(packed).read_bytes())
            for line in sys.stdin:
                file.write(encode(WorkerReply(replicator.replicate(decode(line, Task)))) + "\n")
        except InputError as error:
            file.write(encode(WorkerReply(faults=error.faults)) + "\n")
