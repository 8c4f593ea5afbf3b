"""The tutorial's commands run as they are written, and print what it says."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.command import craneway

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.slow
def test_the_tutorial_ends_in_a_finished_run(tmp_path):
    folder = shutil.copytree(DOCS / "tutorial", tmp_path / "copy")
    steps = re.findall(r"```sh\n(.*?)```.*?```text\n(.*?)```", (DOCS / "tutorial.md").read_text("utf-8"), re.DOTALL)
    assert len(steps) == 3
    for commands, promised in steps:
        printed = ""
        for command in commands.replace("\\\n", "").splitlines():
            done = craneway(*shlex.split(command)[1:], cwd=folder)
            assert (done.returncode, done.stderr) == (0, "")
            printed += done.stdout
        assert [line for line in promised.splitlines() if line not in printed] == []
    with (folder / "run" / "lifts.csv").open() as file:
        pads = {lift["module"]: lift["pad"] for lift in csv.DictReader(file)}
    assert (pads["PR-01"], pads["PR-03"]) == ("P1", "P2")
    assert (folder / "run" / "report.html").is_file()
