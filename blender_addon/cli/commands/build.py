"""`craneway build`: the extension's zip."""

import argparse
from pathlib import Path

from bridge.errors import InputError

from .. import output
from . import Commands


def add_to(commands: Commands) -> None:
    parser = commands.add_parser(
        "build",
        help="build the Blender extension's zip",
        description="Builds the extension with all its libraries and the demo site, for Linux, Windows and macOS.",
    )
    parser.add_argument("-o", "--output", type=Path, default=Path("dist"), help="a folder or a .zip (default: dist)")
    parser.add_argument("--this-platform", action="store_true", help="a smaller zip, for this kind of machine alone")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from ...packaging import extension, identify, wheels

    platforms = [identify.this_platform()] if arguments.this_platform else wheels.USUAL_PLATFORMS
    if platforms[0] not in wheels.PLATFORMS:
        raise InputError(f"Craneway's libraries are not built for {platforms[0]}")
    path = arguments.output
    if path.suffix.lower() != ".zip":
        path /= f"craneway-{extension.version()}{f'-{platforms[0]}' if arguments.this_platform else ''}.zip"
    with output.progress("Fetching the libraries"):
        extension.build(path, platforms)
    output.say(f"Built {path} ({path.stat().st_size / 1e6:.0f} MB) for {', '.join(platforms)}")
    output.say("To install it, drag it into Blender's window")
