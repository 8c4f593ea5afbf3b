"""How import time and memory grow with the module list, and whether every form of the demo gives the same run.

python -m tests.benchmarks.importing [scaling] [forms]
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl

SIZES, MOST_GROWTH, REPEATS = (500, 5000), 12, 3
HEADER = [
    "Tag",
    "Easting (m)",
    "Northing (m)",
    "Length (mm)",
    "Width (mm)",
    "Height (mm)",
    "Weight (kg)",
    "Due",
    "After",
]


def write_list(path, count):
    """Modules of 40 sizes, each waiting for the one before it in its row."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Modules")
    sheet.append(HEADER)
    for n in range(count):
        place = [482_000 + 40 * (n % 50), 5_934_000 + 30 * (n // 50)]
        due = datetime(2027, 5, 3) + timedelta(hours=n)
        sheet.append(
            [f"M{n}", *place, 24_000 + 300 * (n % 40), 6100, 7000, 60_000 + n, due, (n % 50 and f"M{n - 1}") or None]
        )
    book.save(path)


def measure(path):
    """In a process of its own, after a small import has loaded the libraries. CPU time, so other work counts less."""
    from blender_addon.exchange import import_files
    from blender_addon.scene.files import new_site, save_site

    write_list(path.with_name("warm.xlsx"), 5)
    import_files(new_site(), [path.with_name("warm.xlsx")])
    scene = new_site()
    peak_kb, figures = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, {}
    for job in ("import_s", "again_s"):
        start = time.process_time()
        import_files(scene, [path])
        save_site(path.with_suffix(".blend"))
        figures[job] = time.process_time() - start
        figures.setdefault("added_mb", (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak_kb) / 1024)
        figures.setdefault("peak_mb", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    path.with_suffix(".json").write_text(json.dumps(figures))


def scaling(folder):
    best = {}
    for count in SIZES:
        write_list(path := folder / f"modules-{count}.xlsx", count)
        runs = []
        for _ in range(REPEATS):
            subprocess.run(
                [sys.executable, "-m", __spec__.name, "measure", path], check=True, stdout=subprocess.DEVNULL
            )
            runs.append(json.loads(path.with_suffix(".json").read_text()))
        best[count] = {name: min(run[name] for run in runs) for name in runs[0]}
    small, large = best.values()
    for name in small:
        print(f"{name:9} {small[name]:8.2f} {large[name]:8.2f}  x{large[name] / small[name]:.1f}")
    return all(large[name] <= MOST_GROWTH * small[name] for name in small)


def forms(folder):
    from tests.importing.forms import FORMS, saved_as
    from tests.importing.test_demo_forms import DEMO, event_log

    log = event_log(DEMO, export_to=folder / "exported")
    folders = {form: saved_as(form, DEMO, folder / str(number)) for number, form in enumerate(FORMS)}
    same = []
    for form, source in {"exported": folder / "exported", **folders}.items():
        same.append(event_log(source) == log)
        print(f"{form}: {'the same' if same[-1] else 'NOT the same'} {len(log):,} events", flush=True)
    return all(same)


if __name__ == "__main__":
    if sys.argv[1:2] == ["measure"]:
        measure(Path(sys.argv[2]))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            met = [job(Path(scratch)) for job in (scaling, forms) if job.__name__ in (sys.argv[1:] or [job.__name__])]
        sys.exit(not all(met))
