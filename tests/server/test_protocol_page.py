"""docs/protocol.md against the code."""

import dataclasses
import re
import subprocess
import sys
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import pytest

from bridge.federation import Grant, Start
from bridge.federation.messages import Message
from bridge.link import endpoint, stream
from bridge.link.datagram import HELLO, Datagram, seal
from bridge.project import Project
from bridge.questions import Question
from simcore.server import members
from tests.lossy import Relay
from tests.server.open_ground import OpenGround, header, hear

PAGE = (Path(__file__).parents[2] / "docs/protocol.md").read_text(encoding="utf-8")


def kinds_in(hint):
    """Every dataclass and choice of words that a value of this type may hold, short of the project's rows."""
    if get_origin(hint) is Literal or hint is Project:
        return {hint}
    if dataclasses.is_dataclass(hint):
        return {hint}.union(*map(kinds_in, get_type_hints(hint).values()))
    return set().union(*map(kinds_in, get_args(hint)))


def rows_of(kind):
    return re.findall(rf"^\| `{kind.__name__}` \|(?: all \|| owner \|)?(.*?)\|(.*)", PAGE, re.MULTILINE)


def test_every_message_event_question_and_answer_has_its_row_with_its_fields():
    kinds = kinds_in(Message)
    assert len(kinds) > 50
    for kind in kinds:
        if get_origin(kind) is Literal:
            assert all(f"`{word}`" in PAGE for word in get_args(kind)), kind
        else:
            listed = [re.findall(r"`(\w+)`", fields) for fields, _ in rows_of(kind)]
            assert listed == [[field.name for field in dataclasses.fields(kind)]], kind
    for question in get_args(Question):
        (answer,) = get_args(question.__orig_bases__[0])
        assert rows_of(question)[0][1].startswith(f" {answer.__name__} |")


def test_the_sample_tag_and_the_limits_are_true():
    assert f"`{seal(Datagram(HELLO, 0x0123456789ABCDEF, 0), b'key')[-16:].hex()}`" in PAGE
    for limit in (
        f"One message | {stream.MAX_MESSAGE // 10**6} MB",
        f"on a link | {stream.MAX_QUEUE // 10**6} MB",
        f"for the model | {members.MAX_REQUESTS:,} ",
        f"Followers | {members.MAX_FOLLOWERS} ",
        f"Open links | {endpoint.MAX_LINKS} ",
    ):
        assert limit in PAGE


@pytest.mark.parametrize("loss", [0, 0.1])
def test_the_follower_on_the_page_follows_a_run(serving, loss):
    hall, site = serving(), OpenGround(header(20))
    owner = hall.join(regulating=True)
    owner.send(Start(header(20)))
    owner.send(Grant(None))
    hear(owner, site=site)
    (code,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    with Relay(hall.invitation.address, loss=loss) as relay:
        words = [sys.executable, "-I", "-S", "-c", code, hall.invitation.key, *map(str, relay.address)]
        printed = subprocess.check_output(words, text=True, timeout=60).splitlines()
    assert printed == [f"{e.time_s} {e.state.id}" for e in site.events if getattr(e.state, "stage", "") == "set"]
    assert len(printed) == 20
