"""A user, with the requests that a page makes and the socket that it listens to."""

import asyncio
import json
import re
import ssl
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from uuid import uuid4

import httpx
from websockets import WebSocketException
from websockets.asyncio.client import connect

CSRF = "x" * 32
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Or each client would load all certificates.
ARTICLE = re.compile(
    r'<article id="message-(\d+)" class="message assistant (\w+)(.*?)</article>', re.S
)
TEXT = re.compile(r'<div id="text-(\d+)"[^>]*>(.*?)</div>', re.S)
GROWTH = re.compile(r'data-into="text-(\d+)" data-keep="(\d+)">(.*?)</div>', re.S)
PARAGRAPH = re.compile(r"<p>(.*?)</p>", re.S)


class Person:
    def __init__(self, url, cookies):
        self.url, self.cookies = url, cookies
        self.cookie = "; ".join(map("=".join, (cookies | {"csrftoken": CSRF}).items()))
        headers = {"Cookie": self.cookie, "X-CSRFToken": CSRF, "HX-Request": "true"}
        self.http = httpx.AsyncClient(
            base_url=url,
            headers=headers,
            timeout=60,
            verify=NO_TLS,
            trust_env=False,
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    async def new_chat(self):
        return (await self.http.get("/")).headers["Location"]

    async def send(self, chat, text, send_id=None):
        data = {"text": text, "send_id": send_id or uuid4()}
        return await self.http.post(f"{chat}send/", data=data)

    async def export(self, chat):
        response = await self.http.get(f"{chat}export.json")
        return response.raise_for_status().json()["longthread"]

    @asynccontextmanager
    async def tab(self, chat):
        tab = Tab()
        listening = asyncio.create_task(tab.listen(self, chat))
        try:
            await tab.until(lambda: tab.connections)
            yield tab
        finally:
            listening.cancel()


@dataclass
class Shown:
    """A reply on the page."""

    id: int
    status: str
    html: str
    paragraphs: list = field(default_factory=list)

    @property
    def text(self):
        return "\n\n".join(self.paragraphs)

    @property
    def offers_retry(self):
        return f'hx-post="/messages/{self.id}/retry/"' in self.html


class Tab:
    """Keeps the replies by depth, as static/js/live.js would, and connects again as htmx does."""

    def __init__(self):
        self.replies = {}
        self.connections = 0
        self.changed = asyncio.Event()
        self.on_growth = lambda reply: None

    @property
    def last(self):
        return self.replies[max(self.replies)] if self.replies else None

    async def until(self, condition, seconds=60):
        async with asyncio.timeout(seconds):
            while not condition():
                self.changed.clear()
                await self.changed.wait()

    async def ended(self, depth, seconds=60):
        """The reply at `depth`, once it is no longer being written."""
        await self.until(lambda: depth in self.replies, seconds)
        await self.until(lambda: self.replies[depth].status != "running", seconds)
        return self.replies[depth]

    async def listen(self, person, chat):
        address = f"{person.url.replace('http', 'ws')}/ws{chat}"
        headers = {"Cookie": person.cookie, "Origin": person.url}
        while True:  # until the tab is closed
            with suppress(OSError, WebSocketException):
                async with connect(address, additional_headers=headers, proxy=None) as socket:
                    await socket.send(json.dumps({"version": None}))
                    self._draw(await socket.recv())
                    self.connections += 1
                    async for html in socket:
                        self._draw(html)
            await asyncio.sleep(0.5)

    def _draw(self, html):
        if html.startswith('<div hx-swap-oob="replace:'):
            self.replies.clear()
        for depth, status, body in ARTICLE.findall(html):
            id, text = found.groups() if (found := TEXT.search(body)) else (0, "")
            self.replies[int(depth)] = Shown(int(id), status, body, PARAGRAPH.findall(text))
        for id, keep, text in GROWTH.findall(html):
            for reply in self.replies.values():
                if reply.id == int(id) and reply.status == "running":
                    reply.paragraphs[int(keep) :] = PARAGRAPH.findall(text)
                    self.on_growth(reply)
        self.changed.set()
