import argparse
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.scratch import scratch_site
from benchmarks.speed import chart, report
from benchmarks.speed.browser import chromium
from benchmarks.speed.peer import OpenWebUI
from benchmarks.speed.trials import Trials


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.speed",
        description="Time Longthread and Open WebUI in turn, in Chromium.",
    )
    parser.add_argument("ours", type=Path, help="a venv that holds only Longthread")
    parser.add_argument("peer", type=Path, help="a venv that holds only Open WebUI")
    parser.add_argument("--keep", type=Path, help="a file to keep the long chats in between runs")
    parser.add_argument("--chart", type=Path, help="where to write the chart, as SVG")
    options = parser.parse_args()
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"  # Playwright has an event loop in this thread.
    with scratch_site(128_000) as model, TemporaryDirectory() as home:
        from benchmarks import library
        from benchmarks.speed.ours import Longthread

        model.records = 1
        library.stock(options.keep)
        with chromium() as browser:
            trials = Trials(Longthread(options.ours.resolve(), model), browser)
            ours = measure(trials, trials.shared(), trials.ours_only())
            model.window = 10**7  # Open WebUI has its whole history summarised in one request.
            trials = Trials(OpenWebUI(options.peer.resolve(), model, home), browser)
            theirs = measure(trials, trials.shared())
    print(report.tables(ours, theirs))
    if options.chart:
        options.chart.write_text(chart.svg({Longthread.name: ours, OpenWebUI.name: theirs}))


def measure(trials, *series):
    figures = {}
    try:
        for found in (found for each in series for found in each):
            print(trials.app.name, found, file=sys.stderr)
            figures |= found
    finally:
        trials.app.stop()
    return figures


if __name__ == "__main__":
    main()
