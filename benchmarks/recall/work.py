"""Runs the work set: `python -m benchmarks.recall.work FOLDER`."""

import argparse
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.recall import datasets, work_set
from benchmarks.scratch import scratch_site

KINDS = ("document", "version", "correction", "date", "unrelated")

parser = argparse.ArgumentParser(
    prog="python -m benchmarks.recall.work",
    description="Measure whether requests carry the right versions, corrections and days.",
)
parser.add_argument("folder", type=Path, help="it holds work/*.json, and beam/11/… for filler")
parser.add_argument("--keep", type=Path, help="a folder that keeps the indexed chats between runs")
parser.add_argument("--windows", type=int, nargs="+", default=[8192, 32768])
parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
parser.add_argument("--misses", action="store_true", help="list each miss, and why")
options = parser.parse_args()

paths = sorted(options.folder.glob("work/*.json"))
chats = list(work_set.read(paths, datasets.beam(options.folder / "beam"), datetime.now(UTC)))
if not chats:
    parser.error(f"{options.folder} needs work/*.json, and BEAM's chat 11, 13, 15, 17 or 19.")

with scratch_site(max(options.windows), home=options.keep):
    from benchmarks.recall import work_trials

    work_trials.report(chats, options.windows, options.kinds, options.misses)
