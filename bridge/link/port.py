"""An endpoint on a non-blocking UDP socket. Nothing happens between calls: there is no thread."""

import selectors
import socket
from contextlib import suppress
from time import perf_counter  # On Windows, `monotonic` moves in steps of 16 ms.

from ..errors import InputError
from .endpoint import Address, Endpoint
from .link import Link

_BURST = 256
"""The most datagrams that are read in one go, so that a flood cannot hold the caller."""


class Port:
    def __init__(self, address: Address, key: str, *, listening: bool = False) -> None:
        """Bind the socket. Port 0 takes a free one. Raises `InputError` if the address cannot be had."""
        self.endpoint = Endpoint(key, listening=listening)
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            self._socket.bind(address)
        except (OSError, OverflowError, TypeError) as error:
            self._socket.close()
            raise InputError(f"Cannot listen on {address[0]}:{address[1]}: {error}") from error
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._socket, selectors.EVENT_READ)
        self.address: Address = self._socket.getsockname()
        self._read_s = perf_counter()

    def call(self, address: Address) -> Link:
        return self.endpoint.call(address, perf_counter())

    def silent_s(self, link: Link) -> float:
        """Return how long the peer had been silent when the socket was last read.

        A stall on this side does not count.
        """
        return max(0.0, self._read_s - link.heard_s)

    def transmit(self, *, replying: bool = False) -> None:
        """Send whatever the links have ready."""
        for data, address in self.endpoint.outgoing(perf_counter(), replying=replying):
            with suppress(OSError):  # A full buffer or a pulled cable is one more loss.
                self._socket.sendto(data, address)

    def exchange(self, timeout_s: float = 0) -> list[tuple[Link, bytes]]:
        """Read and send once, after waiting up to `timeout_s` for a datagram or a resend.

        Return the messages received.
        """
        if timeout_s > 0:
            self.transmit()
            self._selector.select(min(timeout_s, self.endpoint.due_s - perf_counter()))
        self._read_s = perf_counter()
        messages = []
        for _ in range(_BURST):
            try:
                data, source = self._socket.recvfrom(1 << 16)
            except BlockingIOError:
                break
            except ConnectionError:  # Windows reports here that an earlier datagram found nobody listening.
                continue
            messages += self.endpoint.receive(data, source, self._read_s)
        self.transmit(replying=bool(messages))
        return messages

    def close(self, reason: str) -> None:
        """Close every link, tell the peers why, and free the port."""
        for link in self.endpoint.links:
            link.close(reason)
        self.transmit()
        self._selector.close()
        self._socket.close()
