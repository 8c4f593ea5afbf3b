"""Writes a site's tables into a folder that may hold the user's own files, and loses none of those."""

import hashlib
import json
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

from bridge.errors import InputError
from bridge.project import Project

from ..folders import CLOSE_IT, FolderLock, make_numbered, writing
from .columns import ROWS
from .site_folder import write_site
from .text import write_bytes

RECEIPT = ".craneway-export.json"
"""Holds a digest of each file as it was exported, to tell those from files that the user has written or changed."""
KEPT = "earlier"
_NAMES = ("site.toml", *(f"{table}.csv" for table in (*ROWS, "weather")))


def export_site(project: Project, folder: Path) -> list[Path]:
    """Write the tables, all or none, and return where the user's own files of the same names were moved to."""
    draft = folder / ".craneway-export"
    with FolderLock(folder), ExitStack() as cleanup:
        cleanup.callback(shutil.rmtree, draft, ignore_errors=True)
        shutil.rmtree(draft, ignore_errors=True)  # a crash may have left it
        exported, there = _read_receipt(folder), _digests(folder)
        untouched = [name for name, digest in there.items() if exported.get(name) == digest]
        try:
            for name in untouched:  # so that a table which has lost its last row is written, empty
                write_bytes(draft / name, b"")
            write_site(project, draft)
            written = _digests(draft)
            write_bytes(draft / RECEIPT, json.dumps(written, indent=2).encode())
        except InputError as error:
            raise InputError(str(error).replace(str(draft), str(folder))) from error
        theirs = [name for name, digest in there.items() if name not in untouched and written.get(name) != digest]
        changed = [name for name, digest in written.items() if there.get(name) != digest]
        return _put_in_place(folder, draft, [*changed, RECEIPT], theirs)


def _put_in_place(folder: Path, draft: Path, names: list[str], theirs: list[str]) -> list[Path]:
    """Rename the drafts into place, which needs no room on the disk. If one fails, undo those before it."""
    with ExitStack() as undo:

        def move(name: str, source: Path, target: Path) -> None:
            with writing(folder / name, CLOSE_IT):
                undo.callback(source.rename(target).rename, source)

        kept = []
        if theirs:
            aside = make_numbered(folder / KEPT, "tables")
            undo.callback(aside.rmdir)
            kept = [aside / name for name in theirs]
        for path in kept:
            move(path.name, folder / path.name, path)
        for name in names:
            if (folder / name).exists():
                move(name, folder / name, draft / f"replaced-{name}")
            move(name, draft / name, folder / name)
        undo.pop_all()
    return kept


def _digests(folder: Path) -> dict[str, str]:
    digests = {}
    for path in filter(Path.exists, (folder / name for name in _NAMES)):
        with writing(path, "" if path.is_dir() else CLOSE_IT):
            digests[path.name] = hashlib.sha256(path.read_bytes()).hexdigest()
    return digests


def _read_receipt(folder: Path) -> dict[str, str]:
    """Return the record of what the last export wrote. If it is unreadable, every file is taken for the user's own."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / RECEIPT).read_bytes()))
    return {}
