"""The two directions of a link. Messages, each led by its length, form a stream that travels in numbered segments."""

import math
from collections import deque
from dataclasses import dataclass

from ..errors import InputError
from .datagram import MAX_PAYLOAD, Datagram

MAX_MESSAGE = 64_000_000
MAX_QUEUE = 128_000_000
"""The most bytes that may wait to be sent on one link."""
WINDOW = 64
"""The most segments in flight. A default socket buffer holds this many, and drops a longer burst even on loopback."""
FIRST_RESEND_S = 0.02
MIN_RESEND_S = 0.002
MAX_RESEND_S = 0.25
_LENGTH = 4
_TIMED = 256
"""How many datagrams have their time of sending kept, to measure round trips."""


@dataclass(slots=True)
class Segment:
    index: int
    payload: bytes
    number: int = 0
    """The datagram that last carried it."""


class Outflow:
    """Keeps each segment until it is acknowledged.

    A segment is sent again as soon as the peer is known to have a later datagram but not this one. When nothing is
    heard, only the oldest is sent again, ever more rarely: its acknowledgement tells which others were lost.
    """

    def __init__(self) -> None:
        self.due_s = math.inf
        """Before this time `take` has nothing to give."""
        self._unsent = bytearray()
        self._flying: dict[int, Segment] = {}
        self._next = 0
        self._echo = 0
        self._sent_s: dict[int, float] = {}
        self._round_trips_s: deque[float] = deque(maxlen=16)
        self._patience_s = FIRST_RESEND_S
        self._waiting_since_s = 0.0

    @property
    def queued(self) -> int:
        return len(self._unsent)

    @property
    def is_empty(self) -> bool:
        return not (self._unsent or self._flying)

    def add(self, message: bytes) -> None:
        if len(message) > MAX_MESSAGE:
            raise InputError(f"A message of {len(message) / 1e6:.1f} MB is over the limit of {MAX_MESSAGE / 1e6:g} MB")
        if len(self._unsent) + len(message) > MAX_QUEUE:
            raise InputError(f"The other side is not keeping up: over {MAX_QUEUE / 1e6:g} MB are waiting to be sent")
        self._unsent += len(message).to_bytes(_LENGTH)
        self._unsent += message
        self.due_s = -math.inf

    def acknowledge(self, datagram: Datagram, now_s: float) -> None:
        ack, ahead = datagram.ack, datagram.ahead
        self._echo = max(self._echo, datagram.echo)
        arrived = [index for index in self._flying if index < ack or ahead >> (index - ack) & 1]
        for index in arrived:
            del self._flying[index]
        self.due_s = -math.inf if self._flying or self._unsent else math.inf
        if not arrived:
            return
        if datagram.echo in self._sent_s:
            self._round_trips_s.append(now_s - self._sent_s[datagram.echo])
        # The least, not the mean: the others include the time that the peer spent on its own work.
        self._patience_s = max(MIN_RESEND_S, 2 * min(self._round_trips_s, default=FIRST_RESEND_S))
        self._waiting_since_s = now_s

    def take(self, number: int, now_s: float) -> list[Segment]:
        """Return the segments to send now, in datagrams numbered from `number`."""
        due = [segment for segment in self._flying.values() if segment.number < self._echo]
        oldest = next(iter(self._flying), self._next)
        if not due and self._flying and now_s >= self._waiting_since_s + self._patience_s:
            due.append(self._flying[oldest])
            self._patience_s = min(self._patience_s * 1.5, MAX_RESEND_S)
        while self._unsent and self._next < oldest + WINDOW:
            self._flying[self._next] = Segment(self._next, bytes(self._unsent[:MAX_PAYLOAD]))
            due.append(self._flying[self._next])
            del self._unsent[:MAX_PAYLOAD]
            self._next += 1
        for offset, segment in enumerate(due):
            segment.number = number + offset
            self._sent_s[segment.number] = self._waiting_since_s = now_s
        while len(self._sent_s) > _TIMED:
            del self._sent_s[next(iter(self._sent_s))]
        self.due_s = self._waiting_since_s + self._patience_s if self._flying else math.inf
        return due


class Inflow:
    """Puts segments back in order and cuts them into messages. It holds at most one window and one message."""

    def __init__(self) -> None:
        self.ack = 0
        self.ahead = 0
        self._early: dict[int, bytes] = {}
        self._stream = bytearray()

    def add(self, index: int, payload: bytes) -> list[bytes]:
        """Return the messages that this segment completes.

        Raises `InputError` if the peer announces one past the limit.
        """
        if not self.ack <= index < self.ack + WINDOW:
            return []
        self._early[index] = payload
        self.ahead |= 1 << (index - self.ack)
        while self.ahead & 1:
            self._stream += self._early.pop(self.ack)
            self.ack += 1
            self.ahead >>= 1
        messages = []
        while len(self._stream) >= _LENGTH:
            end = _LENGTH + int.from_bytes(self._stream[:_LENGTH])
            if end > _LENGTH + MAX_MESSAGE:
                raise InputError(f"A message is over the limit of {MAX_MESSAGE / 1e6:g} MB")
            if len(self._stream) < end:
                break
            messages.append(bytes(self._stream[_LENGTH:end]))
            del self._stream[:end]
        return messages
