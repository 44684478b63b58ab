"""Many replies at once, without a browser."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from math import inf
from statistics import median

import httpx

from benchmarks import texts

SIZE = 50
TIMEOUT_SECONDS = 40
FIRST, LAST = "Hello7", "Goodbye7"


def waits(speaker):
    """When all ask in the same instant. A speaker yields a reply's text as it arrives."""

    async def all_at_once():
        async with AsyncExitStack() as stack:
            speakers = [await stack.enter_async_context(speaker(n)) for n in range(SIZE)]
            questions = [texts.message(2 * n) for n in range(SIZE)]
            await asyncio.sleep(0.5)
            return await asyncio.gather(*map(_timed, speakers, questions))

    with ThreadPoolExecutor() as apart:  # Playwright has an event loop in this thread.
        first, last = zip(*apart.submit(asyncio.run, all_at_once()).result(), strict=True)
    return {
        "crowd": median(first),
        "crowd slowest": max(wait for wait in first if wait < inf),
        "crowd end": median(last),
        "crowd failures": last.count(inf),
    }


async def _timed(speak, question):
    """Seconds until the first word and the last. A reply that fails takes for ever."""
    started, seen = time.perf_counter(), {}
    with suppress(TimeoutError, httpx.HTTPError):
        async with asyncio.timeout(TIMEOUT_SECONDS):
            async for text in speak(question):
                for word in (FIRST, LAST):
                    if word in text:
                        seen.setdefault(word, time.perf_counter() - started)
    return seen.get(FIRST, inf), seen.get(LAST, inf)


@asynccontextmanager
async def api_speaker(model):
    """The model alone, with no app in between."""

    url = f"{model.url}/chat/completions"

    async def speak(question):
        messages = [{"role": "user", "content": question}]
        body = {"model": model.name, "messages": messages, "stream": True}
        async with client.stream("POST", url, json=body) as response:
            async for text in response.raise_for_status().aiter_text():
                yield text

    async with httpx.AsyncClient(timeout=60, verify=False) as client:
        yield speak
