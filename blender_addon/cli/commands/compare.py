"""`craneway compare`: sites, or a run and its branches, on paired seeds."""

import argparse
from pathlib import Path

from bridge.errors import InputError

from .. import output
from ..frame import DONE, INCOMPLETE, Commands
from .study import add_options, carry_out, seeds_of


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("compare", help="compare plans on the same seeds, in days and money")
    parser.add_argument("base", type=Path, metavar="BASE", help="a site's .blend, or a run folder with its actions")
    parser.add_argument("others", type=Path, nargs="+", metavar="OTHER", help="each is compared with BASE")
    add_options(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    seeds = seeds_of(arguments)

    from simcore.results import REPORT
    from simcore.study import write_comparison
    from simcore.study.comparison import claim_folder

    from ...studies.subject import of_path, open_folder

    claim_folder(arguments.output)
    studies = {}
    for number, path in enumerate((arguments.base, *arguments.others), 1):
        name, subject = f"{number}-{path.resolve().name.removesuffix('.blend')}", of_path(path)
        studies[name] = (open_folder(subject, arguments.output / name, seeds), subject.packed)
    if len(currencies := {folder.project.settings.currency for folder, _ in studies.values()}) > 1:
        raise InputError(f"Costs in {' and '.join(sorted(currencies))} cannot be compared: give the sites one currency")
    for folder, packed in studies.values():
        carry_out(folder, packed, arguments)
    plans = {name: (folder.project, folder.replications) for name, (folder, _) in studies.items()}
    summary = write_comparison(arguments.output, plans)
    for name, plan in summary["plans"].items():
        output.say(f"{name}: {plan['complete']:,} of {plan['replications']:,} runs complete")
    for name, difference in summary["differences"].items():
        output.say(f"{name} against {summary['base']}. {difference['verdict']}")
    output.say(f"Report: {arguments.output / REPORT}")
    return DONE if all(plan["complete"] for plan in summary["plans"].values()) else INCOMPLETE
