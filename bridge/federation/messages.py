"""What members and the server say to each other. On the link a message is its class's name, a space, and JSON."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from ..codec import decode, encode
from ..events import Action, Event
from ..questions import Answer, Question
from ..recording import Header
from ..replies import Accepted, Menu, Reached, Refused

VERSION = 2


@dataclass(frozen=True)
class Join:
    """A member's first message. `subscribe` names the kinds of state that it wants."""

    version: int
    regulating: bool
    subscribe: tuple[str, ...]


@dataclass(frozen=True)
class Start:
    """Begins a run, in which the model takes the actions of `script` at their times. Any earlier run ends at once."""

    header: Header
    script: tuple[Action, ...] = ()


@dataclass(frozen=True)
class Grant:
    """Lets the model run to `until_s`; with None, until it ends or stalls. The reply is `Reached`."""

    until_s: int | None


@dataclass(frozen=True)
class Act:
    """Asks the model to carry out an action. The reply is `Accepted`, `Refused` or `Menu`."""

    action: Action


@dataclass(frozen=True)
class Answered:
    answer: Answer


@dataclass(frozen=True)
class Started:
    """What follows belongs to this run, from its first event."""

    header: Header


@dataclass(frozen=True)
class Published:
    events: tuple[Event, ...]


@dataclass(frozen=True)
class Asked:
    """The model waits until the owner sends `Answered`."""

    question: Question
    time_s: int


@dataclass(frozen=True)
class Failed:
    """One line for the user: the model has failed, a request cannot be served, or the membership is over."""

    message: str


Request = Start | Grant | Act | Answered
Notice = Started | Published | Asked | Reached | Accepted | Refused | Menu | Failed
Message = Join | Request | Notice

_KINDS = {kind.__name__.encode(): kind for kind in get_args(Message)}


def pack(message: Message) -> bytes:
    return f"{type(message).__name__} {encode(message)}".encode()


def pack_events(lines: Iterable[str]) -> bytes:
    """Return a `Published` message of already encoded events, so that each is encoded once for all members."""
    return f'Published {{"events":[{",".join(lines)}]}}'.encode()


def unpack(data: bytes) -> Message:
    """Parse a message. Raises `ValueError` for anything else."""
    name, _, body = data.partition(b" ")
    if name not in _KINDS:
        raise ValueError("not a known kind of message")
    return decode(body, _KINDS[name])
