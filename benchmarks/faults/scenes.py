"""What users are doing when a fault strikes, and what must be true for each of them afterwards.

A scene is set up, is under way from `go` until the fault is `over`, and is then checked.
"""

import asyncio
import json
import re
import string
import subprocess
from contextlib import AsyncExitStack, suppress
from functools import partial
from uuid import uuid4

import httpx

from benchmarks.faults.model import FACT, answer_to, halves
from benchmarks.texts import prose
from tests.support.services import program

POLL_SECONDS = 0.3
MOST_POLLS = 300


async def eventually(condition):
    """The value of `await condition()` once it is true. The server may be away meanwhile."""
    for _ in range(MOST_POLLS):
        with suppress(httpx.HTTPError):
            if value := await condition():
                return value
        await asyncio.sleep(POLL_SECONDS)
    raise TimeoutError


class Scene(AsyncExitStack):
    def __init__(self, site, person, chance, tally):
        super().__init__()
        self.site, self.person, self.chance, self.tally = site, person, chance, tally
        self.http = person.http

    def word(self):
        return "".join(self.chance.choices(string.ascii_lowercase, k=12))

    def question(self, manner="Quickly"):
        return f"{manner} q{self.word()}."

    async def set_up(self):
        self.chat = await self.person.new_chat()
        self.tab = await self.enter_async_context(self.person.tab(self.chat))

    async def go(self, over):
        """Whatever the user does while the fault lasts."""

    async def insist(self, request):
        """Repeats `request()` until it is acknowledged, as a user who is told that it failed."""

        async def acknowledged():
            response = await request()
            if response.status_code == 507:
                assert "disk is full" in response.text
                self.tally["requests told of the full disk"] += 1
            return response.is_success

        await eventually(acknowledged)

    async def say(self, text):
        send_id = uuid4()
        await self.insist(lambda: self.person.send(self.chat, text, send_id))
        self.tally["acknowledged messages"] += 1

    async def talk(self, turns, about=""):
        for _ in range(turns):
            depth = max(self.tab.replies, default=-1) + 2
            await self.say(f"{about} {prose(250, self.word())} {FACT} {self.question()}")
            reply = await self.tab.ended(depth)
            assert reply.status == "done", reply.html

    async def export(self):
        return await eventually(lambda: self.person.export(self.chat))

    async def see_through(self, depth, question, least=""):
        """The reply is whole; or it keeps at least `least` and offers Retry, which makes it so."""
        whole, reply = answer_to(question), await self.tab.ended(depth)
        if reply.status != "done":
            assert whole.startswith(reply.text), "an interrupted reply has other words"
            assert reply.text.startswith(least), "an interrupted reply lost its text"
            assert reply.offers_retry, "an interrupted reply offers no Retry"
            await self.insist(lambda: self.http.post(f"/messages/{reply.id}/retry/"))
            await self.tab.until(lambda: self.tab.replies[depth].status == "done")
            self.tally["interrupted replies that Retry completed"] += 1
        assert self.tab.replies[depth].text == whole, "a finished reply lost words"


class Replying(Scene):
    async def set_up(self):
        await super().set_up()
        self.asked = self.question("Slowly")
        await self.say(self.asked)
        self.saved = halves(self.asked)[0]
        await eventually(self._is_saved)

    async def _is_saved(self):
        return (await self.export())["nodes"][-1]["text"] == self.saved

    async def check(self):
        await self.see_through(1, self.asked, least=self.saved)


class Sending(Scene):
    """One message after another. Each is sent twice, as if the first answer had been lost."""

    async def go(self, over):
        self.asked = []
        while not over.is_set() and len(self.asked) < 8:
            question, send_id = self.question(), uuid4()
            for _ in range(2):
                await self.insist(partial(self.person.send, self.chat, question, send_id))
            self.asked.append(question)
            self.tally["acknowledged messages"] += 1
            await asyncio.sleep(self.chance.uniform(0, 0.8))

    async def check(self):
        for number in range(len(self.asked)):
            await self.tab.ended(2 * number + 1)
        nodes = (await self.export())["nodes"]
        stored = [node["text"] for node in nodes if node["role"] == "user"]
        assert stored == self.asked, "messages were lost or doubled"
        await self.see_through(len(nodes) - 1, self.asked[-1])


