"""`craneway serve`: the simulation alone, for a Blender to connect to."""

import argparse
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path

from .. import output
from . import Commands


def add_to(commands: Commands) -> None:
    parser = commands.add_parser(
        "serve",
        help="run the simulation alone, for Blender to connect to",
        description="Prints an invitation and serves runs until Ctrl+C. Whoever has the invitation can join.",
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="this machine's address, to let other machines join (default: loopback)"
    )
    parser.add_argument("--port", type=int, default=0, help="UDP port (default: a free one)")
    parser.add_argument("--model", metavar="FILE.py:CLASS", help="a model of your own, in place of Craneway's")
    parser.add_argument(
        "--intents", type=Path, action="append", default=[], metavar="FILE.py", help="your own intents; may be repeated"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from bridge.federation import Invitation
    from simcore.server import DEFAULT_MODEL, serve

    def announce(invitation: Invitation) -> None:
        output.say(str(invitation))
        reach = "This machine alone can join" if invitation.is_local else "Other machines can join"
        output.aside.print(
            f"{reach}. Paste this invitation into Blender, or give it to `craneway run --connect` and"
            " `craneway watch`. Ctrl+C stops the server."
        )

    # What the user's own model prints is for the user to see.
    with suppress(KeyboardInterrupt), redirect_stdout(sys.stderr):
        model = arguments.model or DEFAULT_MODEL
        serve(arguments.host, arguments.port, model=model, files=arguments.intents, ready=announce)
