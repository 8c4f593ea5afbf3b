"""Taking part in a run that a simulation server holds: the messages, a member, and its invitation."""

from .invitation import LOOPBACK, Invitation, new_key
from .member import Member
from .messages import Act, Answered, Asked, Failed, Grant, Notice, Published, Request, Start, Started

__all__ = [
    "LOOPBACK",
    "Act",
    "Answered",
    "Asked",
    "Failed",
    "Grant",
    "Invitation",
    "Member",
    "Notice",
    "Published",
    "Request",
    "Start",
    "Started",
    "new_key",
]
