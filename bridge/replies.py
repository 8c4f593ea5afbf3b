"""What the model replies to a time grant or to an action."""

from dataclasses import dataclass

from .events import Action, Choice, Status


@dataclass(frozen=True)
class Reached:
    """The model has run to `time_s`. With no `next_s`, it has ended, or is stalled until the user acts."""

    time_s: int
    next_s: int | None
    status: Status


@dataclass(frozen=True)
class Accepted:
    action: Action


@dataclass(frozen=True)
class Refused:
    action: Action
    reason: str


@dataclass(frozen=True)
class Menu:
    """Several intents match the action, or one needs a value. Nothing has happened yet."""

    action: Action
    choices: tuple[Choice, ...]


Verdict = Accepted | Refused | Menu
