"""`craneway optimise`: make a plan."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.errors import InputError

from .. import output
from . import DONE, INCOMPLETE, Commands
from .study import add_worker_options, check_workers, start_workers

if TYPE_CHECKING:
    from ...batch.running_search import PlanSearch


def add_to(commands: Commands) -> None:
    parser = commands.add_parser("optimise", aliases=["optimize"], help="choose cranes, pads, order and hire dates")
    add = parser.add_argument
    add("site", type=Path, metavar="SITE.blend")
    add("-o", "--output", type=Path, required=True, metavar="PLAN", help="the folder for the plan and its report")
    add("--goal", choices=("cost", "finish"), default="cost", help="the least cost (default), or the earliest finish")
    add("--finish-by", default="", metavar="DATE", help="the latest P80 finish (default: that of the site's own plan)")
    add("--seed", type=int, default=1, metavar="N", help="the seed of the search (default 1)")
    add("--effort", type=float, default=1, metavar="N", help="how many times the usual length to search (default 1)")
    add("--keep-pads", action="store_true", help="use only the site's own pads")
    add_worker_options(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from simcore.planning import SITE, Request, read_finish_by

    from ...batch.running_search import PlanSearch
    from ...scene.files import open_site

    if (arguments.output / SITE).resolve() == arguments.site.resolve():
        raise InputError(f"The plan would replace {arguments.site}: give another folder with -o")
    check_workers(arguments)
    finish_by = read_finish_by(arguments.finish_by, "--finish-by")
    request = Request(arguments.goal, finish_by, arguments.seed, arguments.effort, arguments.keep_pads)
    scene = open_site(arguments.site)
    arguments.output.mkdir(parents=True, exist_ok=True)
    search = PlanSearch(scene, request, lambda packed: start_workers(arguments, packed))
    try:
        with output.progress("Making a plan", 1) as show:
            search.finish(show)
    except KeyboardInterrupt:
        _write(search, arguments)
        raise
    except Exception:  # a lost worker must not take the best plan so far with it
        if search.outcome.best:
            _write(search, arguments)
        raise
    _write(search, arguments)
    return DONE if search.outcome.is_in_time else INCOMPLETE


def _write(search: "PlanSearch", arguments: argparse.Namespace) -> None:
    """Write the report, and each plan as a copy of the site. No plan of an earlier search stays in the folder."""
    from simcore.folders import folder_to_replace
    from simcore.planning import SITE, cautions, headline, site_file
    from simcore.report import PLAN_FILES, write_plan_report
    from simcore.results import REPORT

    from ...scene.accepting import accept_plan
    from ...scene.files import open_site, save_site

    outcome, sites = search.outcome, (SITE, *(path.name for path in arguments.output.glob(site_file("[0-9]"))))
    folder, note = folder_to_replace(arguments.output, (*sites, *PLAN_FILES))
    output.warn(*filter(None, [note]))
    for earlier in (folder / name for name in sites):
        if earlier.resolve() != arguments.site.resolve():
            earlier.unlink(missing_ok=True)
    for number, plan in enumerate(outcome.plans, 1):
        accept_plan(open_site(arguments.site), plan.project)
        save_site(folder / site_file(number), copy=True)
    write_plan_report(folder, search.project, search.request, outcome)
    output.say(headline(search.project, outcome))
    for id, why in outcome.unliftable.items():
        output.say(f"{id}: {why}")
    output.warn(*cautions(outcome))
    output.say(f"Report: {folder / REPORT}")
