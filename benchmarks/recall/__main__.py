import argparse
from pathlib import Path

from benchmarks.recall import datasets
from benchmarks.scratch import scratch_site

parser = argparse.ArgumentParser(
    prog="python -m benchmarks.recall",
    description="Measure how often all the evidence for a question is in the request.",
)
parser.add_argument("folder", type=Path, help="it holds locomo/*.json, beam/1/… or both")
parser.add_argument("--speed", action="store_true", help="time recall and search instead")
parser.add_argument("--replay", action="store_true", help="count fresh tokens a turn instead")
parser.add_argument("--postgresql", action="store_true", help="on a server of its own")
parser.add_argument("--keep", type=Path, help="a folder that keeps the indexed chats between runs")
parser.add_argument("--windows", type=int, nargs="+", default=[4096, 8192, 32768])
parser.add_argument("--brief", action="store_true", help="only just after a compaction")
options = parser.parse_args()

locomo = [chat for path in options.folder.glob("locomo/*.json") for chat in datasets.locomo(path)]
beam = list(datasets.beam(options.folder / "beam"))
if not locomo and not beam:
    parser.error(f"{options.folder} has neither locomo/*.json nor beam/*/chat.json.")

with scratch_site(4096, options.postgresql, options.keep) as model:
    from benchmarks.recall import quality, replay, speed

    model.window = max(options.windows)
    if options.speed:
        speed.report(locomo or beam)
    elif options.replay:
        print(
            "| Fresh tokens a turn | Turns | Median | Mean | 90th percentile |\n" + "|---" * 5 + "|"
        )
        for name, chats, window in (("LoCoMo", locomo, 8192), ("BEAM", beam, 32768)):
            if chats:
                replay.report(model, name, chats, window)
    else:
        for name, chats in (("LoCoMo", locomo), ("BEAM", beam)):
            if chats:
                quality.report(name, chats, options.windows, options.brief)
