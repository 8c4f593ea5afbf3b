"""One member's side of a run."""

import socket
from collections.abc import Iterable
from time import perf_counter
from typing import Self, cast, get_args

from ..errors import InputError
from ..events import State
from ..link import Address, Port
from .invitation import LOOPBACK
from .messages import VERSION, Answered, Failed, Join, Notice, Request, Start, Started, pack, unpack


class Member:
    """The `regulating` member owns the site: it starts runs, grants time, acts and answers. The others follow.

    Joining does not wait, and requests may be sent at once. The link moves only during `send` and `receive`.
    """

    def __init__(
        self, address: Address, key: str, *, regulating: bool, subscribe: Iterable[type] = get_args(State)
    ) -> None:
        try:
            host = socket.gethostbyname(address[0])
        except (OSError, UnicodeError) as error:
            raise InputError(f"Cannot find the host {address[0]}: check its name, or give its IPv4 address") from error
        self.ended = False
        """Whether it has resigned, or `receive` has given the `Failed` that says why the server let it go."""
        self._port = Port((LOOPBACK if host.startswith("127.") else "", 0), key)
        self._link = self._port.call((host, address[1]))
        self._starts_awaited = 0
        self._link.send(pack(Join(VERSION, regulating, tuple(kind.__name__ for kind in subscribe))))
        self._port.transmit()

    @property
    def connected(self) -> bool:
        """Return whether the server has answered. It never answers a wrong key."""
        return bool(self._link.peer) and not self.ended

    @property
    def silent_s(self) -> float:
        """Return how long the server had been silent at the last `receive`. A waiting server speaks twice a second."""
        return self._port.silent_s(self._link)

    def send(self, message: Request) -> None:
        """Send a message.

        Raises `InputError` past the link's limits. After a `Start`, nothing more of the earlier run is received.
        """
        if self.ended or (isinstance(message, Answered) and self._starts_awaited):
            return
        self._link.send(pack(message))
        self._starts_awaited += isinstance(message, Start)
        self._port.transmit()

    def receive(self, timeout_s: float = 0) -> list[Notice]:
        """Return the notices as soon as there are any, or an empty list after `timeout_s`."""
        deadline_s = perf_counter() + timeout_s
        notices: list[Notice] = []
        while not self.ended:
            notices = self._read(self._port.exchange(timeout_s))
            if self._link.closed is not None:
                notices.append(Failed(self._link.closed))
                self.resign()
            timeout_s = deadline_s - perf_counter()
            if notices or timeout_s <= 0:
                break
        return notices

    def resign(self) -> None:
        """Leave the run at once. This may be called again."""
        if not self.ended:
            self.ended = True
            self._port.close("The member resigned")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.resign()

    def _read(self, messages: Iterable[tuple[object, bytes]]) -> list[Notice]:
        notices = []
        for _, data in messages:
            try:
                notice = cast(Notice, unpack(data))
            except ValueError as error:
                self._link.close(f"The simulation sent something that is {error}")
                break
            if self._starts_awaited and isinstance(notice, Started):
                self._starts_awaited -= 1
            if not self._starts_awaited:
                notices.append(notice)
        return notices
