"""Enter to first word on a real llama.cpp server: Longthread, then Open WebUI."""

import argparse
import json
import os
import shlex
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.llama.server import LlamaServer
from benchmarks.recall import datasets
from benchmarks.scratch import django_for
from benchmarks.speed import browser as tabs
from benchmarks.speed.peer import OpenWebUI

FIRST_WORD = Path(__file__).with_name("first_word.js").read_text()
IDLE_CHECKS = 3


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.llama", description=__doc__)
    parser.add_argument("ours", type=Path, help="a venv with Longthread")
    parser.add_argument("peer", type=Path, help="a venv with Open WebUI")
    parser.add_argument("locomo", type=Path, help="its first chat gives the user's messages")
    parser.add_argument("server", type=shlex.split, help="such as 'llama-server -m MODEL.gguf'")
    parser.add_argument("--window", type=int, default=4_096)
    parser.add_argument("--turns", type=int, default=60)
    parser.add_argument("--pause", type=float, default=20, help="seconds after each reply")
    options = parser.parse_args()
    said = next(datasets.locomo(options.locomo)).messages
    questions = [each.text.partition(": ")[2] for each in said if each.role == "user"]
    model = LlamaServer(options.server, options.window)
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"  # Playwright has an event loop in this thread.
    with TemporaryDirectory() as ours, TemporaryDirectory() as theirs, tabs.chromium() as browser:
        django_for(model, ours)
        from benchmarks.speed.ours import Longthread

        apps = (
            Longthread(options.ours.resolve(), model),
            OpenWebUI(options.peer.resolve(), model, theirs, **at_its_best(options.window)),
        )
        runs = []
        for app in apps:
            runs.append(talk(app, browser, questions[: options.turns], options.pause))
            print(app.name, runs[-1], file=sys.stderr)
    print(table(*runs))


def at_its_best(window):
    """Settings under which Open WebUI fits the window, and only appends between compactions."""
    return {
        # Where Longthread first compacts: at 90% of what the reply's quarter leaves.
        "CONTEXT_COMPACTION_TOKEN_THRESHOLD": str(int(window * 0.75 * 0.9)),
        "DEFAULT_MODEL_METADATA": json.dumps({"capabilities": {"builtin_tools": False}}),
        "DEFAULT_MODEL_PARAMS": json.dumps({"max_tokens": window // 4}),
        "ENABLE_FOLLOW_UP_GENERATION": "false",
        "ENABLE_TAGS_GENERATION": "false",
    }


def talk(app, browser, questions, pause):
    """Send each question in one new chat, and return the run's figures."""
    waits, silent = [], 0
    with app.model as model:
        try:
            app.start()
            app.set_up()
            with tabs.tab(browser, app) as page:
                page.add_init_script(FIRST_WORD)
                tabs.visit(page, app, "/")
                for question in questions:
                    waited, spoke = turn(page, app, question, pause)
                    waits.append(waited)
                    silent += not spoke
                    print(
                        app.name,
                        len(waits),
                        f"{waited:.2f} s",
                        "" if spoke else "no word",
                        file=sys.stderr,
                    )
                compactions = app.compactions(page.url.rstrip("/").rpartition("/")[2])
        finally:
            app.stop()
        return {
            "The median turn, in seconds": median(waits),
            "The slowest turn": max(waits),
            "All turns together": sum(waits),
            "Replies with no word": silent,
            "Compactions": compactions,
            "Tokens that the server read, background work included": model.metric(
                "prompt_tokens_total"
            ),
            "Tokens that it wrote": model.metric("tokens_predicted_total"),
        }


def turn(page, app, question, pause):
    """Return the seconds until the first word, and whether one came. Then pause, as a reader."""
    page.fill(app.composer, question)
    page.wait_for_timeout(100)
    selectors = [app.reply_text, app.once_finished]
    page.evaluate("selectors => { window.timing = firstWord(...selectors) }", selectors)
    page.keyboard.press("Enter")
    waited, id, spoke = page.evaluate("timing.then(([time, ...rest]) => [time - pressed, ...rest])")
    page.wait_for_selector(f"#{id}{app.once_finished}", state="attached", timeout=600_000)
    rest(app, pause)
    return waited / 1000, spoke


def rest(app, seconds):
    """Pause for `seconds`, or until the app and the model are idle, when more changes nothing."""
    deadline, idle = time.monotonic() + seconds, 0
    while idle < IDLE_CHECKS and time.monotonic() < deadline:
        idle = idle + 1 if app.is_idle() else 0


def table(ours, theirs):
    lines = ["| | Longthread | Open WebUI | Ours ÷ theirs |", "|---|---|---|---|"]
    for label, value in ours.items():
        ratio = f"{value / theirs[label]:.2f}" if theirs[label] else ""
        lines.append(f"| {label} | {round(value, 2):,g} | {round(theirs[label], 2):,g} | {ratio} |")
    return "\n".join(lines)


if __name__ == "__main__":
    main()
