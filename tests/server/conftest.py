import queue
import threading
from contextlib import ExitStack

import pytest

from bridge.federation import Member
from simcore.server import serve
from tests.server.open_ground import OWN_MODEL, PATIENCE_S


class Hall:
    """A server in a thread of this process, so that a test can give it any model, and its members."""

    def __init__(self, stack, model):
        self._stack = stack
        self._stopping = threading.Event()
        invitations = queue.Queue()
        options = {"model": model, "ready": invitations.put, "stopped": self._stopping.is_set}
        self._thread = threading.Thread(target=serve, kwargs=options)
        self._thread.start()
        stack.callback(self.stop)
        self.invitation = invitations.get(timeout=PATIENCE_S)

    def join(self, regulating=False, address=None, **options):
        member = Member(address or self.invitation.address, self.invitation.key, regulating=regulating, **options)
        return self._stack.enter_context(member)

    def begin_to_stop(self):
        self._stopping.set()

    def stop(self):
        self.begin_to_stop()
        self._thread.join()


@pytest.fixture
def serving():
    with ExitStack() as stack:
        yield lambda model=OWN_MODEL: Hall(stack, model)
