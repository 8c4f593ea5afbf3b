"""Messages over UDP that arrive once and in order. Only `Port` knows of sockets and clocks."""

from .endpoint import Address, Endpoint
from .link import Link
from .port import Port

__all__ = ["Address", "Endpoint", "Link", "Port"]
