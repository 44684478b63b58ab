"""Break real servers in every way there is, and check from outside that nothing is lost."""

import argparse
import asyncio
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.faults.model import Model
from benchmarks.faults.site_faults import small_disk
from benchmarks.faults.trial import Trial
from benchmarks.team.deployment import MODES, Deployment


def try_out(mode, options):
    with (
        tempfile.TemporaryDirectory() as folder,
        small_disk(folder),
        Model() as model,
        Deployment(mode, Path(folder), model) as site,
    ):
        trial = Trial(site, options.seed)
        asyncio.run(trial.run(options.only))
        return trial


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--mode", choices=MODES, help="default: both, side by side")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", metavar="PATTERN", help="the rounds to play, by name")
    options = parser.parse_args()
    modes = [options.mode] if options.mode else MODES
    with ThreadPoolExecutor() as threads:
        trials = list(threads.map(lambda mode: try_out(mode, options), modes))
    print("\n".join(trial.report() for trial in trials))
    sys.exit(any(trial.breaches for trial in trials))


if __name__ == "__main__":
    main()
