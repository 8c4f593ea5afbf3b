import json
from contextlib import suppress
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.codec import encode
from bridge.errors import InputError
from bridge.events import Event, RunState
from bridge.federation import Answered, Grant, Invitation, Published
from bridge.federation.messages import Message, pack, pack_events, unpack
from bridge.questions import Names


def test_the_wire_form():
    assert pack(Grant(None)) == b'Grant {"until_s":null}'
    assert unpack(b'Answered {"answer":{"type":"Names","ids":["P1"]}}') == Answered(Names(("P1",)))
    events = (Event(1, RunState("running")), Event(2, RunState("complete")))
    assert pack_events(map(encode, events)) == pack(Published(events))


KEYS = st.sampled_from(["type", "answer", "events", "state", "time_s", "until_s", "header", "action", "question"])
LEAVES = st.none() | st.integers() | st.floats() | st.sampled_from(["Names", "Move", "Route", ""])
JSON = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=6)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(get_args(Message)), st.binary() | JSON.map(lambda value: json.dumps(value).encode()))
def test_anything_is_a_message_or_a_value_error(kind, body):
    with suppress(ValueError):
        assert isinstance(unpack(kind.__name__.encode() + b" " + body), kind)


@pytest.mark.parametrize("data", [b"", b"Explode {}", b"Grant " + b"[" * 100_000, b"Grant \xff"])
def test_what_is_no_message_is_refused(data):
    with pytest.raises(ValueError):
        unpack(data)


@pytest.mark.parametrize("pasted", ["{}", "  {}\r\n", '"{}"', "<{}>", "{}/", "{}."])
def test_an_invitation_survives_being_pasted(pasted):
    invitation = Invitation(("site-office.example", 4711), "a key @:/é")
    assert Invitation.parse(pasted.format(invitation)) == invitation
    assert "key" not in repr(invitation)


@pytest.mark.parametrize(
    "text", ["", "127.0.0.1:80", "craneway://s3cret@host", "http://s3cret@host:1", "craneway://s3cret@host:70000"]
)
def test_a_bad_invitation_is_refused_without_showing_its_key(text):
    with pytest.raises(InputError, match="invitation") as refusal:
        Invitation.parse(text)
    assert "s3cret" not in str(refusal.value)


def test_only_loopback_is_local():
    hosts = ["127.0.0.1", "localhost", "127.0.0.1.example", "192.0.2.1"]
    assert [Invitation((host, 1), "key").is_local for host in hosts] == [True, True, False, False]
