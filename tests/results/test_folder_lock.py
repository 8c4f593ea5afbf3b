"""The lock as it works on Windows, imitated. The tests of the commands use this platform's own."""

import runpy
import sys
from types import SimpleNamespace

import pytest

import simcore.folders


def test_on_windows_a_locked_byte_keeps_a_second_run_out(tmp_path, monkeypatch):
    fcntl = pytest.importorskip("fcntl")

    def locking(descriptor, mode, size):
        assert (mode, size) == ("at once", 1)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PermissionError from None

    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "msvcrt", SimpleNamespace(locking=locking, LK_NBLCK="at once"))
        patch.setattr(sys, "platform", "win32")
        windows = SimpleNamespace(**runpy.run_path(simcore.folders.__file__, run_name="simcore.on_windows"))
        with windows.FolderLock(tmp_path):
            assert windows.is_in_use(tmp_path)
        assert not windows.is_in_use(tmp_path)
