"""The link on a virtual clock."""

import heapq
import itertools
import random
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.errors import InputError
from bridge.link import Endpoint, endpoint, stream
from bridge.link.datagram import DATA, MAX_PAYLOAD, WELCOME, Datagram, seal, unseal
from tests.lossy import Faults

KEY = "the run's key"
SERVER, CALLER = ("server", 1), ("caller", 2)


class Network:
    """A caller and a listener. Time jumps to the next arrival or resend."""

    def __init__(self, faults=None, latency_s=0.0001):
        self.faults = faults or Faults(loss=0, duplication=0, reordering=0)
        self.latency_s = latency_s
        self.now_s = 0.0
        self.ends = {SERVER: Endpoint(KEY, listening=True), CALLER: Endpoint(KEY)}
        self.link = self.ends[CALLER].call(SERVER, 0.0)
        self.received = {SERVER: [], CALLER: []}
        self.recorded = []
        self._travelling = []
        self._order = itertools.count()

    @property
    def accepted(self):
        return self.ends[SERVER].links[0]

    def step(self):
        for source, end in self.ends.items():
            for data, destination in end.outgoing(self.now_s):
                self.recorded.append((data, source, destination))
                for arrival_s in self.faults.arrivals(self.now_s):
                    heapq.heappush(self._travelling, (arrival_s + self.latency_s, next(self._order), self.recorded[-1]))
        self.now_s = min([end.due_s for end in self.ends.values()] + [first[0] for first in self._travelling[:1]])
        while self._travelling and self._travelling[0][0] <= self.now_s:
            data, source, destination = heapq.heappop(self._travelling)[2]
            self.received[destination] += [m for _, m in self.ends[destination].receive(data, source, self.now_s)]

    def run(self, condition):
        while not condition():
            assert self.now_s < 300, "the link is stuck"
            self.step()

    def connect(self):
        self.run(lambda: self.ends[SERVER].links)
        return self

    def wait(self, seconds):
        end_s = self.now_s + seconds
        self.run(lambda: self.now_s >= end_s)

    def converse(self, rounds):
        for n in range(1, rounds + 1):
            self.link.send(b"question")
            self.run(lambda n=n: len(self.received[SERVER]) == n)
            self.accepted.send(b"answer")
            self.run(lambda n=n: len(self.received[CALLER]) == n)


@pytest.mark.parametrize("hundred", range(10))
def test_each_message_arrives_once_and_in_order_under_any_faults(hundred):
    for seed in range(100 * hundred, 100 * hundred + 100):
        chance = random.Random(seed)
        rates = [chance.uniform(0, most) for most in (0.5, 0.3, 0.5)]
        network = Network(Faults(seed, *rates, chance.choice([0.001, 0.05, 2])), chance.choice([1e-5, 0.002, 0.1]))
        network.connect()
        sent = {SERVER: [], CALLER: []}
        cut_at = chance.randrange(12)
        for n in range(12):
            size = 100_000 if chance.random() < 0.01 else chance.choice([0, 1, 50, MAX_PAYLOAD - 4, MAX_PAYLOAD, 4000])
            link, destination = chance.choice([(network.link, SERVER), (network.accepted, CALLER)])
            sent[destination].append(chance.randbytes(size))
            link.send(sent[destination][-1])
            if n == cut_at:
                network.faults.cut_until_s = network.now_s + 10
            for _ in range(chance.randrange(4)):
                network.step()
        network.run(lambda n=network: sum(map(len, n.received.values())) >= 12)
        network.wait(2.5)
        assert network.received == sent, f"seed {seed}"


def test_a_question_and_its_answer_take_two_datagrams():
    network = Network().connect()
    network.recorded.clear()
    network.converse(100)
    assert len(network.recorded) <= 201


def test_thirty_percent_loss_costs_a_few_milliseconds_a_round_trip():
    network = Network(Faults(loss=0.3)).connect()
    network.converse(500)
    assert network.now_s / 500 < 0.005


def test_a_distant_peer_is_not_flooded_with_resends():
    network = Network(latency_s=0.08).connect()
    network.recorded.clear()
    network.converse(50)
    assert len(network.recorded) < 130


def test_no_more_than_a_window_is_sent_unacknowledged():
    network = Network().connect()
    network.link.send(bytes(1_000_000))
    assert len(network.link.outgoing(network.now_s)) == stream.WINDOW
    assert [len(network.link.outgoing(network.now_s + second)) for second in (1, 2, 3)] == [1, 1, 1]


