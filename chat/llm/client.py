"""Asks a model, and tries again where that can help."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import fields, replace
from secrets import token_hex
from typing import Any

from django.utils.translation import gettext as _

from chat.llm import builtin, protocols, quirks, timeouts, transport
from chat.llm.attempts import Attempt
from chat.llm.characters import SplitCharacters, joined
from chat.llm.diagnosis import diagnose
from chat.llm.errors import ModelError, Rejected
from chat.llm.explanations import explain
from chat.llm.providers import host
from chat.llm.remedies import SHORTEST_REPLY, Retries
from chat.llm.thinking import ThinkTags
from chat.llm.transport import Json
from chat.llm.values import (
    Backoff,
    Call,
    ChatMessage,
    Completion,
    Endpoint,
    Event,
    Finished,
    Part,
    Progress,
    Reasoning,
    Request,
    Text,
    Usage,
    WasReasoning,
)

# A server that ignores the allowance is cut off at the larger of these, in characters.
LONGEST_REPLY, CHARACTERS_A_TOKEN = 1_000_000, 16


def body(endpoint: Endpoint, request: Request) -> Json:
    """The request body that `stream` would send first."""
    return Attempt(endpoint, request).body()


async def stream(endpoint: Endpoint, request: Request) -> AsyncGenerator[Event, None]:
    """Yield a reply's events, ending with one `Finished`. Closing the stream stops the model."""
    if endpoint.preset.builtin:
        endpoint = await builtin.running(endpoint)
    retries = Retries(Attempt(endpoint, request))
    wasted = 0
    while True:
        answered = request.resumes
        async with aclosing(_accepted(retries)) as events:
            async for event in events:
                if not isinstance(event, Finished):
                    answered = _has_answered(event, answered)
                    yield event
        assert isinstance(event, Finished)
        usage = event.usage and replace(event.usage, completion=event.usage.completion + wasted)
        if event.filtered:
            raise ModelError(
                _(
                    "%(host)s stopped the reply because of its content. Reword the message, "
                    "or choose another model."
                )
                % {"host": host(endpoint.url)}
            )
        if answered or event.calls or request.max_tokens < SHORTEST_REPLY:  # as in a probe
            yield replace(event, usage=usage, window=retries.window, left_out=retries.left_out)
            return
        if not event.cut_off:
            raise ModelError(
                _("The model sent an empty reply. Try again, or choose another model.")
            )
        if not retries.think_again(usage):
            raise ModelError(
                _(
                    "The model used all its room for thinking, and gave no answer. Ask a simpler "
                    "question, give it a larger window, or choose another model."
                )
            )
        wasted = usage.completion if usage else 0


async def complete(
    endpoint: Endpoint, request: Request, written: list[str] | None = None
) -> Completion:
    """Get a whole reply in the background, such as a summary or a title.

    The text is appended to `written` as it comes. If the call is cancelled and made again with
    the same list, llama.cpp goes on from there. Other servers start again.
    """
    written = [] if written is None else written
    if written and endpoint.preset.resumes:
        messages = (*request.messages, ChatMessage("assistant", "".join(written)))
        rest = Request(messages, max(request.max_tokens - len(written), 1))
        with suppress(ModelError):  # It refuses to for some thinking models.
            return await _collect(endpoint, rest, written)
    written.clear()
    return await _collect(endpoint, request, written)


async def _collect(endpoint: Endpoint, request: Request, written: list[str]) -> Completion:
    async with aclosing(stream(endpoint, replace(request, background=True))) as events:
        async for event in events:
            if isinstance(event, Text):
                written.append(event.text)
            elif isinstance(event, WasReasoning):
                written.clear()
    assert isinstance(event, Finished)
    return Completion("".join(written), event.cut_off, event.usage)


async def prefill(endpoint: Endpoint, request: Request) -> Usage | None:
    """Have a server read `request` into its prompt cache, unless that might be billed.

    Cancelling this stops the server, which keeps what it has read. May raise `ModelError`.
    """
    if not endpoint.free:
        return None
    if request.messages[-1].role not in ("user", "tool"):  # Templates need a question.
        request = replace(request, messages=(*request.messages, ChatMessage("user", "?")))
    return (await probe(endpoint, replace(request, max_tokens=1))).usage


