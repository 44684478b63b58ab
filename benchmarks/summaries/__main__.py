import argparse
import os
from pathlib import Path

from benchmarks.recall import datasets
from benchmarks.scratch import scratch_site
from benchmarks.summaries import planted
from benchmarks.summaries.relay import Relay

# The messages taken from each kind of chat: more than a window of 4,096 holds.
LENGTHS = {"locomo": 110, "beam": 30}

parser = argparse.ArgumentParser(
    prog="python -m benchmarks.summaries",
    description="Measure what a summary keeps of rules and facts that are planted in real talk.",
)
parser.add_argument("folder", type=Path, help="it holds locomo/*.json and beam/1/…")
parser.add_argument("--url", default="http://127.0.0.1:8080/v1", help="an OpenAI-compatible server")
parser.add_argument("--model", default="default", help="its key is read from LONGTHREAD_API_KEY")
parser.add_argument("--window", type=int, default=4096)
parser.add_argument("--answers", type=Path, default=Path(".cache/summaries"), help="kept here")
parser.add_argument("--chats", type=int, help="use only this many")
parser.add_argument("--tuning", action="store_true", help="use the chats that were tuned on")
parser.add_argument("--show", action="store_true", help="print the answers and the summaries")
parser.add_argument("--digest", action="store_true", help="measure the digest alone, with no model")
parser.add_argument("--checks", action="store_true", help="measure the checks alone, with no model")
options = parser.parse_args()

locomo = [chat for path in options.folder.glob("locomo/*.json") for chat in datasets.locomo(path)]
beam = list(datasets.beam(options.folder / "beam"))
if not locomo or not beam:
    parser.error(f"{options.folder} needs both locomo/*.json and beam/*/chat.json.")
talks = [(chat, LENGTHS["locomo"]) for chat in locomo], [(chat, LENGTHS["beam"]) for chat in beam]
held_out = [each for pair in zip(talks[0][1:4], talks[1][1:4], strict=False) for each in pair]
tuning = [each for each in (*talks[0], *talks[1]) if each not in held_out]
talks, plants = (tuning, planted.TUNING) if options.tuning else (held_out, planted.HELD_OUT)
chats = [
    (planted.sown(talk, plant, length), plant)
    for (talk, length), plant in zip(talks, plants, strict=False)
]
key = os.environ.pop("LONGTHREAD_API_KEY", "")

with scratch_site(options.window) as model:
    from benchmarks.summaries import checks, quality

    if options.checks:
        checks.report(beam, options.show)
    elif options.digest:
        quality.report_digest(chats, options.show)
    else:
        model.summarise = Relay(options.url, options.model, key, options.answers)
        quality.report(chats[: options.chats], model.summarise, options.show)
