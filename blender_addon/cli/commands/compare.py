"""`craneway compare`: sites, or a run and its branches, on paired seeds."""

import argparse
from functools import partial
from pathlib import Path

from .. import output
from ..frame import DONE, INCOMPLETE, Commands
from .study import add_options, carry_out, hire, seeds_of


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("compare", help="compare plans on the same seeds, in days and money")
    parser.add_argument("base", type=Path, metavar="BASE", help="a site's .blend, or a run folder with its actions")
    parser.add_argument("others", type=Path, nargs="+", metavar="OTHER", help="each is compared with BASE")
    add_options(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    seeds = seeds_of(arguments)

    from simcore.results import REPORT

    from ...studies.comparison import Comparison, verdicts
    from ...studies.subject import of_path

    paths = enumerate((arguments.base, *arguments.others), 1)
    plans = ((f"{number}-{path.resolve().name.removesuffix('.blend')}", of_path(path)) for number, path in paths)
    summary = carry_out(Comparison(arguments.output, plans, seeds, partial(hire, arguments)), arguments.output)
    for line in verdicts(summary):
        output.say(line)
    output.say(f"Report: {arguments.output / REPORT}")
    return DONE if all(plan["complete"] for plan in summary["plans"].values()) else INCOMPLETE
