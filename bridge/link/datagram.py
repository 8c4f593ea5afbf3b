"""One datagram, to and from bytes: a header, a payload, and a tag that proves that its sender has the key."""

import hmac
import struct
from typing import NamedTuple

VERSION = 1
HELLO, WELCOME, DATA, CLOSE = range(4)
MAX_PAYLOAD = 1200
"""The most bytes in a payload. With the header and the tag it fits an Ethernet frame, also inside a VPN."""

_PREFIX = b"CW" + bytes([VERSION])
_HEADER = struct.Struct("!3sB7Q")
_TAG = 16


class Datagram(NamedTuple):
    kind: int
    sender: int
    receiver: int
    """The two ends' ids, which are new for each link."""
    number: int = 0
    """Counts the sender's datagrams from 1. A resent segment has a new number, so a number seen twice is a replay."""
    echo: int = 0
    """The highest number that the sender has received."""
    ack: int = 0
    """The sender has all segments before this one."""
    ahead: int = 0
    """Bit n is set if it also has segment `ack + n`."""
    segment: int = 0
    """Which piece of the stream the payload is, counted from 0."""
    payload: bytes = b""


def seal(datagram: Datagram, key: bytes) -> bytes:
    body = _HEADER.pack(_PREFIX, *datagram[:-1]) + datagram.payload
    return body + _tag(body, key)


def unseal(data: bytes, key: bytes) -> Datagram | None:
    """Return the datagram in these bytes, or None unless they were sealed with this key by this version."""
    body = data[:-_TAG]
    if not _HEADER.size <= len(body) <= _HEADER.size + MAX_PAYLOAD or not body.startswith(_PREFIX):
        return None
    if not hmac.compare_digest(data[-_TAG:], _tag(body, key)):
        return None
    return Datagram._make((*_HEADER.unpack_from(body)[1:], body[_HEADER.size :]))


def _tag(body: bytes, key: bytes) -> bytes:
    return hmac.digest(key, body, "sha256")[:_TAG]
