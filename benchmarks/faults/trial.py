"""Strikes one site with fault after fault, and keeps the score."""

import asyncio
import random
import re
import sys
import time
import traceback
from collections import Counter, defaultdict
from contextlib import AsyncExitStack

from benchmarks.faults import chat_faults, scenes, site_faults

STUCK_SECONDS = 30
BUSY = (
    *2 * [scenes.Replying],
    *2 * [scenes.Sending],
    scenes.Summarising,
    scenes.Uploading,
    scenes.Importing,
    scenes.Erasing,
)
TASKS = "write_pieces", "read_file", "run_import", "after_reply", "index_chat", "name_chat"
# How often each kind strikes in the embedded mode and in the scaled one.
SITE_FAULTS = {
    "kill_web": (20, 5),
    "kill_worker": (0, 5),
    "stall_web": (2, 2),
    "restart_redis": (0, 4),
    "restart_postgres": (0, 4),
    "fill_disk": (5, 3),
    "deliver_twice": (2, 2),
}
# Those of one line strike at the same time, in both modes.
CHAT_FAULTS = [
    {chat_faults.DroppedReply: 8, chat_faults.HungReply: 6, chat_faults.SilentModel: 6},
    {chat_faults.DroppedSummary: 4, chat_faults.HungSummary: 4},
    *2 * [{chat_faults.KilledUpload: 1}],
    *4 * [{chat_faults.TwoTabs: 7, chat_faults.DeletedMeanwhile: 3}],
]
# What a server may log while its database or Redis is away.
OUTAGE = re.compile(r"Operational|Interface|Connection|PoolTimeout|Shutdown|DiskFull|OSError")
RAISED = re.compile(r"^[\w.]+\.[A-Z]\w+(?=:|$)|^\w+(Error|Exception)\b")


class Trial:
    def __init__(self, site, seed):
        self.site, self.seed = site, seed
        self.faults, self.tally = Counter(), Counter()
        self.slowest = defaultdict(float)
        self.breaches = []

    async def run(self, only):
        rounds = [
            name for name, times in SITE_FAULTS.items() for _ in range(times[self.site.scaled])
        ]
        rounds += CHAT_FAULTS
        random.Random(self.seed).shuffle(rounds)
        for number, kind in enumerate(rounds):
            name = kind if isinstance(kind, str) else "+".join(each.__name__ for each in kind)
            self.name = f"{self.site.mode} {number} {name}"
            if re.search(only, self.name):
                self.chance = random.Random(f"{self.seed} {self.name}")
                try:
                    await (
                        self.site_fault(kind) if isinstance(kind, str) else self.chat_faults(kind)
                    )
                except Exception:
                    self.breach(f"the round broke off\n{traceback.format_exc()}")
                self.read_log(outage=name.startswith(("restart", "fill")))
                print(self.name, file=sys.stderr)
        if self.site.model.half_summaries or self.site.model.violations:
            self.breach("the model was sent half a summary, or messages out of order")

    async def site_fault(self, name):
        site, over = self.site, asyncio.Event()
        site.model.gate.clear()
        async with AsyncExitStack() as stack:
            cast = await self.set_up(BUSY, stack)
            going = [asyncio.create_task(scene.go(over)) for scene in cast]
            await self.until_at_work()
            site.model.gate.set()
            await asyncio.sleep(self.chance.uniform(0, 0.4))
            for kind in await asyncio.to_thread(site.inside, "at_work"):
                self.tally[f"site faults in mid-{kind}"] += name != "deliver_twice"
            if name == "deliver_twice":
                ended = await self.deliver_twice(cast[BUSY.index(scenes.Summarising)].chat)
            else:
                self.faults[name] += 1
                ended = await asyncio.to_thread(getattr(site_faults, name), site, self.chance)
            over.set()
            await asyncio.gather(
                *(self.check(name, *each, ended) for each in zip(cast, going, strict=True))
            )

    async def deliver_twice(self, chat):
        for task in TASKS:
            self.faults["deliver_twice"] += 1
            await asyncio.to_thread(self.site.inside, "deliver_again", task, chat.split("/")[2])
        return time.monotonic()

    async def chat_faults(self, kinds):
        self.site.model.gate.set()
        async with AsyncExitStack() as stack:
            cast = await self.set_up(list(Counter(kinds).elements()), stack)
            self.faults.update(type(scene).__name__ for scene in cast)
            await asyncio.gather(
                *(self.check(type(scene).__name__, scene, scene.go(None)) for scene in cast)
            )

    async def set_up(self, kinds, stack):
        people = await asyncio.to_thread(self.site.people, len(kinds))
        cast = [
            kind(self.site, person, random.Random(self.chance.random()), self.tally)
            for kind, person in zip(kinds, people, strict=True)
        ]
        for scene in cast:
            await stack.enter_async_context(scene)
        await asyncio.gather(*(scene.set_up() for scene in cast))
        return cast

    async def until_at_work(self):
        for _ in range(100):
            if {"file", "import"} <= set(await asyncio.to_thread(self.site.inside, "at_work")):
                return
            await asyncio.sleep(0.02)

    async def check(self, name, scene, going, since=None):
        """Without `since`, the clock starts once the scene has brought its own fault about."""
        try:
            async with asyncio.timeout(2 * STUCK_SECONDS):
                await going
                since = since or time.monotonic()
                await scene.check()
        except Exception:
            self.breach(f"{type(scene).__name__}\n{traceback.format_exc()}")
            return
        seconds = time.monotonic() - since
        self.slowest[name] = max(self.slowest[name], seconds)
        if seconds > STUCK_SECONDS:
            self.breach(f"{type(scene).__name__} was stuck for {seconds:.0f} s")

    def read_log(self, outage):
        log = self.site.take_log()
        errors = {line: at for at, line in enumerate(log) if _is_uncaught(log, at)}
        for line, at in errors.items():
            if not (outage and OUTAGE.search(line)):
                self.breach(f"the log has\n{''.join(log[max(at - 40, 0) : at + 1])}")

    def breach(self, what):
        self.breaches.append(f"{self.name}: {what}")
        print(self.breaches[-1], file=sys.stderr)

    def report(self):
        rows = [
            f"  {name}: {count}, checked within {self.slowest[name]:.1f} s"
            for name, count in sorted(self.faults.items())
        ]
        rows += [f"  {name}: {count}" for name, count in sorted(self.tally.items())]
        total = f"{self.site.mode}: {self.faults.total()} faults, {len(self.breaches)} breaches"
        return "\n".join([total, *rows])


def _is_uncaught(log, at):
    """An error that was being handled is printed too, ahead of the one that broke in."""
    return RAISED.match(log[at]) and "During handling" not in "".join(log[at + 1 : at + 3])
