"""`craneway export`: writes a site's tables."""

import argparse
from pathlib import Path

from .. import output
from . import Commands


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("export", help="write a site's tables, which import to the same site")
    parser.add_argument("site", type=Path, metavar="SITE.blend")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        type=Path,
        metavar="FOLDER",
        help="your own files of the same names move to earlier/ in it",
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from ...exchange import export_tables
    from ...scene.files import open_site

    account = export_tables(open_site(arguments.site), arguments.output)
    output.warn(*account.warnings)
    output.say("\n".join(account.notes))