async def probe(endpoint: Endpoint, request: Request) -> Finished:
    """Send a request for the sake of how it ends, with no room added for thinking."""
    events = [event async for event in stream(replace(endpoint, fixed_allowance=True), request)]
    assert isinstance(events[-1], Finished)
    return events[-1]


async def _accepted(retries: Retries) -> AsyncGenerator[Event, None]:
    """Yield the events of the first attempt that the server accepts."""
    attempt, begun = retries.attempt, False
    while True:
        try:
            async with aclosing(_reply(attempt)) as events:
                async for event in events:
                    if not begun and not isinstance(event, Progress):
                        begun = True
                        retries.accepted()
                    yield event
            return
        except Rejected as error:
            found = diagnose(error, [tool.name for tool in attempt.tools()])
        if begun:  # Another try would repeat what the user has already read.
            raise explain(attempt.endpoint, found)
        if seconds := retries.recover(found):
            yield Backoff(seconds)
            await asyncio.sleep(seconds)


async def _reply(attempt: Attempt) -> AsyncGenerator[Event, None]:
    endpoint, wire, sent = attempt.endpoint, protocols.WIRES[attempt.protocol], attempt.body()
    reader, characters = wire.Reader(sent), SplitCharacters()
    tags = ThinkTags(answering=attempt.request.resumes)
    seconds, finished = timeouts.first_token(attempt), None
    left = max(LONGEST_REPLY, CHARACTERS_A_TOKEN * attempt.max_tokens)
    try:
        async with aclosing(transport.chunks(endpoint, wire.url(endpoint), sent)) as chunks:
            while chunk := await _next(endpoint, chunks, timeouts.USAGE if finished else seconds):
                parts, finished = _read(endpoint, reader, chunk)
                for event in tags.split(characters.join(parts)):
                    if not isinstance(event, Progress):
                        seconds = timeouts.next_token(attempt, isinstance(event, Reasoning))
                    left -= len(event.text) if isinstance(event, Text | Reasoning) else 0
                    yield event
                if left < 0:
                    finished = Finished(cut_off=True)
                    break
    except ModelError:
        if not finished:  # else nothing but the usage is lost
            raise
    if not finished:
        raise transport.dropped(endpoint)
    for event in tags.flush():
        yield event
    if tags.thought:
        quirks.learn(endpoint, replace(quirks.of(endpoint), thinks=True))
    calls = (Call(c.id or token_hex(8), c.name, joined(c.arguments)) for c in finished.calls)
    yield replace(finished, calls=tuple(calls))


def _has_answered(event: Event, before: bool) -> bool:
    if isinstance(event, WasReasoning):
        return False
    return before or (isinstance(event, Text) and bool(event.text.strip()))


def _read(
    endpoint: Endpoint, reader: protocols.Reader, chunk: Json
) -> tuple[list[Part], Finished | None]:
    try:
        parts, finished = list(reader.feed(chunk)), reader.finish()
        ending = [*finished.calls, finished.usage] if finished else []
        for value in filter(None, [*parts, *ending]):
            _check_types(value)
        return parts, finished
    except (AttributeError, LookupError, TypeError, ValueError):
        raise ModelError(
            _("%(host)s answered in an unknown format. Check the connection’s provider.")
            % {"host": host(endpoint.url)}
        ) from None


def _check_types(value: Any) -> None:
    """Raise TypeError if a server's JSON has put, say, an object where a field takes text."""
    for each in fields(value):
        kinds: Any = each.type
        if not isinstance(getattr(value, each.name), kinds if kinds in (str, int) else kinds | int):
            raise TypeError(each.name)


async def _next(
    endpoint: Endpoint, chunks: AsyncGenerator[Json, None], seconds: float
) -> Json | None:
    loop = asyncio.get_running_loop()
    try:
        async with asyncio.timeout(None) as deadline:
            # If this process has stalled, the chunk is waiting to be read when the time is up.
            grace = min(seconds, timeouts.GRACE)
            timer = loop.call_later(seconds, lambda: deadline.reschedule(loop.time() + grace))
            try:
                return await anext(chunks, None)
            finally:
                timer.cancel()
    except TimeoutError:
        raise ModelError(
            _("The model at %(host)s was silent for %(seconds)d seconds. Try again.")
            % {"host": host(endpoint.url), "seconds": seconds}
        ) from None
