"""A bad network for tests: `Faults` decides what happens to each datagram, and `Relay` does it to real ones."""

import heapq
import random
import select
import socket
import threading
import time
from collections import Counter


class Faults:
    """Seeded loss, duplication and reordering. Nothing passes until `cut_until_s`."""

    def __init__(self, seed=0, loss=0.3, duplication=0.1, reordering=0.1, delay_s=0.003):
        self.chance = random.Random(seed)
        self.loss, self.duplication, self.reordering, self.delay_s = loss, duplication, reordering, delay_s
        self.cut_until_s = float("-inf")
        self.counts = Counter()

    def arrivals(self, now_s):
        """When the copies of a datagram that is sent now will arrive."""
        self.counts["sent"] += 1
        if now_s < self.cut_until_s:
            self.counts["cut"] += 1
            return []
        if self._happens("lost", self.loss):
            return []
        copies = 1 + self._happens("duplicated", self.duplication)
        return [
            now_s + self._happens("delayed", self.reordering) * self.chance.uniform(0, self.delay_s)
            for _ in range(copies)
        ]

    def _happens(self, what, probability):
        happens = self.chance.random() < probability
        self.counts[what] += happens
        return happens


class Relay:
    """Stands between members and a server on loopback, in a thread of its own, and degrades both directions.

    with Relay(child.address, seed=1) as relay:
        member = Member(relay.address, child.key, regulating=True)
        relay.cut(10)
    """

    def __init__(self, server, **faults):
        self.faults = Faults(**faults)
        self._server = server
        self._front = _loopback_socket()
        self.address = self._front.getsockname()
        self._backs = {}  # One socket for each member, so that the server tells them apart.
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._carry, daemon=True)
        self._thread.start()

    def cut(self, seconds):
        """Drops everything from now on, for this long. It does not wait."""
        self.faults.cut_until_s = time.perf_counter() + seconds

    def close(self):
        self._closing.set()
        self._thread.join()
        for each in (self._front, *self._backs.values()):
            each.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _carry(self):
        travelling = []
        while not self._closing.is_set():
            wait_s = max(0, travelling[0][0] - time.perf_counter()) if travelling else 0.02
            for arrived_at in select.select([self._front, *self._backs.values()], [], [], wait_s)[0]:
                try:
                    data, source = arrived_at.recvfrom(1 << 16)
                except ConnectionError:
                    continue
                way = self._way_on(arrived_at, source)
                for copy, arrival_s in enumerate(self.faults.arrivals(time.perf_counter())):
                    heapq.heappush(travelling, (arrival_s, self.faults.counts["sent"], copy, data, way))
            while travelling and travelling[0][0] <= time.perf_counter():
                *_, data, (sender, destination) = heapq.heappop(travelling)
                sender.sendto(data, destination)

    def _way_on(self, arrived_at, source):
        if arrived_at is not self._front:
            return self._front, next(member for member, back in self._backs.items() if back is arrived_at)
        if source not in self._backs:
            self._backs[source] = _loopback_socket()
        return self._backs[source], self._server


def _loopback_socket():
    made = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    made.bind(("127.0.0.1", 0))
    return made
