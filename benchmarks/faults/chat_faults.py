"""Faults that strike one chat each. The scene brings its own about, in `go`."""

import asyncio
from collections import Counter

from benchmarks.faults.model import halves
from benchmarks.faults.scenes import Scene, Summarising, eventually, holds
from benchmarks.team.people import Person
from benchmarks.texts import prose


class KilledUpload(Scene):
    """The server is killed while it has an upload in a temporary file."""

    async def go(self, over):
        self.secret = self.word().encode()
        file = {"file": ("large.txt", (self.secret + b" " * 2**10) * 40_000)}
        upload = asyncio.create_task(self.http.post(f"{self.chat}files/", files=file))
        web = next(web for web in self.site.webs if web.port == self.http.base_url.port)
        while not [*self.site.folder.glob("**/*.upload*")]:
            assert not upload.done(), "the upload was over before the kill"
            await asyncio.sleep(0.002)
        web.process.kill()
        await asyncio.gather(upload, return_exceptions=True)
        assert not any(self.site.temporary.iterdir()), "a copy is outside the data folder"
        await asyncio.to_thread(self.site.kill, web)

    async def check(self):
        await self.insist(lambda: self.http.post(f"{self.chat}clear/"))

        async def gone():
            return not await asyncio.to_thread(holds, self.site, self.secret)

        await eventually(gone)


class DroppedReply(Scene):
    plot = "drop"

    async def go(self, over):
        self.asked = self.question()
        self.site.model.plots[self.asked] = self.plot
        await self.say(self.asked)

    async def check(self):
        assert (await self.tab.ended(1)).status == "failed"
        await self.see_through(1, self.asked, least=halves(self.asked)[0])


class HungReply(DroppedReply):
    plot = "hang"


class SilentModel(DroppedReply):
    plot = "silent"

    async def check(self):
        await self.tab.until(lambda: self.tab.last and "not answered yet" in self.tab.last.html)
        (await self.http.post(f"{self.chat}stop/")).raise_for_status()
        await self.see_through(1, self.asked)


class DroppedSummary(Summarising):
    plot, written = "drop", False

    async def compact(self):
        self.site.model.summary_plots[self.topic] = self.plot

    async def go(self, over):
        await super().compact()


class HungSummary(DroppedSummary):
    plot = "hang"


class TwoTabs(Scene):
    """Two tabs act at the same instant, several times over, on different web processes if any."""

    STEPS = 6

    async def set_up(self):
        await super().set_up()
        await self.talk(2)
        self.other = Person(self.site.webs[-1].url, self.person.cookies)
        self.person = Person(self.site.webs[0].url, self.person.cookies)
        self.kept, self.cleared = set(), set()

    async def go(self, over):
        deeds = 3 * ["send"] + 2 * ["compact"] + ["clear", "forget", "edit", "regenerate"]
        deeds += ["retry", "stop", "attach", "switch"]
        for _ in range(self.STEPS):
            nodes = (await self.export())["nodes"]
            pair = self.chance.choices(deeds, k=2)
            tabs = zip((self.person, self.other), pair, strict=True)
            sent = await asyncio.gather(*(self._do(tab, deed, nodes) for tab, deed in tabs))
            if "clear" in pair:
                self.cleared, self.kept = self.cleared | self.kept, set()
            else:
                self.kept.update(filter(None, sent))

    async def _do(self, person, deed, nodes):
        """Returns the message that was acknowledged, if any."""
        role = "user" if deed in ("edit", "forget") else "assistant"
        keys = [node["key"] for node in nodes if node["role"] == role][-2:]
        question, data = f"{prose(150, self.word())} {self.question()}", {}
        address = f"/messages/{self.chance.choice(keys or [0])}/{deed}/"
        if deed in ("send", "edit", "compact"):
            text = "/compact" if deed == "compact" else question
            data = {"data": {"text": text, "send_id": f"{self.chance.getrandbits(128):032x}"}}
        if deed == "attach":
            data = {"files": {"file": (f"{self.word()}.txt", prose(30, question).encode())}}
        if deed in ("send", "compact", "clear", "stop", "attach"):
            address = f"{self.chat}{ {'compact': 'send', 'attach': 'files'}.get(deed, deed) }/"
        response = await person.http.post(address, **data)
        assert response.status_code in (204, 404, 422), f"{deed} got {response.status_code}"
        if response.is_success and deed in ("send", "edit"):
            self.tally["acknowledged messages"] += 1
            return question
        return None

    async def _at_rest(self):
        page = (await self.http.get(self.chat)).raise_for_status().text
        return "assistant running" not in page and "summary-progress" not in page

    async def check(self):
        await eventually(self._at_rest)
        asked = [node for node in (await self.export())["nodes"] if node["role"] == "user"]
        stored = Counter(node["text"] for node in asked)
        assert len(self.kept - stored.keys()) <= stored.pop("", 0), "a message was lost"
        assert set(stored.values()) <= {1}, "a message was doubled"
        assert not self.cleared & stored.keys(), "a cleared message came back"
        question = self.question()
        await self.say(question)
        whole = "".join(halves(question))
        await self.tab.until(lambda: self.tab.last and self.tab.last.text == whole)


class DeletedMeanwhile(TwoTabs):
    """One tab deletes the chat as the other acts."""

    async def go(self, over):
        deed = self.chance.choice(["send", "compact", "clear", "edit", "forget", "attach"])
        acting = self._do(self.other, deed, (await self.export())["nodes"])
        deleted, _ = await asyncio.gather(self.person.http.post(f"{self.chat}delete/"), acting)
        deleted.raise_for_status()

    async def check(self):
        assert (await self.http.get(self.chat)).status_code == 404
