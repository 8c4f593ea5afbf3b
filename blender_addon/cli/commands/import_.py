"""`craneway import`: makes a site from the planner's files, or updates it."""

import argparse
from pathlib import Path

from .. import output
from ..frame import Commands


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("import", help="make or update a site from tables, drawings, models and schedules")
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help="a file, or a folder of them")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="SITE.blend", help="updated if it exists")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from ...importing import import_files
    from ...scene.files import new_site, open_site, save_site

    scene = open_site(arguments.output) if arguments.output.exists() else new_site()
    lines = import_files(scene, arguments.inputs)
    save_site(arguments.output)
    for line in lines:
        output.say(line)
    output.say(f"Saved {arguments.output}")