def test_a_replay_changes_nothing_and_gets_nothing():
    network = Network().connect()
    network.converse(5)
    network.wait(0.001)
    accepted, heard_s = network.accepted, network.accepted.heard_s
    for closed in (False, True):
        for end in network.ends.values():
            end.outgoing(network.now_s)
            for data, source, _ in network.recorded:
                assert end.receive(data, source, 99) == end.receive(data, ("thief", 3), 99) == []
            assert end.outgoing(network.now_s) == []
        assert (accepted.heard_s, network.ends[SERVER].links) == (heard_s, [] if closed else [accepted])
        accepted.close("Over")


def test_an_earlier_session_opens_no_link_and_gets_no_data():
    earlier = Network().connect()
    earlier.converse(5)
    later = Endpoint(KEY, listening=True)
    assert [m for data, source, _ in earlier.recorded for m in later.receive(data, source, 0)] == []
    assert later.links == []
    replies = [unseal(data, KEY.encode()) for data, _ in later.outgoing(0)]
    assert {(reply.kind, reply.payload) for reply in replies} == {(WELCOME, b"")}


def test_a_stranger_gets_no_reply_at_all():
    server, stranger = Endpoint(KEY, listening=True), Endpoint("another key")
    stranger.call(SERVER, 0)
    [(greeting, _)] = stranger.outgoing(0)
    assert server.receive(greeting, CALLER, 0) == server.outgoing(0) == []


def test_any_changed_or_missing_byte_spoils_a_datagram():
    datagram = Datagram(DATA, 1, 2, 3, 4, 5, 6, 7, b"payload")
    data = seal(datagram, b"key")
    assert unseal(data, b"key") == datagram
    for at in range(len(data)):
        assert unseal(data[:at], b"key") is None
        assert unseal(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :], b"key") is None


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from([b"", b"CW\x01", b"CW\x01\x02" + bytes(72)]), st.binary(max_size=1500))
def test_arbitrary_bytes_are_ignored(prefix, data):
    server = Endpoint(KEY, listening=True)
    assert server.receive(prefix + data, CALLER, 0) == server.outgoing(0) == server.links == []


def test_nonsense_from_a_peer_with_the_key_takes_bounded_memory():
    chance = random.Random(0)
    network = Network().connect()
    server, accepted = network.ends[SERVER], network.accepted
    accepted.send(bytes(10_000))
    tracemalloc.start()
    for number in range(10, 3000):
        echo, ack, ahead, segment = (chance.getrandbits(chance.choice([3, 8, 64])) for _ in range(4))
        sender = chance.choice([accepted.peer, chance.getrandbits(64)])
        fields = number, echo, ack, ahead, segment or 1, chance.randbytes(MAX_PAYLOAD)
        data = seal(Datagram(chance.choice([0, 1, 2, 2, 2, 9]), sender, accepted.own, *fields), KEY.encode())
        assert server.receive(data, CALLER, number) == []
        server.outgoing(number)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300_000
    assert server.links == [accepted]


def test_a_message_or_a_queue_past_its_limit_is_refused(monkeypatch):
    network = Network().connect()
    with pytest.raises(InputError, match=r"65\.0 MB is over the limit of 64 MB"):
        network.link.send(bytes(65_000_000))
    monkeypatch.setattr(stream, "MAX_QUEUE", 1_000_000)
    network.link.send(bytes(600_000))
    with pytest.raises(InputError, match="over 1 MB are waiting"):
        network.link.send(bytes(600_000))
    monkeypatch.setattr(stream, "MAX_MESSAGE", 500_000)
    network.run(lambda: network.link.closed)
    assert network.link.closed == "A message is over the limit of 0.5 MB"


def test_a_peer_that_missed_the_close_is_told_when_it_returns():
    network = Network().connect()
    network.faults.cut_until_s = 10
    network.accepted.close("Replaced")
    network.run(lambda: network.link.closed)
    assert (network.link.closed, int(network.now_s)) == ("Replaced", 10)


def test_links_past_the_limit_are_refused_and_closed_ones_forgotten(monkeypatch):
    monkeypatch.setattr(endpoint, "MAX_LINKS", 2)
    network = Network().connect()
    links = [network.ends[CALLER].call(SERVER, network.now_s) for _ in range(20)]
    for link in links:
        network.run(lambda link=link: link.peer)
    network.wait(1)
    assert len(network.ends[SERVER].links) == 2
    assert "The simulation already has 2 connections, which is its limit" in {link.closed for link in links}
    assert len(network.ends[SERVER]._links) <= 5