class Summarising(Scene):
    written = True

    async def set_up(self):
        await super().set_up()
        self.topic = self.word()
        await self.talk(2, about=self.topic)
        await self.compact()

    async def compact(self):
        (await self.person.send(self.chat, "/compact")).raise_for_status()
        await eventually(self._is_being_written)

    async def _is_being_written(self):
        return any(self.topic in request.question for request in self.site.model.summaries)

    async def _compacted(self):
        return (chat := await self.export())["compactions"] and chat

    async def check(self):
        chat = await eventually(self._compacted)
        assert len(chat["compactions"]) == 1, "the chat was shortened twice"
        written = [each["written"] for each in chat["summaries"]]
        assert written == [self.written], f"wrong summary: {chat['compactions'][0]['failure']}"
        assert len(chat["pieces"]) == self.written, "a piece was stored twice, or half-written"
        await self.talk(1)
        sent = [each.text for each in self.site.model.requests if self.topic in each.text][-1]
        assert bool(re.search(r"Note \w+ ends", sent)) == self.written, "wrong summary sent"


class Uploading(Scene):
    """One file is being read, and another is half-way through its upload."""

    async def go(self, over):
        rows = "".join(f"<tr><td>{n}</td><td>{self.word()}</td></tr>" for n in range(1_500))
        self.files = {"read.html": f"<table>{rows}</table>", "slow.txt": prose(9_000, self.word())}
        await self.insist(lambda: self._upload("read.html"))
        await self.insist(lambda: self._upload("slow.txt", until=over))

    async def _upload(self, name, until=None):
        files = {"file": (name, self.files[name].encode())}
        request = self.http.build_request("POST", f"{self.chat}files/", files=files)
        body = request.read()

        async def parts():
            yield body[: len(body) // 2]
            await (until.wait() if until else asyncio.sleep(0))
            yield body[len(body) // 2 :]

        return await self.http.post(request.url, headers=request.headers, content=parts())

    async def _read(self):
        page = (await self.http.get(self.chat)).raise_for_status().text
        return "Reading…" not in page.partition('id="staged"')[2].partition("</ul>")[0] and page

    async def check(self):
        page = await eventually(self._read)
        assert "could not be read" not in page, "a file was not read"
        ids = set(re.findall(r'"/files/(\d+)/', page))
        stored = [(await self.http.get(f"/files/{id}/download/")).text for id in ids]
        assert sorted(stored) == sorted(self.files.values()), "files were lost, cut or doubled"


class Importing(Scene):
    async def set_up(self):
        self.chats = {self.word(): [self.word() for _ in range(6)] for _ in range(20)}

    async def go(self, over):
        records = [
            {"title": title, "messages": _messages(texts)} for title, texts in self.chats.items()
        ]
        self.file = {"file": ("chats.json", json.dumps(records).encode())}
        await self._start()

    async def _start(self):
        await self.insist(lambda: self.http.post("/import/", files=self.file))

    async def _ended(self):
        page = (await self.http.get("/import/")).raise_for_status().text
        return "Importing…" not in page and page

    async def check(self):
        assert "Import finished" in await eventually(self._ended), "the import did not finish"
        records = (await self.http.get("/export.json")).json()
        stored = [(r["title"], [m["content"] for m in r["messages"]]) for r in records]
        assert sorted(stored) == sorted(self.chats.items()), "imported chats were lost or doubled"


class Erasing(Scene):
    """A secret is in a message, a file and the index, and is erased as the fault strikes."""

    async def set_up(self):
        await super().set_up()
        self.secret = self.word()
        file = {"file": (f"{self.secret}.txt", f"It is {self.secret}.".encode())}
        (await self.http.post(f"{self.chat}files/", files=file)).raise_for_status()
        await self.talk(1, about=f"secret{self.secret}")
        await self.talk(1)
        self.first = (await self.export())["nodes"][0]["key"]
        assert await self._traces(), "the search cannot find what is there"

    async def go(self, over):
        ways = [f"{self.chat}clear/", f"{self.chat}delete/", f"/messages/{self.first}/forget/"]
        address = self.chance.choice(ways)
        await asyncio.sleep(self.chance.uniform(0, 2))

        async def erased():
            response = await self.http.post(address)
            return response.is_success or response.status_code == 404

        await eventually(erased)

    async def _traces(self):
        """The index keeps only the end of a word that begins like the one before it."""
        return await asyncio.to_thread(holds, self.site, self.secret[3:].encode())

    async def check(self):
        async def gone():
            return not await self._traces()

        await eventually(gone)
        self.tally["erasures that left no trace"] += 1


def _messages(texts):
    return [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]


def holds(site, word):
    """Search the bytes of the data folder, the temporary folder and any PostgreSQL dump."""
    places = []
    for path in [*site.home.rglob("*"), *site.temporary.rglob("*")]:
        with suppress(FileNotFoundError, IsADirectoryError):
            places.append(path.read_bytes())
    if site.scaled:
        places.append(subprocess.check_output([program("pg_dump"), site.postgres.url()]))
    return any(word in place or word.hex().encode() in place for place in places)
