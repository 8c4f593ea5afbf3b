"""`craneway open`: a site in the user's own Blender."""

import argparse
from pathlib import Path

from bridge.errors import InputError

from .. import output
from . import Commands


def add_to(commands: Commands) -> None:
    parser = commands.add_parser(
        "open",
        help="install the extension in your Blender and open a site",
        description="Installs or updates the extension in your Blender, and opens a site there.",
    )
    parser.add_argument("site", nargs="?", type=Path, metavar="SITE.blend", help="default: the demo site")
    parser.add_argument("--blender", metavar="PROGRAM", help="default: $CRANEWAY_BLENDER, or the one that is found")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from ...packaging import application

    site = arguments.site
    if site and not site.exists():
        raise InputError(f"There is no file {site}")
    if site and site.suffix.lower() != ".blend":
        raise InputError(f"{site} is not a .blend. Make one from it first: craneway import {site} -o site.blend")
    blender = application.describe(application.find_program(arguments.blender))
    if site:
        application.check_opens(blender, site)
    if not blender.is_up_to_date:
        output.say(f"Installing Craneway in Blender {blender.version} ({blender.program})")
        with output.progress("Installing"):
            application.install(blender)
    output.say(f"Opening {site or 'the demo site'}. Craneway is in the sidebar of the 3D viewport (N)")
    application.open_site(blender.program, site)
