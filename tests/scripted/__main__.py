import argparse
import threading
from contextlib import suppress

from tests.scripted import Reply, ScriptedModel
from tests.scripted.script import summarise

WORDS = [
    "The",
    "ferry",
    "leaves",
    "at",
    "nine,",
    "so",
    "we",
    "should",
    "reach",
    "the",
    "harbour",
    "a",
    "little",
    "before",
    "that.",
]

parser = argparse.ArgumentParser(description="Serve the scripted model, and print its address.")
parser.add_argument("--port", type=int, default=0)
parser.add_argument("--window", type=int, default=4096)
parser.add_argument("--slots", type=int)
parser.add_argument("--words", type=int, default=len(WORDS), help="in each reply")
parser.add_argument("--pace", type=float, default=0, help="seconds between words")
parser.add_argument("--delay", type=float, default=0, help="seconds before a reply")
parser.add_argument("--summary-delay", type=float, default=0, help="seconds before a summary")
options = parser.parse_args()

with ScriptedModel(options.window, options.port, records=1) as model, suppress(KeyboardInterrupt):
    text = " ".join(WORDS[n % len(WORDS)] for n in range(options.words))
    model.slots = options.slots
    model.answer = Reply(text, delay=options.delay, pace=options.pace)
    model.summarise = lambda request: Reply(summarise(request), delay=options.summary_delay)
    print(model.url, flush=True)
    threading.Event().wait()
