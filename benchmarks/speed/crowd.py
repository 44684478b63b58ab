"""Many replies at once, without a browser."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from statistics import median

import httpx

from benchmarks import texts

SIZE = 50


def first_word(speaker, word):
    """The median wait for `word`, when all ask in the same instant."""

    async def all_at_once():
        async with AsyncExitStack() as stack:
            speakers = [await stack.enter_async_context(speaker(n)) for n in range(SIZE)]
            questions = [texts.message(2 * n) for n in range(SIZE)]
            await asyncio.sleep(0.5)
            waits = await asyncio.gather(
                *map(lambda speak, text: speak(text, word), speakers, questions)
            )
            return median(waits)

    with ThreadPoolExecutor() as apart:  # Playwright has an event loop in this thread.
        return apart.submit(asyncio.run, all_at_once()).result()


@asynccontextmanager
async def api_speaker(url, model, headers=None):
    async def speak(question, word):
        started, waited = time.perf_counter(), None
        messages = [{"role": "user", "content": question}]
        body = {"model": model.name, "messages": messages, "stream": True}
        async with client.stream("POST", f"{url}/chat/completions", json=body) as response:
            async for text in response.raise_for_status().aiter_text():
                if waited is None and word in text:
                    waited = time.perf_counter() - started
        return waited

    async with httpx.AsyncClient(headers=headers, timeout=60, verify=False) as client:
        yield speak
