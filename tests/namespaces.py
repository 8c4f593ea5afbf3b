"""Two hosts on this machine: network namespaces that are made here, and are joined only to each other."""

import os
import secrets
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import pytest


@dataclass(frozen=True)
class Host:
    name: str
    address: str

    @property
    def prefix(self):
        """Put before a command, it runs that on this host."""
        return "ip", "netns", "exec", self.name


@contextmanager
def two_hosts():
    """Skips the test where namespaces cannot be made."""
    if not shutil.which("ip") or os.geteuid():
        pytest.skip("Making network namespaces needs root, and `ip` from iproute2")
    one, other = hosts = [Host(f"craneway-{secrets.token_hex(4)}", f"192.0.2.{n}") for n in (1, 2)]
    with ExitStack() as stack:
        for host in hosts:
            made = subprocess.run(["ip", "netns", "add", host.name], capture_output=True, text=True)
            if made.returncode:
                pytest.skip(f"Cannot make a network namespace here: {made.stderr.strip()}")
            stack.callback(_ip, f"netns delete {host.name}")
        _ip(f"-n {one.name} link add cable type veth peer name cable netns {other.name}")
        for host in hosts:
            _ip(f"-n {host.name} address add {host.address}/30 dev cable")
            _ip(f"-n {host.name} link set cable up")
            _ip(f"-n {host.name} link set lo up")
        yield one, other


def _ip(words):
    subprocess.run(["ip", *words.split()], check=True)
