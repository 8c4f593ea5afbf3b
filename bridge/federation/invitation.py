"""The one string that lets another Blender, or `craneway watch`, join a run."""

import re
import secrets
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from ..errors import InputError
from ..link import Address

LOOPBACK = "127.0.0.1"

# Mail and chat programs add quotes, brackets, a slash or a full stop around what is pasted.
_FORM = re.compile(r"\W*(?:craneway://)([\w.~%-]+)@([\w.-]+):(\d{1,5})\W*", re.IGNORECASE)


def new_key() -> str:
    return secrets.token_hex(16)


@dataclass(frozen=True)
class Invitation:
    """The address and key of a run. As a string it is `craneway://KEY@HOST:PORT`, which is as secret as the key."""

    address: Address
    key: str = field(repr=False)

    def __str__(self) -> str:
        host, port = self.address
        return f"craneway://{quote(self.key, safe='')}@{host}:{port}"

    @property
    def is_local(self) -> bool:
        """Return whether the address is on this machine.

        A name other than localhost is not looked up, and counts as remote.
        """
        return re.fullmatch(r"localhost|127(\.\d+){3}", self.address[0]) is not None

    @classmethod
    def parse(cls, text: str) -> "Invitation":
        """Parse an invitation. Raises `InputError`, which never repeats the text, because that may hold a key."""
        match = _FORM.fullmatch(text)
        if not match:
            raise InputError("That is not an invitation. Paste all of it: it looks like craneway://KEY@HOST:PORT")
        key, host, port = match.groups()
        if not 0 < int(port) < 1 << 16:
            raise InputError(f"The invitation's port is {port}; it must be from 1 to 65535")
        return cls((host.lower(), int(port)), unquote(key))
