"""Imitates Windows, where a file that another program has open cannot be renamed, replaced or deleted."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest


@contextmanager
def held_open(path):
    def refusing(real):
        def call(*paths, **options):
            if path in map(Path, paths):
                raise PermissionError(13, "The file is being used by another process", str(path))
            return real(*paths, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("rename", "replace", "unlink", "remove"):
            patch.setattr(os, name, refusing(getattr(os, name)))
        yield


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
