import subprocess
import sys
from pathlib import Path

import pytest

from bridge.federation import Asked, Failed, Grant, Invitation, Member, Start
from simcore.server import Child
from tests.server.open_ground import OWN_MODEL, OpenGround, header, hear, in_process, until


def owner_of(child):
    until(lambda: child.address or child.failure)
    assert child.failure is None
    owner = Member(child.address, child.key, regulating=True)
    owner.send(Start(header()))
    owner.send(Grant(None))
    return owner


def test_two_children_run_side_by_side_and_keep_their_keys_off_the_process_list():
    with Child(model=OWN_MODEL) as first, Child(model=OWN_MODEL) as second:
        for child in (first, second):
            with owner_of(child) as owner:
                site = OpenGround(header())
                hear(owner, site=site)
            assert site.events == in_process(header())
            assert child.key not in " ".join(child.process.args)
            assert Invitation.parse(str(child.invitation)) == Invitation(child.address, child.key)
        assert first.address != second.address
    assert first.process.poll() is not None
    assert first.failure is None


def test_users_files_run_first_and_may_print_any_amount(tmp_path):
    chatty = tmp_path / "my intents é.py"
    chatty.write_text(
        "import pathlib, sys\n"
        "print('x' * 1_000_000, flush=True); print('x' * 1_000_000, file=sys.stderr)\n"
        "pathlib.Path(__file__).with_name('ran').touch()\n"
    )
    with Child(files=[chatty], model=OWN_MODEL) as child, owner_of(child) as owner:
        assert hear(owner, Asked)
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("source", "reason"),
    [("x = 1\n1 / 0", "ZeroDivisionError: division by zero (intents.py, line 2)"), (None, "There is no Python file")],
)
def test_a_faulty_file_is_the_reason_for_its_death(tmp_path, source, reason):
    if source:
        (tmp_path / "intents.py").write_text(source)
    with Child(files=[tmp_path / "intents.py"], model=OWN_MODEL) as child:
        assert reason in until(lambda: child.failure)
        assert child.address is None


def test_a_killed_child_is_noticed():
    with Child(model=OWN_MODEL) as child, owner_of(child) as owner:
        hear(owner, Asked)
        child.process.kill()
        assert until(lambda: child.failure).startswith("The simulation process")
        until(lambda: owner.silent_s > 0.1, lambda: owner.receive(0.05))


def test_it_exits_by_itself_even_from_a_model_that_never_returns(tmp_path):
    (tmp_path / "stuck.py").write_text("import time\ndef Stuck(*_): time.sleep(600)")
    with Child(model=f"{tmp_path / 'stuck.py'}:Stuck") as child, owner_of(child) as owner:
        hear(owner, object)
        child.process.stdin.close()
        assert child.process.wait(30) == 0


def test_it_exits_when_its_parent_is_killed_during_a_question():
    parent_code = (
        "import sys, time; from simcore.server import Child; child = Child(model=sys.argv[1])\n"
        "while not child.invitation: time.sleep(0.01)\n"
        "print(child.invitation, flush=True); sys.stdin.read()"
    )
    command = [sys.executable, "-c", parent_code, OWN_MODEL]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, cwd=Path(__file__).parents[2], **pipes) as parent:
        invitation = Invitation.parse(parent.stdout.readline())
        with Member(invitation.address, invitation.key, regulating=True) as owner:
            owner.send(Start(header()))
            owner.send(Grant(None))
            hear(owner, Asked)
            parent.kill()
            assert hear(owner) == [Failed("The simulation has stopped")]
