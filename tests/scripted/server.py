import asyncio
import itertools
import json
import re
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import replace

from tests.scripted import counting, dialects
from tests.scripted.responses import Responses
from tests.scripted.rules import broken_rule
from tests.scripted.script import Error, Reply, summarise
from tests.scripted.wire import Exchange

DIALECTS = {
    "/v1/chat/completions": dialects.OpenAI,
    "/v1/responses": Responses,
    "/v1/messages": dialects.Anthropic,
    "/api/chat": dialects.Ollama,
}
POLL = 0.005


class ScriptedModel:
    name = "scripted"

    def __init__(self, window=4096, port=0, records=None):
        """`records` limits how many requests of each kind are kept."""
        self.window, self.port, self.records = window, port, records
        self.counter = counting.count_by_script
        self.slots = None
        self.key = ""
        self.ollama = self.llama_cpp = False
        self.read_speed = 1000  # the tokens a second that it reports; it takes no such time
        self._cache = []
        self.reports_window = self.reports_usage = self.takes_tools = True
        self.habits = []
        self.pages = {}  # further answers, by path
        self.answer, self.summarise, self.name_chat = "Noted.", summarise, "A scripted chat"
        self.requests, self.summaries, self.titles = [], [], []
        self.violations = []
        self.busy = 0
        self._replies, self._summaries, self._titles = deque(), deque(), deque()
        self._call_ids = (f"call_{number}" for number in itertools.count(1))

    @property
    def root(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def url(self):
        return f"{self.root}/v1"

    def script(self, *steps):
        self._replies.extend(steps)

    def script_summaries(self, *steps):
        self._summaries.extend(steps)

    def script_titles(self, *steps):
        self._titles.extend(steps)

    def wait_for(self, condition, seconds=20):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, "What the test waited for did not happen."
            time.sleep(POLL)
        return result

    def count(self, request):
        tokens = counting.PER_REQUEST
        tokens += sum(counting.PER_TOOL + self.counter(json.dumps(t)) for t in request.tools)
        for message in request.messages:
            tokens += counting.PER_MESSAGE + self.counter(message["content"])
            tokens += counting.PER_IMAGE * message["images"]
            for call in message.get("tool_calls") or ():
                tokens += counting.PER_CALL + self.counter("".join(call["function"].values()))
        return tokens

    def __enter__(self):
        listening = threading.Event()
        self._thread = threading.Thread(
            target=asyncio.run, args=[self._run(listening)], daemon=True
        )
        self._thread.start()
        assert listening.wait(10), f"The scripted model could not listen on port {self.port}."
        return self

    def __exit__(self, *exception):
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stopping.set)
            self._thread.join()

    async def _run(self, listening):
        self._loop, self._stopping = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._serve, "127.0.0.1", self.port, backlog=1024)
        self.port = server.sockets[0].getsockname()[1]
        listening.set()
        await self._stopping.wait()
        server.close()

    async def _serve(self, reader, writer):
        with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            while True:
                exchange = Exchange(reader, writer)
                await exchange.read()
                await self._route(exchange)
        writer.close()

    async def _route(self, exchange):
        keys = exchange.headers.get("authorization"), exchange.headers.get("x-api-key")
        if self.key and f"Bearer {self.key}" not in keys and self.key not in keys:
            exchange.answer(401, {"error": {"message": f"Incorrect API key: {keys}"}})
        elif exchange.path in DIALECTS:
            await self._chat(exchange, DIALECTS[exchange.path](exchange.body))
        elif (page := self._pages().get(exchange.path)) is not None:
            exchange.answer(200, page() if callable(page) else page)
        else:
            exchange.answer(404, {"error": {"message": "Not found"}})

    def _pages(self):
        card = {"id": self.name, "object": "model"}
        if self.reports_window and not self.ollama:
            card["max_model_len"] = self.window
        pages = {"/v1/models": {"object": "list", "data": [card]}}
        if self.slots:
            pages["/props"] = {"total_slots": self.slots}
        if self.llama_cpp:
            settings = {"n_ctx": self.window}
            pages["/props"] = {"total_slots": self.slots, "default_generation_settings": settings}
        if self.ollama:
            pages["/api/tags"] = {"models": [{"name": self.name}]}
            pages["/api/ps"] = {"models": [{"name": self.name, "context_length": self.window}]}
            pages["/api/show"] = {
                "model_info": {"llama.context_length": 10 * self.window},
                "capabilities": ["completion", "tools"] if self.takes_tools else ["completion"],
            }
        return pages | self.pages

    async def _chat(self, exchange, dialect):
        request = dialect.received()
        request.headers, request.tokens = exchange.headers, self.count(request)
        record, script, fallback = self._kind(request)
        record.append(request)
        if self.records:
            del record[: -self.records]
        step = self._refusal(request, dialect) or (script.popleft() if script else fallback)
        step = step(request) if callable(step) else step
        step = Reply(step) if isinstance(step, str) else step
        if isinstance(step, Error):
            request.status = step.status
            exchange.answer(step.status, _envelope(step), step.retry_after)
        elif not request.body.get("stream"):
            await asyncio.sleep(step.delay)
            exchange.answer(200, dialect.whole(step.text))
        else:
            await self._in_a_slot(exchange, dialect, request, step)

    def _kind(self, request):
        if request.system.startswith("You write notes"):
            return self.summaries, self._summaries, self.summarise
        if request.system.startswith("You name chats"):
            return self.titles, self._titles, self.name_chat
        return self.requests, self._replies, self.answer

    def _refusal(self, request, dialect):
        prefilled = self.llama_cpp and request.messages[-1]["role"] == "assistant"
        if rule := dialect.broken or broken_rule(request.messages[: -1 if prefilled else None]):
            self.violations.append(rule)
            return Error(400, f"Invalid request: {rule}.")
        if request.tools and not self.takes_tools:
            return Error(400, f"{self.name} does not support tools")
        if request.tokens + request.max_tokens > self.window:
            return Error(400, dialect.overflow(request, self.window))
        return next(filter(None, (habit(request) for habit in self.habits)), None)

    async def _in_a_slot(self, exchange, dialect, request, reply):
        try:
            await _until(exchange, lambda: not self.slots or self.busy < self.slots)
            self.busy += 1
            try:
                await self._stream(exchange, dialect, request, reply)
            finally:
                self.busy -= 1
        except ConnectionResetError:
            request.abandoned = True
            raise

    def _read_from_cache(self, request):
        pairs = zip(self._cache, request.messages, strict=False)
        shared = [new for old, new in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)]
        self._cache = request.messages
        return self.count(replace(request, messages=shared)) if shared else 0

    async def _stream(self, exchange, dialect, request, reply):
        prompt = request.tokens if self.reports_usage else 0
        request.cached = self._read_from_cache(request)
        dialect.cached = request.cached
        if self.llama_cpp or self.ollama:
            dialect.seconds = (request.tokens - request.cached) / self.read_speed
        exchange.begin(dialect.content_type)
        exchange.send(dialect.start(prompt))
        due = time.monotonic() + reply.delay
        await _until(exchange, lambda: time.monotonic() >= due)
        await _say(exchange, dialect.reasoning, reply.reasoning, reply.pace)
        await _say(exchange, dialect.text, reply.text, reply.pace)
        if reply.until:
            await _until(exchange, reply.until.is_set)
        await _say(exchange, dialect.text, reply.rest, reply.pace)
        for index, (name, arguments, *id_) in enumerate(reply.calls):
            written = arguments if isinstance(arguments, str) else json.dumps(arguments)
            id_ = id_[0] if id_ else next(self._call_ids)
            exchange.send(dialect.call(index, id_, name, written))
        match reply.then:
            case "hang":
                await _until(exchange, lambda: False)
            case "drop":
                raise ConnectionAbortedError
            case Error():
                exchange.send(dialect.error(_envelope(reply.then)))
            case None:
                reason = "length" if reply.cut_off else "tool_calls" if reply.calls else "stop"
                reason = "content_filter" if reply.filtered else reason
                completion = self.counter(reply.reasoning + reply.text + reply.rest)
                exchange.send(dialect.end(reason, prompt, completion))
        exchange.end()


async def _say(exchange, write, text, pace):
    for word in re.findall(r"\s*\S+|\s+", text):
        exchange.send(write(word))
        await asyncio.sleep(pace)


async def _until(exchange, condition):
    while not condition():
        exchange.check()
        await asyncio.sleep(POLL)


def _envelope(error):
    if isinstance(error.body, str):
        return {"error": {"message": error.body, "code": error.status}}
    return error.body
