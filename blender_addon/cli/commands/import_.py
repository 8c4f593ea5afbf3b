"""`craneway import`: makes a site from the planner's files, or updates it."""

import argparse
from dataclasses import fields
from pathlib import Path

from bridge.errors import InputError

from .. import output
from ..frame import Commands


def add_to(commands: Commands) -> None:
    parser = commands.add_parser(
        "import",
        help="make or update a site from tables, drawings, models and schedules",
        description="Reads CSV, XLSX, EPW, DXF, IFC, GeoJSON, glTF, OBJ, FBX, P6 XER and MS Project XML.",
    )
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help="a file, or a folder of them")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="SITE.blend", help="updated if it exists")
    add = parser.add_argument_group("tables", "For what a file leaves open; what it does say stands.").add_argument
    add("--table", metavar="NAME", help="which table the files hold, such as modules, charts or weather")
    add("--date-order", choices=("dmy", "mdy"), help="whether 03/05/2027 has the day or the month first")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark, . or ,")
    add("--length-unit", metavar="UNIT", help="of lengths with no unit: m, mm, ft, ...")
    add("--weight-unit", metavar="UNIT", help='of weights with no unit: t, kg, lb, kips, "US tons", ...')
    add("--wind-unit", metavar="UNIT", help="of wind speeds with no unit: m/s, km/h, mph or kn")
    add("--encoding", metavar="NAME", help="of text files, such as cp1252")
    add("--chart", metavar="NAME", help="the name for a printed load chart, instead of its file's")
    add = parser.add_argument_group("drawings, models and maps").add_argument
    add("--unit", metavar="UNIT", help="overrides the file's own unit: m, mm, ft, in, ...")
    add("--layer", action="append", metavar="LAYER=ROLE[:HEIGHT]", help="such as TANKS=obstacle:12 or CP*=pad")
    add("--modules", action="append", metavar="NAME", help="assemblies, groups or objects that are modules: PR-*")
    add(
        "--role", metavar="ROLE", help="of a model's or a map's other shapes: obstacle, facility, module, zone, scenery"
    )
    add("--origin", nargs=2, type=float, metavar=("LON", "LAT"), help="where the site's (0, 0) is on a map")
    add = parser.add_argument_group("schedules").add_argument
    add("--project", metavar="ID", help="which of an XER file's projects to read")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from simcore.importers import Choices, LayerRule

    from ...importing import import_files
    from ...scene.files import new_site, open_site, save_site

    if arguments.output.suffix.lower() != ".blend":
        raise InputError(f"{arguments.output}: a site is a Blender file, so its name must end in .blend")
    given = {**vars(arguments), "layers": [LayerRule.parse(text) for text in arguments.layer or ()]}
    given = {name: tuple(value) if isinstance(value, list) else value for name, value in given.items()}
    choices = Choices(**{field.name: given[field.name] for field in fields(Choices) if given[field.name]})
    scene = open_site(arguments.output) if arguments.output.exists() else new_site()
    account = import_files(scene, arguments.inputs, choices)
    save_site(arguments.output)
    output.say("\n".join([*account.notes, *account.changes]))
    output.warn(*(f"Warning: {warning}" for warning in account.warnings))
    output.say(f"Saved {arguments.output}")
