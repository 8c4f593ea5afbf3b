"""`craneway route`: one crane's way through some pads."""

import argparse
from pathlib import Path

from bridge.errors import InputError

from .. import output
from . import DONE, INCOMPLETE, Commands


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("route", help="route a crane through pads, on the layout at the start date")
    parser.add_argument("site", type=Path, metavar="SITE.blend")
    parser.add_argument("--crane", required=True, metavar="ID")
    parser.add_argument("pads", nargs="+", metavar="PAD")
    parser.add_argument("--json", action="store_true", help="write JSON alone to standard output")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from ...run.pad_routes import route_through
    from ...run.reading import read_geometry
    from ...scene.files import open_site

    if len(arguments.pads) < 2:
        raise InputError("A route needs two pads or more")
    geometry = read_geometry(open_site(arguments.site))
    with output.progress("Surveying", 1) as show:
        for share in geometry.survey.steps():
            show(share)
    legs = list(route_through(geometry, arguments.crane, arguments.pads))
    if arguments.json:
        output.say_json(
            [
                {"from": leg.origin, "to": leg.destination}
                | {name: getattr(leg, name) for name in ("distance_m", "points", "blockers", "message")}
                for leg in legs
            ]
        )
    else:
        for leg in legs:
            output.say(leg.message)
    return DONE if all(leg.points for leg in legs) else INCOMPLETE
