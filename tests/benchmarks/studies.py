"""What a study costs: a replication against a single run, two cores against one, and memory over many replications.

python -m tests.benchmarks.studies [SITE.blend] [--runs 12] [--long 200]
"""

import argparse
import tempfile
import time
from importlib.resources import files
from pathlib import Path

import psutil

from blender_addon.batch.local import LocalWorkers
from blender_addon.batch.running_study import Study
from blender_addon.batch.studied_plan import of_path, open_folder
from tests.command import craneway


def single_run_s(site, scratch):
    """`craneway run`, less what the command takes to start and open the site."""
    began = time.perf_counter()
    assert craneway("run", site, "-o", scratch / "run", timeout=3600).returncode in (0, 1)
    ran = time.perf_counter()
    assert craneway("export", site, "-o", scratch / "tables").returncode == 0
    return (ran - began) - (time.perf_counter() - ran)


def study(subject, folder, runs, workers):
    """For each replication: when it ended, and the megabytes then resident in this process and its workers."""
    cores, began, marks = LocalWorkers(subject.packed, workers), time.perf_counter(), []

    def mark(done, total):
        while len(marks) < done:
            processes = [psutil.Process(), *(psutil.Process(worker.process.pid) for worker in cores.workers)]
            marks.append((time.perf_counter() - began, sum(process.memory_info().rss for process in processes) / 1e6))

    # The replications beyond `runs` keep every worker busy until the last one that counts has ended.
    Study(open_folder(subject, folder, range(1, runs + workers + 1)), cores).finish(mark)
    return marks[:runs]


def steady_s(marks, workers):
    """Seconds for each replication, once every worker has made its first."""
    return (marks[-1][0] - marks[workers - 1][0]) / (len(marks) - workers)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=Path(str(files("craneway_assets") / "site.blend")))
    parser.add_argument("--runs", type=int, default=12, help="timed replications on each core")
    parser.add_argument("--long", type=int, default=200, help="replications over which memory is watched")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch, subject = Path(name), of_path(arguments.site)
        single_s = single_run_s(arguments.site, scratch)
        one = study(subject, scratch / "one", arguments.runs, 1)
        two = study(subject, scratch / "two", max(arguments.long, 2 * arguments.runs), 2)
    # Workers get faster as their caches fill, so both figures are over as many replications for each worker.
    one_s, two_s = steady_s(one, 1), steady_s(two[: 2 * arguments.runs], 2)
    print(f"Single run after start-up  {single_s:6.2f} s")
    print(f"First replication          {one[0][0]:6.2f} s, with the worker's start and survey")
    print(f"Later replications         {one_s:6.2f} s, {one_s / single_s:.2f} of a single run (target: at most 0.5)")
    print(f"On two cores               {two_s:6.2f} s, {one_s / two_s:.2f} times the throughput (target: at least 1.7)")
    for count in (max(len(two) // 10, 2), len(two) // 2, len(two) * 3 // 4, len(two)):
        print(f"Memory after {count:4} replications {two[count - 1][1]:6.0f} MB, in all three processes")


if __name__ == "__main__":
    main()
