"""Lets an owner that speaks version 1 of the messages drive today's model."""

from collections.abc import Callable
from typing import Any

from ..errors import InputError
from ..questions import (
    Asks,
    ClearLift,
    CouldLift,
    GroundUnder,
    Haul,
    Names,
    Resting,
    RoomForBoom,
    RoomToAssemble,
    Supports,
)

_NEWER = ("second", "configuration")


def ask_in_version_1(ask: Callable[[Asks[Any], int], Any], question: Asks[Any], time_s: int) -> Any:
    """Ask the nearest question that version 1 has. What it has no question for goes unchecked, as it did then.

    Raises `InputError` for what a site of that version could not have, since the answer would ignore it.
    """
    if isinstance(question, GroundUnder | RoomForBoom | Haul) or any(getattr(question, name, None) for name in _NEWER):
        raise InputError("Ground pressure, configurations, two cranes and hauls need an owner that speaks protocol 2")
    match question:
        case CouldLift():
            return ask(ClearLift(question.crane, question.boom_m, question.pad, question.module, time_s), time_s)
        case Supports():
            return Resting()
        case RoomToAssemble():
            return Names(())
    return ask(question, time_s)
