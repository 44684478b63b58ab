"""Many users streaming at once, each in a chat that keeps being shortened."""

import argparse
import asyncio
import os
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

from benchmarks.team.deployment import MODES, Deployment
from benchmarks.texts import prose
from tests.scripted import Reply, ScriptedModel
from tests.scripted.script import summarise

WINDOW = 4_096
PARAGRAPHS, WORDS = 10, 60
RAMP_SECONDS = 40
SUMMARY_SECONDS = 2


def answer_to(question):
    seed = question.rpartition("Question ")[2].partition(":")[0]
    return "\n\n".join(prose(WORDS, f"{seed} {n}") for n in range(PARAGRAPHS))


class Load:
    def __init__(self, site, options):
        self.site, self.options = site, options
        self.errors, self.counts = Counter(), Counter()
        self.accepted, self.first_words, self.pauses = [], [], []
        self.streaming, self.memory = [], []
        self.running = 0

    async def run(self):
        people = self.site.people(self.options.users)
        self.ends = time.monotonic() + RAMP_SECONDS + self.options.seconds
        before = self.spent()
        await asyncio.gather(self.watch(), *map(self.use, people, range(len(people))))
        self.processor_seconds = self.spent() - before

    def spent(self):
        """Processor seconds of the web processes and the worker."""
        return sum(processor_seconds(server.process.pid) for server in self.site.servers)

    async def use(self, person, number):
        await asyncio.sleep(random.Random(number).uniform(0, RAMP_SECONDS))
        try:
            chat, said = await person.new_chat(), []
            async with person.tab(chat) as tab:
                while time.monotonic() < self.ends:
                    question = f"Question {number}-{len(said)}: {prose(40, number + len(said))}"
                    said += [question, await self.turn(person, chat, tab, question, len(said) + 1)]
            self.errors["sockets that broke"] += tab.connections - 1
            stored = [node["text"] for node in (await person.export(chat))["nodes"]]
            self.errors["chats stored wrongly"] += stored != said
        except Exception as error:
            self.errors[repr(error)[:200]] += 1

    async def turn(self, person, chat, tab, question, depth):
        """Returns the text that the tab ends up with, having checked each frame on the way."""
        whole, frames = answer_to(question), []

        def check(reply):
            frames.append(time.monotonic())
            self.errors["frames with wrong text"] += not whole.startswith(reply.text)

        tab.on_growth, sent = check, time.monotonic()
        (await person.send(chat, question)).raise_for_status()
        self.accepted.append(time.monotonic() - sent)
        reply = await tab.ended(depth, seconds=300)
        self.errors["replies that failed or lost words"] += (reply.status, reply.text) != (
            "done",
            whole,
        )
        frames.append(time.monotonic())  # The last one draws the reply whole.
        self.first_words.append(frames[0] - sent)
        self.pauses.append(max((b - a for a, b in pairwise(frames)), default=0))
        self.counts.update(replies=1, words=len(whole.split()), frames=len(frames))
        return reply.text

    async def watch(self):
        await asyncio.sleep(RAMP_SECONDS)
        pids = [server.process.pid for server in self.site.servers]
        spent, started = self.spent(), time.monotonic()
        while time.monotonic() < self.ends:
            self.streaming.append(self.site.model.busy)
            self.memory.append(sum(map(megabytes, pids)))
            await asyncio.sleep(1)
        self.cores = (self.spent() - spent) / (time.monotonic() - started)

    def figures(self):
        minutes = [self.memory[at : at + 60] for at in range(0, len(self.memory), 60)]
        return {
            **self.counts,
            "streams at once, median": statistics.median(self.streaming),
            "compactions": self.site.inside("compactions"),
            "summary calls": len(self.site.model.summaries),
            "seconds until a message is accepted": spread(self.accepted),
            "seconds until the first word": spread(self.first_words),
            "seconds of a reply's longest pause": spread(self.pauses),
            "MB in each minute, highest": [round(max(minute)) for minute in minutes],
            "processor ms a turn": round(1000 * self.processor_seconds / self.counts["replies"]),
            "cores": round(self.cores, 2),
            "errors": dict(+self.errors) or 0,
        }


def spread(values):
    cuts = statistics.quantiles(values, n=100, method="inclusive")
    return f"median {cuts[49]:.2f}, 99th percentile {cuts[98]:.2f}"


def processor_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def megabytes(pid):
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    parser.add_argument("mode", choices=MODES)
    parser.add_argument("--users", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=300, help="once all users have joined")
    parser.add_argument("--pace", type=float, default=15, help="words a second in each reply")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ScriptedModel(WINDOW) as model:
        Path(folder).chmod(0o711)  # PostgreSQL may run as another user.
        model.answer = lambda request: Reply(answer_to(request.question), pace=1 / options.pace)
        model.summarise = lambda request: Reply(summarise(request), pace=SUMMARY_SECONDS / 50)
        with Deployment(options.mode, Path(folder), model) as site:
            load = Load(site, options)
            asyncio.run(load.run())
            log = site.take_log()
            load.errors["lines in the log"] = len(log)
            load.errors["requests that the model refused"] = sum(
                request.status != 200 for request in model.requests + model.summaries
            )
            print(*log[:100], sep="", end="", file=sys.stderr)
            print("\n".join(f"{name}: {value}" for name, value in load.figures().items()))
    sys.exit(bool(+load.errors))


if __name__ == "__main__":
    main()
